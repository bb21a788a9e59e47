#include "core/explain/importance.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/explain/probe.h"

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostFeatures = 200;
constexpr std::size_t mostFolds = 10;
constexpr std::size_t mostSamples = 500;

/// For each of the samples' rows, the row of the same task whose value it gets.
Indices shuffledRows(const Dataset& data, const Indices& samples, Random& random) {
    Indices tasks;
    for (const std::size_t sample : samples)
        tasks.insert(tasks.end(), data.rowsOf(sample).size(), data.tasks.isSet() ? data.tasks.of[sample] : 0);
    Indices rows = data.rowsOf(samples);
    for (const Indices& positions : positionsByKey(tasks)) {
        Indices own = gather(rows, positions);
        random.shuffle(own);
        for (std::size_t at = 0; at < own.size(); ++at) rows[positions[at]] = own[at];
    }
    return rows;
}

Numbers lossesIn(const Run& run, const FoldResult& fold, const std::vector<FeatureId>& features,
                 const Control& control) {
    const Dataset& data = *run.data;
    Random random(run.experiment.seed, {fold.repeat, fold.fold});
    const Indices samples = random.sample(fold.samples, mostSamples);
    const Indices own = data.rowsOf(samples);
    const Indices others = shuffledRows(data, samples, random);
    Probe probe(data, samples);
    const auto scoreNow = [&] {
        const double score = monitoredScore(*fold.model, probe.dataset(), allIndices(samples.size()));
        return infoOf(monitoredMetric(data.kind)).lowerIsBetter ? -score : score;
    };
    const auto take = [&](FeatureId feature, const Indices& rows) {
        for (std::size_t row = 0; row < rows.size(); ++row)
            probe.set(row, feature, feature.valueIn(*data.table, rows[row]));
    };
    const double intact = scoreNow();
    Numbers losses;
    for (const FeatureId feature : features) {
        control.report(double(losses.size()) / double(features.size()));
        take(feature, others);
        losses.push_back(intact - scoreNow());
        take(feature, own);
    }
    return losses;
}

} // namespace

std::vector<Importance> featureImportance(const Run& run, const Control& control) {
    if (!run.folds.front()->model) return {};
    const Dataset& data = *run.data;
    const std::vector<FeatureId> features =
        featuresAmong(data, Random(0).sample(data.rows, mostFolds * mostSamples), mostFeatures);
    std::vector<Numbers> losses(std::min(run.folds.size(), mostFolds));
    parallelFor(losses.size(), control, [&](std::size_t fold, const Control& own) {
        losses[fold] = lossesIn(run, *run.folds[fold], features, own);
    });

    std::vector<Importance> result;
    for (std::size_t index = 0; index < features.size(); ++index) {
        Importance item{.feature = features[index].nameIn(*data.table), .id = features[index]};
        for (const Numbers& ofFold : losses) item.byFold.push_back(ofFold[index]);
        item.mean = mean(item.byFold);
        if (!std::isnan(item.mean)) result.push_back(std::move(item));
    }
    std::ranges::stable_sort(result, std::greater{}, &Importance::mean);
    return result;
}

} // namespace core
