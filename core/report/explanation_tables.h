#pragma once

#include "core/explain/errors.h"
#include "core/explain/importance.h"
#include "core/explain/row.h"
#include "core/report/figure.h"

/// Explanations as people see them, in the window and on the command line.
namespace core {

/// A few lines: the truth, and the prediction in each repeat.
[[nodiscard]] std::string describeRow(const Run& run, const RowExplanation& row);
[[nodiscard]] Figure contributionsFigure(const RowExplanation& row);
[[nodiscard]] Sheet contributionsSheet(const RowExplanation& row);
[[nodiscard]] Sheet neighboursSheet(const RowExplanation& row);
[[nodiscard]] Sheet differencesSheet(const RowExplanation& row);

[[nodiscard]] Figure importanceFigure(const Run& run, const std::vector<Importance>& importance, ColourIndex colour);
[[nodiscard]] Sheet importanceSheet(const std::vector<Importance>& importance);
[[nodiscard]] Sheet slicesSheet(const std::vector<ErrorSlice>& slices);

} // namespace core
