#include "core/lessons/play.h"

#include "core/lessons/lesson_figures.h"
#include "core/report/diagnosis.h"
#include "core/report/figures/figures.h"
#include "core/report/figures/tuning.h"
#include "core/validation/cross_validation.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::size_t replayedSearches = 2;

using View = std::function<Figure(const LessonOutcome&)>;

Figure nothingToShow(const std::string& why) {
    return {.name = "nothing", .title = "Nothing to show", .caption = why};
}

View ofRun(const std::function<Figure(const Scene&)>& make, bool (*suits)(Kind) = nullptr) {
    return [=](const LessonOutcome& outcome) {
        if (!outcome.run)
            return nothingToShow(outcome.findings.empty() ? "This view needs a run."
                                                          : "The run ended at its first finding.");
        return suits && !suits(outcome.run->data->kind) ? nothingToShow("This view needs another kind of data.")
                                                        : make(Scene::of(outcome.run));
    };
}

View ofDevices(Figure (*make)(const Run&, std::size_t, std::size_t)) {
    return [=](const LessonOutcome& outcome) {
        return ofRun(
            [&](const Scene& scene) { return make(scene.run(), outcome.setup.devices, outcome.setup.batchSize); },
            hasClasses)(outcome);
    };
}

View ofBlend(Figure (*make)(const Run&, const Run&)) {
    return [=](const LessonOutcome& outcome) {
        return outcome.partner ? make(*outcome.run, *outcome.partner)
                               : nothingToShow("This view needs the setting blend-with.");
    };
}

View ofSearch(const View& make) {
    return [=](const LessonOutcome& outcome) {
        return outcome.replay ? make(outcome) : nothingToShow("This view needs the setting trials.");
    };
}

View ofFinding(const View& make) {
    return [=](const LessonOutcome& outcome) {
        return outcome.findings.empty() ? nothingToShow("Every check passed.") : make(outcome);
    };
}

/// The registry's figures, and those that only lessons have.
std::map<std::string, View> makeViews() {
    using Outcome = const LessonOutcome&;
    std::map<std::string, View> all{
        {"held_out", ofRun([](const Scene& scene) { return heldOutFigure(scene.run()); })},
        {"splits", ofRun([](const Scene& scene) { return splitsFigure(scene.run()); })},
        {"batches", ofDevices(batchesFigure)},
        {"device_accuracy", ofDevices(deviceAccuracyFigure)},
        {"blend", ofBlend(blendFigure)},
        {"member_errors", ofBlend(memberErrorsFigure)},
        {"replay", ofSearch([](Outcome outcome) { return replayFigure(*outcome.replay); })},
        {"search", ofSearch([](Outcome outcome) {
             return searchFigure(*outcome.replay, makeDataset(outcome.table, outcome.setup.experiment.roles));
         })},
        {"value_ranges", ofFinding([](Outcome outcome) { return rangeFigure(outcome.findings.front()); })},
        {"bad_values",
         ofFinding([](Outcome outcome) { return valuesFigure(outcome.findings.front(), *outcome.table); })},
    };
    for (const FigureEntry& entry : figureRegistry()) all.emplace(entry.name, ofRun(entry.make, entry.needs));
    return all;
}

const std::map<std::string, View>& views() {
    static const std::map<std::string, View> all = makeViews();
    return all;
}

void search(LessonOutcome& outcome, const Control& control) {
    const LessonSetup& setup = outcome.setup;
    outcome.replay = tuning::replay(tuning::trialsOf(makeDataset(outcome.table, setup.experiment.roles)), {},
                                    {{tuning::StrategyKind::Default, tuning::StrategyKind::Random},
                                     setup.trials,
                                     setup.batchSize,
                                     replayedSearches,
                                     setup.experiment.seed},
                                    control);
    outcome.readout = tuning::summaryOf(*outcome.replay);
}

