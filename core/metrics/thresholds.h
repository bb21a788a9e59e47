#pragma once

#include "core/metrics/statistics.h"

/// One class against the rest, as the threshold on its probability moves. A row counts as positive above the threshold.
namespace core {

struct Outcomes {
    double truePositives = 0;
    double falsePositives = 0;
    double positives = 0; ///< In truth, as are the negatives.
    double negatives = 0;
    double threshold = undefined; ///< One that gives them, if there is one from 0 to 1.

    [[nodiscard]] double rows() const { return positives + negatives; }
    /// Each is undefined where it would divide by 0.
    [[nodiscard]] double recall() const { return truePositives / positives; }
    [[nodiscard]] double falsePositiveRate() const { return falsePositives / negatives; }
    [[nodiscard]] double precision() const { return truePositives / (truePositives + falsePositives); }
    [[nodiscard]] double accuracy() const { return (truePositives + negatives - falsePositives) / rows(); }
    [[nodiscard]] double flaggedShare() const { return (truePositives + falsePositives) / rows(); }
    /// How many times as common positives are among the flagged rows as among all.
    [[nodiscard]] double lift() const { return recall() / flaggedShare(); }
};

/// `truth` is 1 for a positive and 0 for a negative.
[[nodiscard]] Outcomes outcomesAt(NumberSpan probabilities, NumberSpan truth, double threshold);
/// At every distinct threshold, from that which takes no row to that which takes all. Those between lie midway
/// between two probabilities.
[[nodiscard]] std::vector<Outcomes> sweepThreshold(NumberSpan probabilities, NumberSpan truth);

/// Wilson's 95% interval for a share that was observed among so many rows.
[[nodiscard]] Interval wilsonInterval(double share, std::size_t rows);

struct CalibrationBin {
    double predicted = 0; ///< The mean probability.
    double observed = 0;  ///< The share of positives.
    double low = 0;       ///< Its 95% Wilson interval.
    double high = 0;
};

/// Those of ten equal bins of probability that hold a row.
[[nodiscard]] std::vector<CalibrationBin> calibrationBins(NumberSpan probabilities, NumberSpan truth);

} // namespace core
