// The runs of a Session.

#include "core/lessons/play.h"
#include "core/search/comparison.h"
#include "core/validation/cross_validation.h"
#include "ui/session/source_work.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// What sets it apart in the queue.
QString labelOf(const core::Experiment& experiment) {
    if (experiment.judgesGiven()) return "given predictions";
    core::Strings words{experiment.model.learner.empty() ? "default model" : experiment.model.learner};
    if (experiment.model.rounds) words.push_back("rounds=" + std::to_string(*experiment.model.rounds));
    core::append(words, core::spellParameters(experiment.model.parameters));
    return qs(core::joined(words, " "));
}

bool canOverlay(const core::Run& one, const core::Run& other) {
    return one.data->kind == other.data->kind && one.data->targetName() == other.data->targetName() &&
           one.data->classes == other.data->classes && one.data->table->rows() == other.data->table->rows();
}

/// A word in a column of numbers, which a reading option can mend.
bool startsWithStrayWord(const core::Findings& findings) {
    return !findings.empty() && findings.front().kind == core::FindingKind::Value && findings.front().row;
}

} // namespace

core::Experiment settingsOf(const core::Run& run) {
    core::Experiment experiment = run.experiment;
    const core::Learner* learner = core::findLearner(experiment.model.learner);
    if (learner && experiment.model.rounds == learner->defaultRounds)
        experiment.model.rounds.reset(); // So that another model gets its own number.
    return experiment;
}

void Session::run() {
    run(m_current);
}

void Session::run(SourceId id) {
    if (!m_work.contains(id)) return;
    const Source& own = source(id);
    const auto last = work(id).lastRequest.lock();
    if (last && last->experiment == own.experiment && last->table == own.table && work(id).reading.isEmpty())
        announceAbout(id, {"A run with these settings is under way or in the queue. Change one to queue another."});
    else
        queueRun(id, own.experiment);
}

void Session::runInDebugMode() {
    core::Experiment experiment = source().experiment;
    experiment.debug = true;
    setExperiment(experiment);
    run();
}

void Session::queueRun(const core::Experiment& experiment) {
    if (!isEmpty()) queueRun(m_current, experiment);
}

core::SharedTable Session::prepareToQueue(SourceId id) {
    work(id).settingsEdited = false;
    work(id).unseenFailure.reset();
    edit(id).findings.clear();
    notify(id, {&Session::findingsChanged});
    if (id == m_current) emit announced({});
    return work(id).reading.isEmpty() ? source(id).table : nullptr;
}

void Session::queueRun(SourceId id, const core::Experiment& experiment) {
    const auto request = std::make_shared<const RunRequest>(RunRequest{experiment, prepareToQueue(id)});
    work(id).lastRequest = request;
    work(id).training.add(labelOf(experiment), [this, id, request](Job& job) {
        const core::Experiment& asked = request->experiment;
        job.onFailure = [this, id, asked](const Failure& failure) { reportFailedRun(id, asked, failure); };
        job.launch("Running on " + source(id).name,
                   [this, id, asked, table = request->table ? request->table : source(id).table](
                       const core::Control& control, const Job::Post& post) -> Job::Delivery {
                       const auto onPartial = [&](const core::SharedRun& partial) {
                           post([this, id, partial] { showPartial(id, partial); });
                       };
                       return [this, id, asked, finished = core::runExperiment(table, asked, control, onPartial)] {
                           addRun(id, finished, asked, {});
                       };
                   });
    });
}

void Session::queueBatch(const QString& activity, const QString& label, const Batch& batch) {
    const SourceId id = m_current;
    const RunRequest request{source().experiment, prepareToQueue(id)};
    work(id).training.add(label, [this, id, activity, batch, request](Job& job) {
        job.onFailure = [this, id, base = request.experiment](const Failure& failure) {
            reportFailedRun(id, base, failure);
        };
        job.launch(activity + " on " + source(id).name,
                   [this, id, batch, table = request.table ? request.table : source(id).table](
                       const core::Control& control, const Job::Post& post) -> Job::Delivery {
                       batch(table, control, [&](const core::SharedRun& finished, const core::Strings& varied) {
                           post([this, id, finished, varied] { addRun(id, finished, settingsOf(*finished), varied); });
                       });
                       return [] {};
                   });
    });
}

void Session::sweep(const std::vector<core::Variation>& variations) {
    QStringList names;
    for (const core::Variation& variation : variations) names << qs(variation.name);
    queueBatch("Sweeping", "sweep of " + names.join(" and "),
               [variations, base = source().experiment](const core::SharedTable& table, const core::Control& control,
                                                        const RunHandler& onRun) {
                   core::runSweep(table, base, variations, control, onRun);
               });
    emit pageRequested("Compare");
}

