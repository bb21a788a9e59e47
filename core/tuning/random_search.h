#pragma once

#include "core/base/types.h"

/// Exact figures for drawing configurations at random without repeats.
namespace core::tuning {

/// For 1 to `budget` draws, the expectation of the largest speed drawn. The budget is at most the number of speeds.
[[nodiscard]] Numbers expectedBestOfRandom(Numbers speeds, std::size_t budget);

/// The fewest draws that hit one of `good` among `total` at least half the time. `good` is 1 or more.
[[nodiscard]] std::size_t medianDrawsToHit(std::size_t good, std::size_t total);

} // namespace core::tuning
