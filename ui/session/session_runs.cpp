// The runs of a Session.

#include "core/lessons/play.h"
#include "core/validation/cross_validation.h"
#include "ui/session/session.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

void addTo(Source& source, const core::SharedRun& run, const core::Strings& varied) {
    source.currentRun = source.runs.size();
    source.runs.push_back(core::nameRun(run, source.runsMade, varied));

    ++source.runsMade;
    source.unsaved = true;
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

void Session::prepareToTrain() {
    showPartial(nullptr);
    m_trainingSource = m_current;
    current().findings.clear();
    emit findingsChanged();
    emit announced({});
    m_training.onFailure = [this, debug = source().experiment.debug](const Failure& failure) {
        reportFailedRun(failure, debug);
    };
}

void Session::addRun(const core::SharedRun& finished, const core::Strings& varied) {
    m_partial = nullptr;
    addTo(m_sources.at(m_trainingSource), finished, varied);
    emit runsChanged();
    emit sceneChanged();
}

void Session::sweep(const std::vector<core::Variation>& variations) {
    prepareToTrain();
    m_training.launch("Sweeping on " + source().name,
                      [this, variations, base = source().experiment,
                       table = source().table](const core::Control& control, const Job::Post& post) -> Job::Delivery {
                          core::runSweep(table, base, variations, control,
                                         [&](const core::SharedRun& finished, const core::Strings& varied) {
                                             post([this, finished, varied] { addRun(finished, varied); });
                                         });
                          return [] {};
                      });
    emit pageRequested("Compare");
}

void Session::run() {
    if (isEmpty()) return;
    const core::Experiment experiment = source().experiment;
    prepareToTrain();
    m_training.launch("Running on " + source().name,
                      [this, experiment, table = source().table](const core::Control& control,
                                                                 const Job::Post& post) -> Job::Delivery {
                          const auto onPartial = [&](const core::SharedRun& partial) {
                              post([this, partial] { showPartial(partial); });
                          };
                          return [this, finished = core::runExperiment(table, experiment, control, onPartial)] {
                              addRun(finished);
                          };
                      });
}

void Session::showPartial(core::SharedRun partial) {
    if (std::exchange(m_partial, std::move(partial)) != m_partial) emit sceneChanged();
}

void Session::reportFailedRun(const Failure& failure, bool debug) {
    showPartial(nullptr);
    if (!debug && startsWithStrayWord(failure.findings) && m_trainingSource == m_current && source().canReread) {
        emit readingFailed(source(), failure.message, true);
        return;
    }
    if (!debug || failure.findings.empty()) {
        Notice notice{failure.message, true};
        if (!debug && (!failure.findings.empty() || failure.isRunError)) {
            notice.actionName = "Run in debug mode";
            notice.action = [this] {
                core::Experiment experiment = source().experiment;
                experiment.debug = true;
                setExperiment(experiment);
                run();
            };
        }
        emit announced(notice);
        return;
    }
    if (m_trainingSource != m_current) emit announced({failure.message, true});
    m_sources.at(m_trainingSource).findings = failure.findings;
    emit findingsChanged();
    emit pageRequested("Debug");
}

void Session::showLessonOutcome(const core::LessonOutcome& outcome) {
    const std::string name = "lesson";
    Source& own = current();
    std::erase_if(own.runs, [&](const RunEntry& entry) { return entry.name == name; });
    if (outcome.run) own.runs.push_back({{outcome.run, name}});
    own.runsMade = std::max(own.runsMade, 1);
    own.currentRun = own.runs.empty() ? std::nullopt : std::optional(own.runs.size() - 1);
    own.findings = outcome.findings;
    own.canReread = false;
    setExperiment(outcome.setup.experiment);
    if (own.table != outcome.table) replaceTable(outcome.table);
    emit runsChanged();
    emit sceneChanged();
    emit findingsChanged();
}

void Session::showRun(std::size_t index) {
    current().currentRun = index;
    core::Experiment experiment = source().runs.at(index).run->experiment;
    if (const core::Learner* learner = core::findLearner(experiment.model.learner);
        learner && experiment.model.rounds == learner->defaultRounds)
        experiment.model.rounds.reset(); // So that another model gets its own number.
    setExperiment(experiment);
    emit runsChanged();
    emit sceneChanged();
}

void Session::editRun(std::size_t index, const std::string& name, bool overlaid) {
    RunEntry& entry = current().runs.at(index);
    if (!name.empty() && std::exchange(entry.name, name) != name) current().unsaved = true;
    entry.overlaid = overlaid;
    emit runsChanged();
    emit sceneChanged();
}

void Session::removeRun(std::size_t index) {
    Source& own = current();
    own.runs.erase(own.runs.begin() + std::ptrdiff_t(index));
    own.unsaved = true;
    if (own.runs.empty())
        own.currentRun.reset();
    else if (own.currentRun > 0U && own.currentRun >= index)
        --*own.currentRun;
    emit runsChanged();
    emit sceneChanged();
}

std::optional<core::Scene> Session::scene() const {
    const Source& own = source();
    const bool isUnderWay = m_partial && m_trainingSource == m_current;
    if (!isUnderWay && !own.currentRun) return std::nullopt;
    core::Scene result{isUnderWay ? core::nameRun(m_partial, own.runsMade) : core::NamedRun(own.runs[*own.currentRun])};
    for (const RunEntry& entry : own.runs)
        if (entry.overlaid && entry.run != result.current.run && canOverlay(*entry.run, result.run()))
            result.others.push_back(entry);
    if (m_task && *m_task < result.run().tasks.size()) result.task = m_task;
    return result;
}

void Session::setTask(std::optional<std::size_t> task) {
    if (std::exchange(m_task, task) != task) emit sceneChanged();
}

} // namespace ui
