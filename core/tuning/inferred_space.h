#pragma once

#include "core/tuning/space.h"

namespace core::tuning {

/// Adds to a space of logged values what the log shows of the space that its tuner drew from, and returns a phrase on
/// each finding:
///
/// - A knob whose numbers seldom repeat is a range, on the scale on which they are more evenly spread.
/// - A knob that is set exactly when another has certain values is conditional.
/// - In a log that covers much of its space, two values that never meet though they often should exclude each other.
Strings inferStructure(Space& space, const Trials& log);

} // namespace core::tuning
