#pragma once

#include "core/data/dataset.h"

namespace core {

/// Costs as labels to rank by: 1 for the best, 0 for a failure.
struct Speeds {
    Numbers values;
    /// Whether they are best cost / cost (or value / best value). Costs at or below zero have no ratios, so they are
    /// spread evenly from 0.1 to 1, and a slowdown means nothing.
    bool areRatios = true;
};

/// NaN is a failure.
[[nodiscard]] Speeds relativeSpeeds(NumberSpan costs, Direction direction);

/// The speed of each sample relative to the best of its task among these samples. No other sample is looked at.
[[nodiscard]] Numbers speedsWithinTasks(const Dataset& data, IndexSpan samples);

/// Per sample, a number that identical configurations of a task share. They count from 0 in order of first occurrence.
[[nodiscard]] Indices configurationIds(const Dataset& data);

} // namespace core
