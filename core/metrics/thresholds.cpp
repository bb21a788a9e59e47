#include "core/metrics/thresholds.h"

#include "core/metrics/ranks.h"

#include <algorithm>
#include <cmath>

namespace core {

Outcomes outcomesAt(NumberSpan probabilities, NumberSpan truth, double threshold) {
    Outcomes outcomes{.threshold = threshold};
    for (std::size_t row = 0; row < truth.size(); ++row) {
        ++(truth[row] > 0 ? outcomes.positives : outcomes.negatives);
        if (probabilities[row] > threshold) ++(truth[row] > 0 ? outcomes.truePositives : outcomes.falsePositives);
    }
    return outcomes;
}

std::vector<Outcomes> sweepThreshold(NumberSpan probabilities, NumberSpan truth) {
    std::vector<Outcomes> sweep{outcomesAt(probabilities, truth, infinity)};
    sweep.back().threshold = 1;
    double last = infinity;
    for (const std::size_t row : descendingOrder(probabilities)) {
        if (probabilities[row] < last) {
            if (sweep.size() > 1) sweep.back().threshold = std::midpoint(last, probabilities[row]);
            sweep.push_back(sweep.back());
            sweep.back().threshold = probabilities[row] > 0 ? 0 : undefined;
        }
        last = probabilities[row];
        ++(truth[row] > 0 ? sweep.back().truePositives : sweep.back().falsePositives);
    }
    return sweep;
}

Interval wilsonInterval(double share, std::size_t rows) {
    const double pull = std::pow(studentCritical(infinity), 2) / double(rows);
    const double centre = (share + pull / 2) / (1 + pull);
    const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return {centre - margin, centre + margin};
}

std::vector<CalibrationBin> calibrationBins(NumberSpan probabilities, NumberSpan truth) {
    constexpr std::size_t count = 10;
    Indices binOf;
    for (const double probability : probabilities)
        binOf.push_back(std::min(count - 1, std::size_t(probability * count)));
    std::vector<CalibrationBin> bins;
    for (const Indices& rows : positionsByKey(binOf)) {
        const double observed = mean(gather(truth, rows));
        const auto [low, high] = wilsonInterval(observed, rows.size());
        bins.push_back({mean(gather(probabilities, rows)), observed, low, high});
    }
    return bins;
}

} // namespace core
