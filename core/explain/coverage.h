#pragma once

#include "core/explain/errors.h"

/// Where a run's prediction intervals hold, and where they do not. Every function needs a run that has them.
namespace core {

/// How the intervals of some tested samples fared.
struct SliceCoverage : TestedSlice {
    double coverage = 0;
    double width = 0; ///< The mean.
};

[[nodiscard]] SliceCoverage coverageOf(const Run& run, TestedSlice slice);

/// Up to `count` slices of about equal size, from the lowest of these values to the highest. Equal values stay
/// together.
[[nodiscard]] std::vector<Indices> equalShares(NumberSpan values, std::size_t count);

/// All tested samples, then the quarters by prediction, then the slices of ten features at most. Those come first that
/// have a slice whose coverage is furthest, for its size, below the level. Slices of under 20 samples are left out.
[[nodiscard]] std::vector<SliceCoverage> coverageBySlice(const Run& run, const Control& control = {});

} // namespace core
