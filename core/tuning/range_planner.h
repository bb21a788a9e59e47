#pragma once

#include "core/tuning/pick.h"
#include "core/tuning/problem.h"

namespace core::tuning {

/// planBatch for a space with ranges, once some trials have succeeded with different costs.
///
/// A Gaussian process learns the costs under whichever warp explains them best. Each pick has the highest expected
/// improvement, weighed by its chance of success, that a local search from several starts can find.
[[nodiscard]] std::vector<Pick> planOverRanges(const Problem& problem, const Measurements& measurements,
                                               std::size_t count, Random& random, const Control& control);

} // namespace core::tuning
