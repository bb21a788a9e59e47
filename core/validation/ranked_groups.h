#pragma once

#include "core/data/speeds.h"
#include "core/validation/run.h"

namespace core {

/// The held-out samples of one task in one fold, which are all that may be ranked against each other.
struct RankedGroup {
    std::size_t task = 0;
    Indices samples;
    Numbers scores;
    Speeds speeds;         ///< Relative to the best of the group.
    bool scorable = false; ///< It is large enough, and not all its speeds are equal.
};

[[nodiscard]] std::vector<RankedGroup> rankedGroups(const Dataset& data, const FoldResult& fold);

/// A curve over the number of picks, from 1: the mean of the tasks, each the mean of its folds.
struct PickCurve {
    Numbers mean;
    Numbers lowest; ///< Of the folds, each the mean of its tasks.
    Numbers highest;
    Numbers random;
    Numbers perfect;
};

/// The recall curve or, with `top`, the share of the true best `top` that has been picked; of one task or of all.
/// A group with fewer items than picks keeps its last value. Empty if nothing can be scored.
[[nodiscard]] PickCurve pickCurve(const Run& run, std::optional<std::size_t> task = {},
                                  std::optional<std::size_t> top = {});

} // namespace core