std::string readoutOf(const Run& run, const LessonSetup& setup) {
    const auto score = [](const Run& of, Metric metric) { return formatScore(metric, valueOf(of.scores, metric)); };
    if (hasClasses(run.data->kind) && setup.devices > 1) {
        const DeviceAccuracy accuracy = accuracyOnDevices(run, setup.devices, setup.batchSize);
        return fmt::format("Counting real rows gives {}. Dividing by steps × batch size × devices gives {}.",
                           formatScore(Metric::Accuracy, accuracy.counted),
                           formatScore(Metric::Accuracy, accuracy.assumed));
    }
    if (run.counterpart)
        return fmt::format("{} is {} on {}, and {} on {}.", titleOf(run.headline(), 0), score(run, run.headline()),
                           run.describeSplit(), score(*run.counterpart, run.headline()),
                           run.counterpart->describeSplit());
    if (run.scores.contains(Metric::Coverage))
        return fmt::format("The intervals hold {} of the held-out values, and are {} wide on average.",
                           score(run, Metric::Coverage), score(run, Metric::IntervalWidth));
    if (run.scores.contains(Metric::Recall) && run.headline() == Metric::Accuracy)
        return fmt::format("Accuracy is {}, against {} for always guessing the {}. Recall is {}, and precision {}.",
                           score(run, Metric::Accuracy),
                           formatScore(Metric::Accuracy, valueOf(run.baseline, Metric::Accuracy)), baselineName(run),
                           score(run, Metric::Recall), score(run, Metric::Precision));
    if (run.data->kind != Kind::Ranking) return verdictOf(run).sentence;
    return fmt::format("Spearman is {}, and {} is {}.", score(run, Metric::Spearman),
                       titleOf(Metric::ARecall, run.experiment.model.at), score(run, Metric::ARecall));
}

void validate(LessonOutcome& outcome, const Control& control) {
    Experiment& experiment = outcome.setup.experiment;
    try {
        if (outcome.setup.fault) {
            const FaultyRun faulty = inject(*outcome.setup.fault, outcome.table, experiment);
            outcome.table = faulty.table;
            experiment = faulty.experiment;
            outcome.run = faulty.run(control);
        } else {
            outcome.run = runExperiment(outcome.table, experiment, control);
        }
    } catch (const FindingsError& error) {
        if (!experiment.debug) throw;
        outcome.findings = error.findings();
    } catch (const CheckFailure& error) {
        if (!experiment.debug) throw;
        outcome.findings = {error.finding};
    }
    if (outcome.run) {
        outcome.readout = readoutOf(*outcome.run, outcome.setup);
        return;
    }
    Finding first = outcome.findings.front();
    first.location.file.clear();
    outcome.readout = fmt::format("Found in {}: {}", describeStage(first), first.describe());
}

void addPartner(LessonOutcome& outcome, const Control& control) {
    if (outcome.run->data->kind != Kind::Regression ||
        outcome.run->tested.size() != outcome.run->data->rowsOf(outcome.run->tested).size())
        throw InputError("A lesson can blend only regressions on single rows. Leave out the setting blend-with.");
    Experiment experiment = outcome.setup.experiment;
    experiment.model = outcome.setup.partner;
    experiment.learningCurves = false;
    outcome.partner = runExperiment(outcome.table, experiment, control);
    const auto error = [&](double share) {
        return formatScore(Metric::Rmse, blendError(*outcome.run, *outcome.partner, share));
    };
    outcome.readout = fmt::format("RMSE is {} for the first model, {} for the second, and {} for their mean.", error(0),
                                  error(1), error(0.5));
}

} // namespace

LessonOutcome playLesson(const Lesson& lesson, const SharedTable& data, IndexSpan positions, const Control& control) {
    LessonOutcome outcome{.setup = readSetup(lesson.settingsAt(positions))};
    outcome.table = applyChanges(data, outcome.setup);
    (outcome.setup.trials > 0 ? search : validate)(outcome, control);
    if (outcome.run && !outcome.setup.partner.learner.empty()) addPartner(outcome, control);
    for (const Lesson::Step& step : lesson.steps)
        for (const std::string& name : step.views)
            if (!outcome.figures.contains(name))
                outcome.figures[name] = std::make_shared<const Figure>(views().at(name)(outcome));
    return outcome;
}

Strings lessonViews() {
    Strings names;
    for (const auto& [name, view] : views()) names.push_back(name);
    return names;
}

} // namespace core
