#pragma once

#include "core/explain/coverage.h"
#include "core/report/result_json.h"

/// What the commands and the exports say of a threshold and of intervals.
namespace core {

/// `slice`, `rows`, `coverage` and `width`.
[[nodiscard]] Sheet coverageSheet(const std::vector<SliceCoverage>& slices);

/// Adds `threshold` and `positive`, or `interval`, to a result's object, if there is such a decision.
void addDecision(ResultJson& json, const ModelCard& card);
/// The same, and `error_costs` if there are any.
void addDecision(ResultJson& json, const Run& run);

} // namespace core
