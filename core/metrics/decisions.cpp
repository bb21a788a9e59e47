#include "core/metrics/decisions.h"

#include <cmath>

namespace core {

Outcomes outcomesOf(const Predictions& predicted, NumberSpan truth) {
    const std::size_t positive = predicted.threshold.positive;
    Outcomes outcomes;
    for (std::size_t row = 0; row < truth.size(); ++row) {
        const bool isPositive = truth[row] == double(positive);
        ++(isPositive ? outcomes.positives : outcomes.negatives);
        if (predicted.vote(row) == positive) ++(isPositive ? outcomes.truePositives : outcomes.falsePositives);
    }
    return outcomes;
}

double cheapestThreshold(NumberSpan probabilities, NumberSpan truth, const ErrorCosts& costs) {
    const auto costOf = [&](const Outcomes& outcomes) {
        return std::isnan(outcomes.threshold) ? infinity : costs.of(outcomes);
    };
    return std::ranges::min(sweepThreshold(probabilities, truth), {}, costOf).threshold;
}

Scores intervalScores(const Predictions& predicted, NumberSpan truth) {
    double covered = 0;
    double width = 0;
    for (std::size_t row = 0; row < truth.size(); ++row) {
        if (predicted.low[row] <= truth[row] && truth[row] <= predicted.high[row]) ++covered;
        width += predicted.high[row] - predicted.low[row];
    }
    return {{Metric::Coverage, covered / double(truth.size())}, {Metric::IntervalWidth, width / double(truth.size())}};
}

double conformalQuantile(Numbers errors, double level) {
    const double rank = std::max(1.0, std::ceil(double(errors.size() + 1) * level - 1e-9));
    if (rank > double(errors.size())) return infinity;
    const auto ranked = errors.begin() + std::ptrdiff_t(rank) - 1;
    std::ranges::nth_element(errors, ranked);
    return *ranked;
}

} // namespace core
