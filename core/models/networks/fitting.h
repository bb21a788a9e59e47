#pragma once

#include "core/models/learner.h"

namespace core::networks {

/// Whether early stopping or calibration is on.
[[nodiscard]] bool setsRowsAside(const Parameters& parameters);

/// For Learner::fit; the model is a NetworkModel. If training diverges, debug mode throws the CheckFailure of the first
/// operation that went wrong, and otherwise it is a plain RunError.
[[nodiscard]] SharedModel fitNetwork(const Training& training);

} // namespace core::networks
