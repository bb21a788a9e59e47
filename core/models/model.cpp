#include "core/models/model.h"

#include "core/metrics/statistics.h"
#include "core/models/kinds.h"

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
    return kindInfo(kind).monitored;
}

double monitoredScore(const Model& model, const Dataset& data, IndexSpan samples) {
    const Predictions predicted = predictSamples(model, data, samples);
    if (!std::ranges::all_of(predicted.values, [](double value) { return std::isfinite(value); })) return undefined;
    const auto monitor = kindInfo(data.kind).monitor;
    if (data.kind != Kind::Ranking) return monitor(predicted, gather(data.targets, samples), {});
    Numbers perTask;
    for (const Indices& positions : data.positionsByTask(samples)) {
        const Indices own = gather(samples, positions);
        perTask.push_back(monitor({gather(predicted.values, positions)}, gather(data.targets, own),
                                  {data.directions[data.tasks.of[own.front()]]}));
    }
    return mean(perTask);
}

void requireFinite(const Predictions& predictions) {
    if (std::ranges::all_of(predictions.values, [](double value) { return std::isfinite(value); })) return;
    throw RunError("The model diverged: some of its predictions are not finite. Lower the learning rate, or use debug "
                   "mode (⟦debug⟧) to find where it began.");
}

} // namespace core
