#include "core/report/decision_tables.h"

#include "core/validation/decision_notes.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

void addThreshold(ResultJson& json, const Threshold& threshold, const Strings& classes) {
    json["threshold"] = threshold.value;
    json["positive"] = classes[threshold.positive];
}

} // namespace

Sheet coverageSheet(const std::vector<SliceCoverage>& slices) {
    std::vector<std::vector<Cell>> lines;
    lines.reserve(slices.size());
    for (const SliceCoverage& slice : slices)
        lines.push_back({slice.description, double(slice.positions.size()), slice.coverage, slice.width});
    return Sheet::fromRows({"slice", "rows", "coverage", "width"}, std::move(lines));
}

void addDecision(ResultJson& json, const ModelCard& card) {
    if (card.decision.threshold) addThreshold(json, *card.decision.threshold, card.classes);
    if (card.decision.interval) json["interval"] = card.decision.interval->level;
}

void addDecision(ResultJson& json, const Run& run) {
    const DecisionSettings& decision = run.experiment.decision;
    if (decision.setsThreshold()) addThreshold(json, thresholdOf(run), run.data->classes);
    if (const std::optional<ErrorCosts> costs = decision.costs())
        json["error_costs"] = {costs->falseAlarm, costs->miss};
    if (decision.interval) json["interval"] = *decision.interval;
}

} // namespace core
