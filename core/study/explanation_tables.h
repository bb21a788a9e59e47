#pragma once

#include "core/study/figure.h"
#include "core/validation/explanation/errors.h"
#include "core/validation/explanation/importance.h"
#include "core/validation/explanation/row.h"

/// Explanations as people see them, in the window and on the command line.
namespace core {

/// A few lines: the truth, and the prediction in each repeat.
[[nodiscard]] std::string describeRow(const Run& run, const RowExplanation& row);
[[nodiscard]] Figure contributionsFigure(const RowExplanation& row);
[[nodiscard]] Sheet contributionsSheet(const RowExplanation& row);
[[nodiscard]] Sheet neighboursSheet(const RowExplanation& row);
[[nodiscard]] Sheet differencesSheet(const RowExplanation& row);

[[nodiscard]] Figure importanceFigure(const Run& run, const std::vector<Importance>& importance, Ink ink);
[[nodiscard]] Sheet importanceSheet(const std::vector<Importance>& importance);
[[nodiscard]] Sheet slicesSheet(const std::vector<ErrorSlice>& slices);

} // namespace core
