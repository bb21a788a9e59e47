#pragma once

#include "core/base/types.h"

/// One class against the rest, as the threshold on its probability moves. A row counts as positive above the threshold.
namespace core {

struct Outcomes {
    double truePositives = 0;
    double falsePositives = 0;
    double positives = 0; ///< In truth, as are the negatives.
    double negatives = 0;

    /// Each is undefined where it would divide by 0.
    [[nodiscard]] double recall() const { return truePositives / positives; }
    [[nodiscard]] double falsePositiveRate() const { return falsePositives / negatives; }
    [[nodiscard]] double precision() const { return truePositives / (truePositives + falsePositives); }
    [[nodiscard]] double accuracy() const {
        return (truePositives + negatives - falsePositives) / (positives + negatives);
    }
};

/// `truth` is 1 for a positive and 0 for a negative.
[[nodiscard]] Outcomes outcomesAt(NumberSpan probabilities, NumberSpan truth, double threshold);
/// At every distinct threshold, from that which takes no row to that which takes all.
[[nodiscard]] std::vector<Outcomes> sweepThreshold(NumberSpan probabilities, NumberSpan truth);

struct CalibrationBin {
    double predicted = 0; ///< The mean probability.
    double observed = 0;  ///< The share of positives.
    double low = 0;       ///< Its 95% Wilson interval.
    double high = 0;
};

/// Those of ten equal bins of probability that hold a row.
[[nodiscard]] std::vector<CalibrationBin> calibrationBins(NumberSpan probabilities, NumberSpan truth);

} // namespace core
