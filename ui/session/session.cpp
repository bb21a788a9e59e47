// A Session's list of sources, their settings and their work. Reading, runs and studies each have a file beside this.

#include "ui/session/session.h"

#include "core/search/comparison.h"
#include "ui/session/source_work.h"

#include <QGuiApplication>
#include <QSettings>
#include <QTimer>

namespace ui {

Session::Session() {
    connect(&m_jobs, &Jobs::failed, this, [this](const Failure& failure) { emit announced({failure.message, true}); });
    connect(this, &Session::announced, this, [this](const Notice& notice) { m_notice = notice; });
    // Polling works on network file systems and for tuners that replace their file, where change notices do not.
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Session::readFollowedSources);
    timer->start(500);
}

Session::~Session() = default;

const Source& Session::source(SourceId id) const {
    const auto found = std::ranges::find(m_sources, id, &Source::id);
    return found == m_sources.end() ? m_nothing : *found;
}

Source& Session::edit(SourceId id) {
    return m_sources.at(std::ranges::find(m_sources, id, &Source::id) - m_sources.begin());
}

void Session::notify(SourceId id, std::initializer_list<void (Session::*)()> changes) {
    if (id != m_current) return;
    for (const auto changed : changes) (this->*changed)();
}

void Session::announceAbout(SourceId id, Notice notice) {
    notice.source = id;
    if (m_sources.size() > 1 && !notice.text.section(' ', 0, 0).contains(source(id).name))
        notice.text.prepend(source(id).name + ": ");
    emit announced(notice);
}

SourceId Session::addSource(Source added) {
    const SourceId id = added.id = SourceId(++m_sourcesOpened);
    core::ModelSettings& model = added.experiment.model;
    model.prefersAuto = model.learner.empty() && !added.lesson && QSettings().value("autoByDefault", true).toBool();
    m_sources.push_back(std::move(added));
    Work& own = *(m_work[id] = std::make_unique<Work>(m_jobs));
    connect(&own.reading, &JobQueue::changed, this, [this, id, &own] {
        // Options that failed or were stopped do not stay.
        if (own.reading.isEmpty()) edit(id).reading = source(id).provenance.reading;
        own.training.setPaused(!own.reading.isEmpty());
    });
    connect(&own.training.job(), &Job::stopped, this, [this, id] { showPartial(id, nullptr); });
    for (const JobQueue* queue : {&own.reading, &own.training, &own.saving})
        connect(queue, &JobQueue::changed, this, &Session::noteWorkChanged);
    if (!source(id).dataset) applyRoles(id);

    // A dialog acts on the current source when it closes, so that must stay the one that it was opened for.
    if (m_current != SourceId::None && QGuiApplication::modalWindow()) {
        noteWorkChanged();
        return id;
    }
    switchTo(id);
    emit pageRequested(source().runs.empty() ? "Data" : "Summary");
    if (source().runs.empty() && source().table->log) emit pageRequested("Best"); // If its roles could be applied.
    return id;
}

void Session::showSource(SourceId id) {
    if (id != m_current && m_work.contains(id)) switchTo(id);
}

void Session::closeSource(SourceId id) {
    if (m_work.erase(id) == 0) return;
    const auto next = m_sources.erase(std::ranges::find(m_sources, id, &Source::id));
    if (id == m_current) switchTo(isEmpty() ? SourceId::None : (next == m_sources.begin() ? next : next - 1)->id);
    if (m_notice.source == id) emit announced({});
    noteWorkChanged();
}

void Session::switchTo(SourceId id) {
    m_current = id;
    noteWorkChanged();
    notify(id, {&Session::sourcesChanged, &Session::tableChanged, &Session::datasetChanged, &Session::experimentChanged,
                &Session::runsChanged, &Session::sceneChanged, &Session::findingsChanged, &Session::tuningChanged,
                &Session::undoChanged});
    emit selectionChanged(nullptr);
    if (isEmpty()) return;
    if (const std::optional<Notice> failure = std::exchange(work(id).unseenFailure, {})) announceAbout(id, *failure);
}

