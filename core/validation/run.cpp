#include "core/validation/run.h"

#include "core/data/speeds.h"
#include "core/metrics/ranks.h"
#include "core/validation/assessment.h"
#include "core/validation/decision.h"
#include "core/validation/result_checks.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// Scores of different folds and tasks are on different scales, so each becomes a percentile among its own.
Predictions asPercentiles(const Dataset& data, const FoldResult& fold) {
    Predictions result{Numbers(fold.samples.size())};
    for (const Indices& positions : data.positionsByTask(fold.samples)) {
        const Numbers own = percentiles(gather(fold.predictions.values, positions));
        for (std::size_t at = 0; at < positions.size(); ++at) result.values[positions[at]] = own[at];
    }
    return result;
}

/// The repeats that have all their folds or, if none has, the first that has any.
Indices repeatsToRecord(const Run& run, const Splits& splits) {
    Indices finished(splits.repeats());
    for (const SharedFold& fold : run.folds) ++finished[fold->repeat];
    Indices repeats = allIndices(splits.repeats());
    std::erase_if(repeats, [&](std::size_t repeat) { return finished[repeat] < splits.folds; });
    return repeats.empty() ? Indices{run.folds.front()->repeat} : repeats;
}

void recordRows(Run& run, const Splits& splits, const Control& control) {
    const Dataset& data = *run.data;
    const Indices repeats = repeatsToRecord(run, splits);
    std::vector<SharedFold> folds = run.folds;
    std::erase_if(folds, [&](const SharedFold& fold) { return !std::ranges::binary_search(repeats, fold->repeat); });

    SignedIndices positionOf(data.size(), -1);
    for (const SharedFold& fold : folds)
        for (const std::size_t sample : fold->samples) positionOf[sample] = 0;
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        if (positionOf[sample] < 0) continue;
        positionOf[sample] = std::ssize(run.tested);
        run.tested.push_back(sample);
    }

    Recorder recorder(gather(truthOf(data), run.tested), repeats.size(), hasClasses(data.kind));
    std::size_t recorded = 0;
    try {
        for (; recorded < folds.size(); ++recorded) {
            control.check();
            const FoldResult& fold = *folds[recorded];
            recorder.record(gather(positionOf, fold.samples),
                            data.kind == Kind::Ranking ? asPercentiles(data, fold) : fold.predictions);
        }
        run.rows = recorder.aggregate(run.experiment.asOriginal);
    } catch (const RecorderError& error) {
        if (!run.experiment.debug) throw;
        reportRefusal(error, run, recorded < folds.size() ? folds[recorded].get() : nullptr);
    }
}

} // namespace

Metric Run::headline() const {
    const bool hasOwn =
        experiment.metric && std::ranges::count(metricsOf(data->kind, experiment.decision), *experiment.metric) > 0;
    return hasOwn ? *experiment.metric : usualMetric(data->kind, experiment.decision);
}

const Run& Run::inPractice() const {
    const bool flatters = data->isTrialLog() && experiment.split == Split::Shuffled;
    return flatters && counterpart && !std::isnan(valueOf(counterpart->scores, headline())) ? *counterpart : *this;
}

Scores Run::score(const Predictions& predicted, NumberSpan targets, std::optional<std::size_t> task) const {
    const Direction direction = task ? data->directions[*task] : Direction::Unknown;
    Scores all = kindInfo(data->kind).score(predicted, targets, {direction, experiment.model.at, recallRule()});
    all.merge(decisionScores(experiment.decision, predicted, targets));
    return all;
}

std::string Run::modelName() const {
    return experiment.judgesGiven() ? listed(experiment.given.columns, 2) : experiment.model.learner;
}

std::string Run::describeSplit() const {
    if (experiment.judgesGiven()) return "given predictions";
    if (shift) return "the test file";
    if (experiment.split == Split::Later) return data->isTrialLog() ? "later trials" : "later rows";
    const std::string cut =
        fmt::format("{} {} folds", experiment.folds, experiment.split ? splitNames(*experiment.split) : "given");
    return experiment.repeats == 1 ? cut : fmt::format("{} × {} repeats", cut, experiment.repeats);
}

double Run::testToTrain() const {
    std::size_t heldOut = 0;
    std::size_t trained = 0;
    for (const SharedFold& fold : folds) {
        heldOut += fold->samples.size();
        trained += fold->trainedCount(*data);
    }
    return double(heldOut) / double(trained);
}

double valueOf(const Scores& scores, Metric metric) {
    const auto found = scores.find(metric);
    return found == scores.end() ? undefined : found->second;
}

Numbers truthOf(const Dataset& data) {
    const bool holdsCosts = data.isTrialLog() || std::ranges::count(data.directions, Direction::Minimize) > 0;
    return holdsCosts ? speedsWithinTasks(data, allIndices(data.size())) : data.targets;
}

Run reduceFolds(const Plan& plan, std::vector<SharedFold> folds, const Control& control) {
    std::erase(folds, nullptr);
    Run run;
    run.data = plan.data;
    run.experiment = plan.experiment;
    run.foldsPlanned = plan.foldCount();
    run.folds = std::move(folds);
    run.warnings = plan.warnings;
    if (run.data->table->test && !run.experiment.split) {
        run.shift = measureShift(*run.data, control.quiet());
        append(run.warnings, run.shift->warnings(*run.data->table));
    }
    recordRows(run, plan.splits, control);
    if (run.data->kind == Kind::Ranking)
        assessRanking(run, control);
    else
        assessValues(run, control);
    if (run.experiment.debug) checkScores(run);
    return run;
}

} // namespace core
