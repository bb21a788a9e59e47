#include "core/validation/assessment.h"

#include "core/base/parallel.h"
#include "core/metrics/accuracy.h"

namespace core {
namespace {

template <class MarginOf> Intervals around(const Scores& centre, const MarginOf& marginOf) {
    Intervals intervals;
    for (const auto& [metric, value] : centre) {
        const double margin = marginOf(metric);
        if (std::isnan(value + margin)) continue;
        intervals[metric] = {std::max(infoOf(metric).lowest, value - margin),
                             std::min(infoOf(metric).highest, value + margin)};
    }
    return intervals;
}

/// For every held-out sample, the training samples' mean or class shares. Given predictions have no training samples,
/// so all stand in. With costs it votes for the cheaper class, and its interval is one that holds the training samples.
Predictions baselineFor(const Dataset& data, const FoldResult& fold, const DecisionSettings& decision) {
    const std::size_t width = fold.predictions.width;
    const Indices trained = fold.model ? fold.trained(data) : allIndices(data.size());
    Numbers constant(width);
    for (const std::size_t sample : trained) {
        const double target = data.targets[sample];
        constant[width == 1 ? 0 : std::size_t(target)] += width == 1 ? target : 1;
    }
    for (double& value : constant) value /= double(trained.size());
    Predictions guess{
        constant, width, {decision.costs().value_or(ErrorCosts{}).breakEven(), fold.predictions.threshold.positive}};
    if (decision.interval) {
        const Numbers targets = gather(data.targets, trained);
        guess.low = {quantile(targets, (1 - *decision.interval) / 2)};
        guess.high = {quantile(targets, (1 + *decision.interval) / 2)};
    }
    return guess.at(Indices(fold.samples.size()));
}

/// Accuracy is correct / total over all held-out predictions, so a larger fold counts for more.
double pooledAccuracy(const Run& run, std::span<const Scores> perFold) {
    Accuracy accuracy;
    for (std::size_t index = 0; index < perFold.size(); ++index) {
        const std::int64_t total = std::ssize(run.folds[index]->samples);
        accuracy.update({std::llround(perFold[index].at(Metric::Accuracy) * double(total)), total});
    }
    return accuracy.evaluate();
}

} // namespace

Intervals intervalsOverFolds(const Scores& centre, std::span<const Scores> folds, double testToTrain) {
    return around(centre, [&](Metric metric) {
        const Interval interval = foldInterval(valuesOf(folds, metric), testToTrain);
        return (interval.high - interval.low) / 2;
    });
}

Intervals intervalsOverResamples(const Scores& centre, std::span<const Scores> resamples) {
    return around(centre,
                  [&](Metric metric) { return studentCritical(infinity) * spread(valuesOf(resamples, metric)); });
}

std::vector<Scores> resamplesOf(const Run& run, const TestSet& set, const Control& control) {
    const std::size_t rows = run.tested.size();
    if (rows < 2 || rows > 100'000) return {};
    return bootstrapScores(run, {&set, 1}, resampleCount(rows, 200'000), run.experiment.seed, control.quiet());
}

void assessValues(Run& run, const Control& control) {
    const Dataset& data = *run.data;
    run.foldScores.resize(run.folds.size());
    run.foldBaselines.resize(run.folds.size());
    parallelFor(run.folds.size(), control.quiet(), [&](std::size_t index, const Control&) {
        const FoldResult& fold = *run.folds[index];
        const Numbers truth = gather(data.targets, fold.samples);
        run.foldScores[index] = run.score(fold.predictions, truth);
        run.foldBaselines[index] = run.score(baselineFor(data, fold, run.experiment.decision), truth);
    });
    run.scores = meanScores(run.foldScores);
    run.baseline = meanScores(run.foldBaselines);
    if (hasClasses(data.kind)) {
        run.scores[Metric::Accuracy] = pooledAccuracy(run, run.foldScores);
        run.baseline[Metric::Accuracy] = pooledAccuracy(run, run.foldBaselines);
    }
    // The folds without a true value of 0 are no fair sample of the rest.
    if (run.scores.contains(Metric::Mape) &&
        definedValues(valuesOf(run.foldScores, Metric::Mape)).size() < run.folds.size())
        run.scores[Metric::Mape] = run.baseline[Metric::Mape] = undefined;
    if (!run.isComplete()) return;
    run.intervals = run.folds.size() == 1
                        ? intervalsOverResamples(
                              run.scores, resamplesOf(run, testSetsOf(data, *run.folds.front()).front(), control))
                        : intervalsOverFolds(run.scores, run.foldScores, run.testToTrain());
}

} // namespace core
