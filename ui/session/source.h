#pragma once

#include "core/base/selection.h"
#include "core/study/study_file.h"

#include <QString>

#include <utility>

namespace core {
struct Lesson;
} // namespace core

namespace ui {

using RunEntry = core::StudyRun;

/// Names a source for as long as it is open, and is never used again.
enum class SourceId : std::uint32_t { None };

/// What an edit replaced: the roles, or a run and its place in the list.
struct UndoStep {
    core::Roles roles;
    std::optional<RunEntry> run;
    std::size_t place = 0;
};

/// Data that is open, with its settings and its runs.
struct Source {
    SourceId id = SourceId::None;
    QString name;
    core::Strings paths;
    core::ReadOptions reading; ///< The latest that were asked for, even while the files are still being read by them.
    core::SharedTable table;
    core::Provenance provenance; ///< How `table` was read.
    /// What the settings panel shows, and Run runs.
    core::Experiment experiment{.learningCurves = true, .compareSplits = true};
    core::SharedDataset dataset; ///< The table under the experiment's roles; null if they cannot be applied.
    QString problem;             ///< Why they cannot.
    std::vector<RunEntry> runs;
    std::optional<std::size_t> currentRun;
    int runsMade = 0; ///< Numbers and colours them, so that each keeps its own when another is removed.
    core::TuningChoices tuning;
    core::PredictionChoices prediction;
    core::FigureStyles figures;
    core::ReportText report;

    core::Selection selection;
    std::string shownTask;   ///< The one that the pages are narrowed to. Empty for all.
    core::Findings findings; ///< Of the last run in debug mode.

    std::vector<UndoStep> undoSteps; ///< The latest is last.

    bool canReread = true;                   ///< Not a study, nor data that has been added to.
    bool followed = false;                   ///< Its files are read again whenever they change.
    std::vector<core::FileStamp> readStamps; ///< Of its files, when they were last read or failed to be.

    std::string studyPath;      ///< Where it was last opened from or saved as a study.
    core::FileStamp studyStamp; ///< Of that file, at that moment.
    int changes = 0;            ///< Counts those to its runs, rows, priors and candidates.
    int savedChanges = 0;       ///< What that count was when it was last saved.

    std::shared_ptr<const core::Lesson> lesson; ///< If it was opened as one.

    /// It names the model if that is the window's own default, which the command line would not take.
    [[nodiscard]] core::Study study() const {
        core::Experiment named = experiment;
        if (std::exchange(named.model.prefersAuto, false) && named.model.learner.empty() && dataset)
            named.model.learner = core::defaultLearner(*dataset, true).name;
        return {table, provenance, named, runs, currentRun, tuning, prediction, figures, report};
    }
    /// Whether closing it would lose runs, or changes to its study.
    [[nodiscard]] bool hasUnsavedWork() const {
        return changes != savedChanges && (!runs.empty() || !studyPath.empty());
    }
};

} // namespace ui
