#pragma once

#include "core/base/selection.h"
#include "core/report/figures/figures.h"
#include "core/search/sweep.h"
#include "ui/session/job.h"
#include "ui/session/source.h"

namespace core {
struct LessonOutcome;
} // namespace core

namespace ui {

/// A line for the banner.
struct Notice {
    QString text;
    bool isError = false;
    QString actionName; ///< Of a button beside it, if there is something to do about it.
    std::function<void()> action;
    SourceId source = SourceId::None; ///< If it is about one, it is withdrawn when that is closed.
};

/// Everything that the window shows. Widgets change it through these calls and follow its signals. A call that names
/// no source is about the current one, and the work that it starts stays with that source whichever is shown later.
/// A failure is announced and changes nothing.
class Session : public QObject {
    Q_OBJECT

public:
    using Step = std::function<void()>;
    using Opened = std::function<void(SourceId)>;
    using RowChooser = std::function<core::Indices(const core::Control&)>;
    /// Takes a finished run, with the names of the settings that were varied to make it, if any were.
    using RunHandler = std::function<void(const core::SharedRun&, const core::Strings& varied)>;
    /// Makes any number of runs on a worker, and hands each over as it finishes.
    using Batch = std::function<void(const core::SharedTable&, const core::Control&, const RunHandler&)>;

    Session();
    ~Session() override;

    [[nodiscard]] const std::vector<Source>& sources() const { return m_sources; }
    [[nodiscard]] bool isEmpty() const { return m_sources.empty(); }
    /// The current one; with none, one that has no table.
    [[nodiscard]] const Source& source() const { return source(m_current); }
    /// If it has been closed, one that has no table.
    [[nodiscard]] const Source& source(SourceId id) const;
    void showSource(SourceId id);
    /// Stops its work, and asks nothing.
    void closeSource(SourceId id);
    void setExperiment(const core::Experiment& experiment);
    /// The same for the user's own edit, whose change of roles can be undone.
    void editExperiment(const core::Experiment& experiment);
    /// Takes back the latest change of roles or removal of a run, if there is one.
    void undo();
    [[nodiscard]] const core::Selection& selection() const { return source().selection; }
    /// `origin` lets the view that made the selection know it for its own.
    void select(core::Selection rows, const QObject* origin = nullptr);

    // Work under way.
    [[nodiscard]] Jobs& jobs() { return m_jobs; }
    /// The running jobs that have a title, with the current source's first.
    [[nodiscard]] std::vector<Job*> shownJobs() const;
    /// The titles of the source's reading, training and saving.
    [[nodiscard]] QStringList workOf(SourceId id) const;
    /// The source's runs that are under way or wait, in their order.
    [[nodiscard]] QStringList queueOf(SourceId id) const;
    /// Stops or drops the one at this place in the current source's queue.
    void cancelQueued(std::size_t index);
    /// Empties every queue, and stops every job that has a title.
    void stopAll();

    // Reading. A source's reads take turns, and its runs wait for them.
    /// Reads `draft.paths` together as a new source. That becomes the current one, unless a dialog is open by then.
    void open(Source draft, const Opened& opened = {});
    /// Reads the source's files again. Its runs stay.
    void reread(const core::ReadOptions& reading);
    /// Appends the files' rows to the source's, and runs its experiment. Its runs stay.
    void addData(const core::Strings& paths);
    /// Opens some of the source's rows as a new source, with its settings. `choose` runs on a worker; its rows ascend.
    void openRows(const QString& description, const RowChooser& choose);
    void setFollowed(bool followed);
    void addPriors(const core::Strings& paths);
    void setCandidates(const std::string& path);
    void setTuning(core::TuningChoices tuning);
    /// Notes the task that the pages of the Tune stage show. No signal follows.
    void rememberTunedTask(const std::string& task);

    // Studies.
    /// As `open` does, with the study's runs.
    void openStudy(const std::string& path, const Opened& opened = {});
    /// Opens a study that only stands in for unsaved work, which therefore stays unsaved.
    void recoverStudy(const std::string& path, const Opened& opened);
    /// Saves the source in place of any file that is there, and calls `saved` if that works.
    void saveStudy(const std::string& path, const Step& saved = {});
    /// Saves it where it was opened from or last saved. If that file has changed since, it stays as it is, this is
    /// announced, and `refused` is called.
    void saveStudyInPlace(const Step& saved, const Step& refused);
    /// Announces a refusal, and returns false, if the file is an input of an open source.
    [[nodiscard]] bool checkOutput(const std::string& path);

