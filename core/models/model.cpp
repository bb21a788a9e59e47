#include "core/models/model.h"

#include "core/metrics/statistics.h"
#include "core/models/kinds.h"

#include <cmath>

namespace core {
namespace {

bool allFinite(const Predictions& predictions) {
    return std::ranges::all_of(predictions.values, [](double value) { return std::isfinite(value); });
}

double monitor(const Predictions& predicted, const Dataset& data, IndexSpan samples) {
    const auto score = kindInfo(data.kind).monitor;
    if (data.kind != Kind::Ranking) return score(predicted, gather(data.targets, samples), {});
    Numbers perTask;
    for (const Indices& positions : data.positionsByTask(samples)) {
        const Indices own = gather(samples, positions);
        perTask.push_back(score({gather(predicted.values, positions)}, gather(data.targets, own),
                                {data.directions[data.tasks.of[own.front()]]}));
    }
    return mean(perTask);
}

Indices blockSizes(const Dataset& data, IndexSpan samples) {
    Indices sizes;
    for (const std::size_t sample : samples) sizes.push_back(data.rowsOf(sample).size());
    return sizes;
}

} // namespace

Strings ModelCard::outputs() const {
    if (!hasClasses(kind)) return {"prediction"};
    Strings names;
    for (std::size_t index = classes.size() - width(); index < classes.size(); ++index)
        names.push_back("p_" + classes[index]);
    return names;
}

Predictions reduceBlocks(const Predictions& perRow, IndexSpan sizes, bool sum) {
    Predictions perBlock{.width = perRow.width};
    std::size_t start = 0;
    for (const std::size_t size : sizes) {
        for (std::size_t column = 0; column < perRow.width; ++column) {
            double total = 0;
            for (std::size_t row = start; row < start + size; ++row) total += perRow.row(row)[column];
            perBlock.values.push_back(sum ? total : total / double(size));
        }
        start += size;
    }
    return perBlock;
}

Predictions reduceBlocks(Predictions perRow, const Dataset& data, IndexSpan samples, bool sum) {
    if (!data.hasBlocks()) return perRow;
    return reduceBlocks(perRow, blockSizes(data, samples), sum);
}

Predictions predictSamples(const Model& model, const Dataset& data, IndexSpan samples) {
    return reduceBlocks(model.predict(*data.table, data.rowsOf(samples)), data, samples, model.card().sumsBlocks);
}

Predictions predictDecided(const Model& model, const Dataset& data, IndexSpan samples) {
    Predictions predicted = predictSamples(model, data, samples);
    model.card().decision.apply(predicted, *data.table, data.rowsOf(samples), blockSizes(data, samples));
    return predicted;
}

Metric monitoredMetric(Kind kind) {
    return kindInfo(kind).monitored;
}

double monitoredScore(const Model& model, const Dataset& data, IndexSpan samples) {
    const Predictions predicted = predictSamples(model, data, samples);
    return allFinite(predicted) ? monitor(predicted, data, samples) : undefined;
}

double validationLoss(const Predictions& perSample, const Dataset& data, IndexSpan samples) {
    if (!allFinite(perSample)) return undefined;
    if (data.kind == Kind::Ranking) return -monitor(perSample, data, samples);
    const bool classifies = hasClasses(data.kind);
    double loss = 0;
    double total = 0;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const double target = data.targets[samples[at]];
        const double weight = data.weights.empty() ? 1 : data.weights[samples[at]];
        loss += weight * (classifies ? -std::log(std::max(1e-15, perSample.probability(at, std::size_t(target))))
                                     : std::pow(perSample.values[at] - target, 2));
        total += weight;
    }
    return classifies ? loss / total : std::sqrt(loss / total);
}

Numbers relativeWeights(const Dataset& data, IndexSpan samples) {
    Numbers weights = data.weights.empty() ? Numbers{} : gather(data.weights, samples);
    if (allEqual(weights)) return {};
    const double average = mean(weights);
    for (double& weight : weights) weight /= average;
    return weights;
}

void requireFinite(const Predictions& predictions) {
    if (allFinite(predictions)) return;
    throw RunError("The model diverged: some of its predictions are not finite. Lower the learning rate, or use debug "
                   "mode (⟦debug⟧) to find where it began.");
}

} // namespace core
