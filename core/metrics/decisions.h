#pragma once

#include "core/metrics/scores.h"
#include "core/metrics/thresholds.h"

/// Scores of what is done with a prediction: of the class that a threshold gives, and of an interval.
namespace core {

/// What each kind of error costs, in any unit. Both are above 0, and a right answer costs nothing.
struct ErrorCosts {
    double falseAlarm = 1;
    double miss = 1;

    /// Per row.
    [[nodiscard]] double of(const Outcomes& outcomes) const {
        return (falseAlarm * outcomes.falsePositives + miss * (outcomes.positives - outcomes.truePositives)) /
               outcomes.rows();
    }
    /// The best threshold for probabilities that can be taken at their word.
    [[nodiscard]] double breakEven() const { return falseAlarm / (falseAlarm + miss); }
};

/// Of the rows' votes between two classes. `truth` holds class indices.
[[nodiscard]] Outcomes outcomesOf(const Predictions& predicted, NumberSpan truth);

/// The threshold at which these rows cost least; of several, the highest. `truth` is 1 for a positive, and else 0.
[[nodiscard]] double cheapestThreshold(NumberSpan probabilities, NumberSpan truth, const ErrorCosts& costs);

/// Coverage and mean width, for predictions that have intervals. A value on a bound is covered.
[[nodiscard]] Scores intervalScores(const Predictions& predicted, NumberSpan truth);

/// The least of n errors that another error like them stays within with a chance of at least `level`: the one of rank
/// ⌈(n + 1) level⌉. Infinite if they are too few for that.
[[nodiscard]] double conformalQuantile(Numbers errors, double level);

} // namespace core