void Session::addRun(SourceId id, const core::SharedRun& run, const core::Experiment& settings,
                     const core::Strings& varied) {
    Source& own = edit(id);
    own.currentRun = own.runs.size();
    own.runs.push_back(core::nameRun(core::judgedBy(run, own.experiment.metric), own.runsMade++, varied, own.runs));
    ++own.changes;
    m_jobs.discard(std::exchange(work(id).partial, nullptr));
    // The panel follows the chosen run, unless it holds what the user means to run next.
    if (!work(id).settingsEdited && work(id).training.size() == 1) {
        core::Experiment next = settings;
        next.metric = own.runs.back().run->experiment.metric;
        setExperiment(id, next);
    }
    notify(id, {&Session::runsChanged, &Session::sceneChanged});
}

void Session::showPartial(SourceId id, core::SharedRun partial) {
    if (work(id).partial == partial) return;
    m_jobs.discard(std::exchange(work(id).partial, std::move(partial)));
    notify(id, {&Session::sceneChanged});
}

void Session::reportFailedRun(SourceId id, const core::Experiment& experiment, const Failure& failure) {
    showPartial(id, nullptr);
    if (!experiment.debug && startsWithStrayWord(failure.findings) && id == m_current && source().canReread) {
        emit readingFailed(source(), failure);
        return;
    }
    Notice notice{failure.message, true};
    const bool hasFindings = experiment.debug && !failure.findings.empty();
    if (hasFindings) {
        edit(id).findings = failure.findings;
        notify(id, {&Session::findingsChanged});
        notice.actionName = "Show the findings";
        notice.action = [this, id] {
            showSource(id);
            emit announced({});
            emit pageRequested("Debug");
        };
    } else if (!experiment.debug && (!failure.findings.empty() || failure.isRunError)) {
        notice.actionName = "Run in debug mode";
        notice.action = [this, id, experiment] {
            showSource(id);
            setExperiment(experiment);
            runInDebugMode();
        };
    }
    if (id != m_current) work(id).unseenFailure = notice;
    if (hasFindings && id == m_current)
        emit pageRequested("Debug");
    else
        announceAbout(id, notice);
}

void Session::showLessonOutcome(const core::LessonOutcome& outcome) {
    const std::string name = "lesson";
    Source& own = edit(m_current);
    std::erase_if(own.runs, [&](const RunEntry& entry) { return entry.name == name; });
    if (outcome.run) own.runs.push_back({{outcome.run, name}});
    own.runsMade = std::max(own.runsMade, 1);
    own.currentRun = own.runs.empty() ? std::nullopt : std::optional(own.runs.size() - 1);
    own.findings = outcome.findings;
    own.canReread = own.followed = false;
    setExperiment(outcome.setup.experiment);
    if (own.table != outcome.table) replaceTable(m_current, outcome.table);
    notify(m_current, {&Session::runsChanged, &Session::sceneChanged, &Session::findingsChanged});
}

void Session::showRun(std::size_t index) {
    edit(m_current).currentRun = index;
    work(m_current).settingsEdited = false;
    setExperiment(m_current, settingsOf(*source().runs.at(index).run));
    notify(m_current, {&Session::runsChanged, &Session::sceneChanged});
}

void Session::editRun(std::size_t index, const std::string& name, bool overlaid) {
    RunEntry& entry = edit(m_current).runs.at(index);
    if (!name.empty() && std::exchange(entry.name, name) != name) ++edit(m_current).changes;
    entry.overlaid = overlaid;
    notify(m_current, {&Session::runsChanged, &Session::sceneChanged});
}

void Session::removeRun(std::size_t index) {
    Source& own = edit(m_current);
    rememberForUndo({.run = own.runs.at(index), .place = index});
    own.runs.erase(own.runs.begin() + std::ptrdiff_t(index));
    ++own.changes;
    const std::size_t chosen = *std::exchange(own.currentRun, std::nullopt);
    if (own.runs.empty())
        notify(m_current, {&Session::runsChanged, &Session::sceneChanged});
    else
        showRun(chosen > 0 && chosen >= index ? chosen - 1 : chosen);
}

std::optional<core::Scene> Session::scene() const {
    const Source& own = source();
    const core::SharedRun partial = m_work.contains(own.id) ? work(own.id).partial : nullptr;
    if (!partial && !own.currentRun) return std::nullopt;
    core::Scene result{partial ? core::nameRun(partial, own.runsMade, {}, own.runs)
                               : core::NamedRun(own.runs[*own.currentRun])};
    for (const RunEntry& entry : own.runs)
        if (entry.overlaid && entry.run != result.current.run && canOverlay(*entry.run, result.run()))
            result.others.push_back(entry);
    const core::Strings& names = result.run().data->tasks.names;
    const auto task = std::size_t(std::ranges::find(names, own.shownTask) - names.begin());
    if (!own.shownTask.empty() && task < result.run().tasks.size()) result.task = task;
    return result;
}

void Session::setTask(const std::string& name) {
    edit(m_current).shownTask = edit(m_current).tuning.task = name;
    notify(m_current, {&Session::sceneChanged, &Session::taskChanged});
}

} // namespace ui