void Session::setExperiment(const core::Experiment& experiment) {
    if (isEmpty() || experiment == source().experiment) return;
    work(m_current).settingsEdited = true;
    const bool hasOtherMetric = experiment.metric != source().experiment.metric;
    setExperiment(m_current, experiment);
    if (!hasOtherMetric) return;
    // Every run has all its metrics, so another verdict takes no training.
    for (RunEntry& entry : edit(m_current).runs) entry.run = core::judgedBy(entry.run, experiment.metric);
    notify(m_current, {&Session::runsChanged, &Session::sceneChanged});
}

void Session::setExperiment(SourceId id, const core::Experiment& experiment) {
    if (experiment == source(id).experiment) return;
    const bool rolesDiffer = experiment.roles != source(id).experiment.roles;
    edit(id).experiment = experiment;
    if (rolesDiffer) applyRoles(id);
    notify(id, {&Session::experimentChanged});
}

void Session::editExperiment(const core::Experiment& experiment) {
    if (!isEmpty() && experiment.roles != source().experiment.roles)
        rememberForUndo({.roles = source().experiment.roles});
    setExperiment(experiment);
}

void Session::rememberForUndo(UndoStep step) {
    constexpr std::size_t mostSteps = 10; // A removed run holds its memory for as long as it can come back.
    std::vector<UndoStep>& steps = edit(m_current).undoSteps;
    if (steps.size() == mostSteps) steps.erase(steps.begin());
    steps.push_back(std::move(step));
    emit undoChanged();
}

void Session::undo() {
    if (source().undoSteps.empty()) return;
    Source& own = edit(m_current);
    UndoStep step = std::move(own.undoSteps.back());
    own.undoSteps.pop_back();
    if (step.run) {
        const std::size_t place = std::min(step.place, own.runs.size());
        step.run->run = core::judgedBy(step.run->run, own.experiment.metric);
        own.runs.insert(own.runs.begin() + std::ptrdiff_t(place), *step.run);
        ++own.changes;
        showRun(place);
    } else {
        core::Experiment earlier = own.experiment;
        earlier.roles = step.roles;
        setExperiment(earlier);
    }
    emit undoChanged();
}

void Session::applyRoles(SourceId id) {
    const auto show = [this, id](const core::SharedDataset& dataset, const QString& problem) {
        edit(id).dataset = dataset;
        edit(id).problem = problem;
        notify(id, {&Session::datasetChanged});
    };
    Job& job = work(id).roles;
    job.onFailure = [show](const Failure& failure) { show(nullptr, failure.message); };
    job.start(
        {},
        [table = source(id).table, roles = source(id).experiment.roles](const core::Control&) {
            return std::make_shared<const core::Dataset>(core::makeDataset(table, roles));
        },
        [show](const core::SharedDataset& dataset) { show(dataset, {}); });
}

void Session::select(core::Selection rows, const QObject* origin) {
    if (isEmpty() || rows.isSameAs(selection())) return;
    edit(m_current).selection = std::move(rows);
    emit selectionChanged(origin);
}

void Session::noteWorkChanged() {
    emit workChanged();
    if (std::exchange(m_wasRunning, isRunning()) != m_wasRunning) emit runningChanged(m_wasRunning);
}

std::vector<Job*> Session::shownJobs() const {
    std::vector<Job*> shown = m_jobs.titled();
    if (!m_work.contains(m_current)) return shown;
    std::ranges::stable_partition(shown, [&own = work(m_current)](const Job* job) {
        return job == &own.reading.job() || job == &own.training.job() || job == &own.saving.job();
    });
    return shown;
}

QStringList Session::workOf(SourceId id) const {
    QStringList titles;
    if (!m_work.contains(id)) return titles;
    for (const JobQueue* queue : {&work(id).reading, &work(id).training, &work(id).saving})
        if (queue->job().isRunning()) titles << queue->job().title();
    return titles;
}

QStringList Session::queueOf(SourceId id) const {
    return m_work.contains(id) ? work(id).training.labels() : QStringList();
}

void Session::cancelQueued(std::size_t index) {
    if (!isEmpty()) work(m_current).training.cancel(index);
}

void Session::stopAll() {
    for (const auto& [id, own] : m_work)
        for (JobQueue* queue : {&own->training, &own->reading, &own->saving}) queue->cancelAll();
    m_jobs.stopTitled();
}

} // namespace ui
