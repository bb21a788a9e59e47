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

/// Measures costs by how far they fall short of the best, as 1 + shortfall / unit. The unit is the best cost itself,
/// which makes this the slowdown, unless that is too near zero or beyond it. A loss then keeps its contrast wherever
/// its zero lies.
class Shortfall {
public:
    /// The unit is at least `medians` times the median shortfall. NaN is passed over.
    Shortfall(NumberSpan costs, Direction direction, double medians);

    /// Whether the unit is the best cost.
    [[nodiscard]] bool isSlowdown() const { return m_unit == m_best; }
    [[nodiscard]] double of(double cost) const;
    [[nodiscard]] double costAt(double shortfall) const;
    [[nodiscard]] double unit() const { return m_unit; }

private:
    double m_sign;
    double m_best = infinity; ///< Times m_sign, so that lower is better.
    double m_unit = 1;
};

/// What a search learns: relative speeds for run times and rates, and for any other cost the inverse of its Shortfall.
[[nodiscard]] Speeds searchMerits(NumberSpan costs, Direction direction, bool areRunTimes);

/// The speed of each sample relative to the best of its task among these samples. No other sample is looked at. A loss
/// that nears zero or passes it would leave nearly all at 0, so its Shortfall stands in for the slowdown.
[[nodiscard]] Numbers speedsWithinTasks(const Dataset& data, IndexSpan samples);

/// Per sample, a number that identical configurations of a task share, whatever their ignored columns hold. They count
/// from 0 in order of first occurrence.
[[nodiscard]] Indices configurationIds(const Dataset& data);

} // namespace core
