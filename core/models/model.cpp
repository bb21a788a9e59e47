#include "core/models/model.h"

#include "core/data/speeds.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"

#include <cmath>

namespace core {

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

Predictions predictSamples(const Model& model, const Dataset& data, IndexSpan samples) {
    Predictions perRow = model.predict(*data.table, data.rowsOf(samples));
    if (!data.hasBlocks()) return perRow;
    Indices sizes;
    for (const std::size_t sample : samples) sizes.push_back(data.rowsOf(sample).size());
    return reduceBlocks(perRow, sizes, model.card().sumsBlocks);
}

Metric monitoredMetric(Kind kind) {
    return hasClasses(kind) ? Metric::LogLoss : kind == Kind::Regression ? Metric::Rmse : Metric::Spearman;
}

double monitoredScore(const Model& model, const Dataset& data, IndexSpan samples) {
    const Predictions predicted = predictSamples(model, data, samples);
    if (!std::ranges::all_of(predicted.values, [](double value) { return std::isfinite(value); })) return undefined;
    if (hasClasses(data.kind)) return logLoss(predicted, gather(data.targets, samples));
    if (data.kind == Kind::Regression) return rmse(predicted.values, gather(data.targets, samples));
    const Numbers speeds = speedsWithinTasks(data, samples);
    Numbers correlations;
    for (const Indices& task : data.positionsByTask(samples))
        correlations.push_back(spearman(gather(predicted.values, task), gather(speeds, task)));
    return mean(correlations);
}

void requireFinite(const Predictions& predictions) {
    if (std::ranges::all_of(predictions.values, [](double value) { return std::isfinite(value); })) return;
    throw RunError("The model diverged: some of its predictions are not finite. Lower the learning rate, or use debug "
                   "mode (⟦debug⟧) to find where it began.");
}

} // namespace core
