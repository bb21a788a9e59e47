#pragma once

#include "core/validation/ranked_groups.h"

namespace core {

/// What repeated timings say about how far a log's costs can be trusted.
class TimingNoise {
public:
    explicit TimingNoise(const Dataset& data);

    /// The mean scores of the group's own costs against simulated new measurements of them; empty if fewer than half
    /// of its successful trials were timed repeatedly.
    [[nodiscard]] Scores ceiling(const RankedGroup& group, const Run& run) const;
    /// Those of a task's samples, other than the best, that Welch's test at 5% cannot tell from the best.
    [[nodiscard]] Indices tiedWithBest(IndexSpan samples) const;

private:
    const Dataset& m_data;
    Numbers m_errors; ///< Per sample: the standard error of its cost, or undefined.
    Numbers m_counts; ///< Per sample: how many timings it has.
};

} // namespace core