    // Runs. Those of one source take turns.
    /// Queues the source's experiment.
    void run();
    void run(SourceId id);
    /// Switches debug mode on in the source's experiment first.
    void runInDebugMode();
    /// Queues a run with these settings, and leaves the source's own as they are until it has finished.
    void queueRun(const core::Experiment& experiment);
    /// Queues several runs as one piece of work. A stop keeps those that have finished. The status bar shows
    /// "`activity` on" the source's name.
    void queueBatch(const QString& activity, const QString& label, const Batch& batch);
    /// Queues the source's experiment with every combination of the values.
    void sweep(const std::vector<core::Variation>& variations);
    /// Whether the source has a run that is under way or waits.
    [[nodiscard]] bool isRunning() const { return !queueOf(m_current).empty(); }

    /// Makes it the source's data, settings and findings. Its run replaces the lesson's earlier one.
    void showLessonOutcome(const core::LessonOutcome& outcome);
    /// Also puts its settings in the panel.
    void showRun(std::size_t index);
    void editRun(std::size_t index, const std::string& name, bool overlaid);
    void removeRun(std::size_t index);
    /// The current run, or the one under way, with those that can be laid over it. Nothing before the first fold.
    [[nodiscard]] std::optional<core::Scene> scene() const;
    /// Chooses the task for every page that shows one. Empty stands for all or, where that cannot be, the largest.
    void setTask(const std::string& name);
    /// Asks the Predict page for these predictions.
    void setPrediction(const core::PredictionChoices& choices);
    void setFigureStyles(const core::FigureStyles& styles);
    void setReportText(const core::ReportText& text);

signals:
    void workChanged();    ///< The list of sources, or the work or the queue of any of them.
    void sourcesChanged(); ///< Which is current. The following signals come too, and are about that one.
    void tableChanged();
    void datasetChanged(); ///< Its dataset, or its problem.
    void experimentChanged();
    void runsChanged();
    void sceneChanged();
    void selectionChanged(const QObject* origin);
    void findingsChanged();
    void tuningChanged();
    void taskChanged(); ///< Comes only from setTask, after sceneChanged.
    void undoChanged();
    void predictionChanged();          ///< Comes only from setPrediction.
    void runningChanged(bool running); ///< Comes only if isRunning has changed.

    // Any widget may emit these.
    void announced(const ui::Notice& notice); ///< An empty one clears the banner.
    void pageRequested(const QString& title);
    void cellRequested(const core::Location& cell); ///< To be marked on the Data page.
    /// `draft` has the options that failed, and an id if it is open.
    void readingFailed(const ui::Source& draft, const ui::Failure& failure);

private:
    struct Work;

    Source& edit(SourceId id);
    [[nodiscard]] Work& work(SourceId id) const { return *m_work.at(id); }
    /// Emits the signals if that source is the current one.
    void notify(SourceId id, std::initializer_list<void (Session::*)()> changes);
    /// With the source's name before the text, if several are open.
    void announceAbout(SourceId id, Notice notice);
    SourceId addSource(Source added);
    void switchTo(SourceId id);
    void noteWorkChanged();
    void setExperiment(SourceId id, const core::Experiment& experiment);
    void applyRoles(SourceId id);
    void rememberForUndo(UndoStep step);

    void replaceTable(SourceId id, core::SharedTable table);
    void startReading(SourceId id, Job& job, const QString& title, const core::ReadOptions& reading);
    void readFollowedSources();
    void readTuningFiles(const core::Strings& paths, bool arePriors);
    void queueSave(const std::optional<std::string>& newPath, const Step& saved, const Step& refused);

    void queueRun(SourceId id, const core::Experiment& experiment);
    /// Returns the table for the run that is about to be queued, or null if it must take the one being read.
    core::SharedTable prepareToQueue(SourceId id);
    void addRun(SourceId id, const core::SharedRun& run, const core::Experiment& settings, const core::Strings& varied);
    void showPartial(SourceId id, core::SharedRun partial);
    void reportFailedRun(SourceId id, const core::Experiment& experiment, const Failure& failure);

    Jobs m_jobs;
    std::vector<Source> m_sources;
    std::map<SourceId, std::unique_ptr<Work>> m_work;
    SourceId m_current = SourceId::None;
    std::uint32_t m_sourcesOpened = 0;
    Source m_nothing;
    Notice m_notice; ///< The last that was announced.
    bool m_wasRunning = false;
};

/// The settings that make the run again, as the panel shows them.
[[nodiscard]] core::Experiment settingsOf(const core::Run& run);

} // namespace ui
