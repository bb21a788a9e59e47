#pragma once

#include "core/validation/plan.h"

/// Splits that pay no heed to the times in a table, and what to do about them.
namespace core {

/// The column that has the time role or, failing that, the column of dates that best could. Null if there is none.
[[nodiscard]] const Column* likelyTime(const Dataset& data);

/// If the experiment, whose split is filled in, shuffles rows that have times or takes the file's order for theirs:
/// the same in the order of those times.
[[nodiscard]] std::optional<Experiment> inTimeOrder(const Dataset& data, Experiment experiment);

/// The dataset's roles with its likely time in that role, but with no more features than before, so that a comparison
/// shows what the order alone does.
[[nodiscard]] Roles orderedWithSameFeatures(const Dataset& data);

[[nodiscard]] Strings timeWarnings(const Plan& plan);

} // namespace core
