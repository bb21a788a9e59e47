#pragma once

#include "core/base/selection.h"
#include "core/report/figures/figures.h"
#include "core/search/sweep.h"
#include "ui/session/job.h"

namespace core {
struct Lesson;
struct LessonOutcome;
} // namespace core

namespace ui {

using RunEntry = core::StudyRun;

/// Data that is open, with its settings and its runs.
struct Source {
    QString name;
    core::Strings paths;
    core::ReadOptions reading;
    core::SharedTable table;
    /// What the settings panel shows, and Run runs.
    core::Experiment experiment{.learningCurves = true, .compareSplits = true};
    core::SharedDataset dataset; ///< The table under the experiment's roles; null if they cannot be applied.
    QString problem;             ///< Why they cannot.
    std::vector<RunEntry> runs;
    std::optional<std::size_t> currentRun;
    int runsMade = 0; ///< Numbers and colours them, so that each keeps its own when another is removed.
    core::Selection selection;
    core::Findings findings;                   ///< Of the last run in debug mode.
    bool followed = false;                     ///< Its files are read again whenever they grow.
    bool unsaved = false;                      ///< Runs have been added or removed since it was opened or saved.
    std::string studyPath;                     ///< Where it was last opened from or saved as a study.
    std::filesystem::file_time_type studyTime; ///< When that file had last been written, at that moment.
    std::optional<std::size_t> firstFiles;     ///< As in core::Provenance.
    bool canReread = true;                     ///< Not a study, nor data that has been added to.

    std::shared_ptr<const core::Lesson> lesson; ///< If it was opened as one.

    [[nodiscard]] core::Study study() const;
    /// Whether something else has written to its study's file since.
    [[nodiscard]] bool studyHasChanged() const;
};

/// A line for the banner.
struct Notice {
    QString text;
    bool isError = false;
    QString actionName; ///< Of a button beside it, if there is something to do about it.
    std::function<void()> action;
};

/// Everything that the window shows. Widgets change it through these calls and follow its signals; it does all its
/// reading and training in Jobs. A failure is announced and changes nothing.
class Session : public QObject {
    Q_OBJECT

public:
    Session();

    [[nodiscard]] Jobs& jobs() { return m_jobs; }

    [[nodiscard]] const std::vector<Source>& sources() const { return m_sources; }
    [[nodiscard]] bool isEmpty() const { return m_sources.empty(); }
    [[nodiscard]] std::size_t sourceIndex() const { return m_current; }
    /// The current one; with none, one that has no table.
    [[nodiscard]] const Source& source() const { return isEmpty() ? m_nothing : m_sources[m_current]; }

    /// Reads `draft.paths` together as a new source, which becomes the current one, and then calls `opened`.
    void open(Source draft, const std::function<void()>& opened = {});
    /// For a source that has its table already. It becomes the current one.
    void addSource(Source added);
    void showSource(std::size_t index);
    void closeSource();
    /// Reads the current source's files again. Its runs stay.
    void reread(const core::ReadOptions& reading, bool quietly = false);
    /// Gives the current source another table, such as one with more rows. Its runs stay.
    void replaceTable(core::SharedTable table);
    void setFollowed(bool followed);
    /// As a new source, with its runs.
    void openStudy(const std::string& path, const std::function<void()>& opened = {});
    /// Saves the current source as it is now, and calls `saved` if that works.
    void saveStudy(const std::string& path, const std::function<void()>& saved = {});
    /// Appends the files' rows to the current source's, and runs its experiment. Its runs stay.
    void addData(const core::Strings& paths);
    [[nodiscard]] bool isReading() const { return m_reading.isRunning(); }

    void setExperiment(const core::Experiment& experiment);
    /// Runs the current source's experiment.
    void run();
    /// Runs it with every combination of the values, one after another. A stop keeps the runs that have finished.
    void sweep(const std::vector<core::Variation>& variations);
    [[nodiscard]] bool isRunning() const { return m_training.isRunning(); }

    /// Makes it the current source's data, settings and findings. Its run replaces the lesson's earlier one.
    void showLessonOutcome(const core::LessonOutcome& outcome);
    /// Also puts its settings in the panel.
    void showRun(std::size_t index);
    void editRun(std::size_t index, const std::string& name, bool overlaid);
    void removeRun(std::size_t index);
    /// The current run, or the one under way, with those that can be laid over it. Nothing before the first fold.
    [[nodiscard]] std::optional<core::Scene> scene() const;
    void setTask(std::optional<std::size_t> task);

    [[nodiscard]] const core::Selection& selection() const { return source().selection; }
    /// `origin` lets the view that made the selection know it for its own.
    void select(core::Selection rows, const QObject* origin = nullptr);

signals:
    void sourcesChanged(); ///< Their list, or which is current. All the following signals come too.
    void tableChanged();   ///< The current source's table.
    void datasetChanged(); ///< Its dataset, or its problem.
    void experimentChanged();
    void runsChanged(); ///< Its list of runs.
    void sceneChanged();
    void selectionChanged(const QObject* origin);
    void findingsChanged();
    void runningChanged(bool running);

    // Any widget may emit these.
    void announced(const ui::Notice& notice); ///< An empty one clears the banner.
    void pageRequested(const QString& title);
    void cellRequested(const core::Location& cell); ///< To be marked on the Data page.
    void readingFailed(const ui::Source& draft, const QString& message, bool wasOpen);

private:
    Source& current() { return m_sources.at(m_current); }
    void switchTo(std::size_t index);
    void applyRoles();
    void prepareToTrain();
    void addRun(const core::SharedRun& finished, const core::Strings& varied = {});
    void showPartial(core::SharedRun partial);
    void reportFailedRun(const Failure& failure, bool debug);

    Jobs m_jobs;
    Job m_reading{m_jobs};
    Job m_roles{m_jobs};
    Job m_training{m_jobs};
    std::vector<Source> m_sources;
    std::size_t m_current = 0;
    Source m_nothing;
    core::SharedRun m_partial;
    std::size_t m_trainingSource = 0; ///< The one that m_training and m_partial belong to.
    std::optional<std::size_t> m_task;
};

} // namespace ui
