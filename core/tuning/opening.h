#pragma once

#include "core/tuning/pick.h"
#include "core/tuning/problem.h"

namespace core::tuning {

/// The trials that are picked without a model.
inline constexpr std::size_t openingTrials = 8;

/// At most `count` picks from the pool for when the results so far teach nothing: there are too few, or all are alike.
/// They are the winners of the priors, and configurations that lie far from each other and from what was measured.
[[nodiscard]] std::vector<Pick> openingPicks(const Problem& problem, const Pool& pool, const Matrix& measured,
                                             std::size_t count, Random& random, const Control& control);

} // namespace core::tuning
