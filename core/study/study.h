#pragma once

#include "core/io/related.h"
#include "core/study/figure_styles.h"
#include "core/study/named_run.h"

namespace core {

/// A run, with what the user has made of it.
struct StudyRun : NamedRun {
    bool overlaid = true; ///< Drawn beneath the current run.
    Strings varied;       ///< The settings of the sweep that made it, if one did.
};

/// How a table came from its files.
struct Provenance {
    ReadOptions reading;
    /// How many of the table's sources were opened together, if others have been added since.
    std::optional<std::size_t> firstFiles;
};

/// What has been chosen for tuning a log, beside the log itself.
struct TuningChoices {
    std::string task;                    ///< Without one, the largest.
    std::vector<RelatedFile> candidates; ///< One at most.
    std::vector<RelatedFile> priors;
    std::vector<RelatedFile> weights;  ///< Of the tasks. One at most.
    std::vector<RelatedFile> baseline; ///< The earlier log that this one is compared with. One at most.
};

/// Which rows were last predicted, and by which model.
struct PredictionChoices {
    enum class Rows { NotChosen, OfFiles, Unlabelled, All }; ///< The last two are of the study's own data.
    static constexpr Names<Rows, 4> rowsNames{"rows", {"none", "files", "unlabelled", "all"}};

    std::string modelFile; ///< Without one, the study's settings are trained on all its data.
    Rows rows = Rows::NotChosen;
    Strings files;

    bool operator==(const PredictionChoices&) const = default;
};

/// The user's own part of the report, as plain text.
struct ReportText {
    std::string title; ///< If empty, the names of the data's files.
    std::string notes;

    bool operator==(const ReportText&) const = default;
};

/// Data with its settings and its runs. Copies share the data and the runs.
struct Study {
    SharedTable table; ///< The newest version of the data. A run holds the version that it was made on.
    Provenance provenance;
    Experiment experiment; ///< What is run next.
    std::vector<StudyRun> runs;
    std::optional<std::size_t> chosenRun; ///< The position of the run that was in view when the window saved it.
    TuningChoices tuning;
    PredictionChoices prediction;
    FigureStyles figures;
    ReportText report;

    [[nodiscard]] static Study of(const SharedRun& run, const ReadOptions& reading);

    /// The colour of the next run, which is also its number less one. No run has had it, unless the last was removed.
    [[nodiscard]] ColourIndex nextColour() const;
    void add(const SharedRun& run, const Strings& varied = {});
    /// The chosen run, or else the last with the study's settings, or else the last. Nothing if there is none.
    [[nodiscard]] std::optional<std::size_t> runToShow() const;
};

/// Names it by its number, which is one more than `colour`, and by what sets it apart from the `earlier` runs:
/// "2 xgboost eta=0.1, without age". The runs of a sweep are too many to overlay.
[[nodiscard]] StudyRun nameRun(const SharedRun& run, ColourIndex colour, const Strings& varied = {},
                               const std::vector<StudyRun>& earlier = {});

/// The position of the run with this name or, failing that, this place in the list, from 1. Throws InputError.
[[nodiscard]] std::size_t findRun(const std::vector<StudyRun>& runs, const std::string& choice);

/// Gives the study a new version of its data, with the files' rows after its own. A log's trials join the task that
/// has their task's name, sizes and knobs. Returns the warnings. Throws InputError, and then changes nothing.
Strings addData(Study& study, const Strings& paths, const ReadOptions& reading, const Control& control = {});

/// Runs on the study's data every run that was made on `repeated`, an earlier version of it. If that is null or had
/// no runs, runs the study's experiment. Adds the runs. Throws as runExperiment does.
void retrain(Study& study, const SharedTable& repeated, bool debug, const Control& control = {});

} // namespace core
