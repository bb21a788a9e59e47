#pragma once

#include "core/validation/plan.h"

namespace core {

/// The plan for an experiment that judges predictions from the table: one fold, of the samples that have one.
/// Throws InputError.
[[nodiscard]] Plan planForGiven(const SharedTable& table, const Experiment& experiment);

} // namespace core
