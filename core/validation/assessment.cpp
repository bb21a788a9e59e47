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

Scores scoreValues(Kind kind, const Predictions& predicted, NumberSpan truth) {
    return hasClasses(kind) ? classificationScores(predicted, truth) : regressionScores(predicted.values, truth);
}

/// For every held-out sample, the training samples' mean or class shares. Given predictions have no training samples,
/// so all stand in.
Predictions baselineFor(const Dataset& data, const FoldResult& fold) {
    const std::size_t width = fold.predictions.width;
    const Indices trained = fold.model ? fold.trained(data) : allIndices(data.size());
    Numbers constant(width);
    for (const std::size_t sample : trained) {
        const double target = data.targets[sample];
        constant[width == 1 ? 0 : std::size_t(target)] += width == 1 ? target : 1;
    }
    for (double& value : constant) value /= double(trained.size());
    Predictions baseline{.width = width};
    for (std::size_t row = 0; row < fold.samples.size(); ++row) append(baseline.values, constant);
    return baseline;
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

std::vector<Scores> resampleValues(const Run& run, const Control& control) {
    const FoldResult& fold = *run.folds.front();
    const Numbers truth = gather(run.data->targets, fold.samples);
    std::vector<Scores> resamples(resampleCount(truth.size()));
    parallelFor(resamples.size(), control.quiet(), [&](std::size_t index, const Control&) {
        Random random(run.experiment.seed, {index});
        const Indices drawn = resample(truth.size(), random);
        Predictions predicted{.width = fold.predictions.width};
        for (const std::size_t row : drawn) append(predicted.values, fold.predictions.row(row));
        resamples[index] = scoreValues(run.data->kind, predicted, gather(truth, drawn));
    });
    return resamples;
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

std::size_t resampleCount(std::size_t rows) {
    return rows < 2 || rows > 100'000 ? 0 : std::clamp<std::size_t>(200'000 / rows, 20, 200);
}

Indices resample(std::size_t count, Random& random) {
    Indices drawn(count);
    for (std::size_t& position : drawn) position = random.below(count);
    return drawn;
}

void assessValues(Run& run, const Control& control) {
    const Dataset& data = *run.data;
    run.foldScores.resize(run.folds.size());
    run.foldBaselines.resize(run.folds.size());
    parallelFor(run.folds.size(), control.quiet(), [&](std::size_t index, const Control&) {
        const FoldResult& fold = *run.folds[index];
        const Numbers truth = gather(data.targets, fold.samples);
        run.foldScores[index] = scoreValues(data.kind, fold.predictions, truth);
        run.foldBaselines[index] = scoreValues(data.kind, baselineFor(data, fold), truth);
    });
    run.scores = meanScores(run.foldScores);
    run.baseline = meanScores(run.foldBaselines);
    if (hasClasses(data.kind)) {
        run.scores[Metric::Accuracy] = pooledAccuracy(run, run.foldScores);
        run.baseline[Metric::Accuracy] = pooledAccuracy(run, run.foldBaselines);
    }
    if (!run.isComplete()) return;
    run.intervals = run.folds.size() == 1 ? intervalsOverResamples(run.scores, resampleValues(run, control))
                                          : intervalsOverFolds(run.scores, run.foldScores, run.testToTrain());
}

} // namespace core
