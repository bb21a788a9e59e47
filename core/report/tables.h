#pragma once

#include "core/base/sheet.h"
#include "core/validation/run.h"

/// A run's results as tables.
namespace core {

/// rows.csv: one line per row of the table, in file order.
[[nodiscard]] Sheet rowsSheet(const SharedRun& run);
/// folds.csv: the sizes and metrics of every fold, and its threshold if the run has one.
[[nodiscard]] Sheet foldsSheet(const Run& run);
/// tasks.csv: the counts and metrics of every task of a ranking run, with their intervals, beside random.
[[nodiscard]] Sheet tasksSheet(const Run& run);
/// For people: one line per metric with its interval, the baseline, the other split and the ceiling, as text.
[[nodiscard]] Sheet summarySheet(const Run& run);
/// For people: the main columns of tasksSheet.
[[nodiscard]] Sheet taskSummarySheet(const Run& run);

/// The files that writeRunTables may write.
inline constexpr std::array runTableNames{"rows.csv", "predictions.csv", "folds.csv", "tasks.csv", "coverage.csv"};

/// Writes predictions.csv, the files above and any coverage by slice into `folder`, and returns their paths. Throws
/// RunError.
Strings writeRunTables(const SharedRun& run, const std::filesystem::path& folder, const Control& control = {});

} // namespace core
