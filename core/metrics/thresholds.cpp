#include "core/metrics/thresholds.h"

#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"

#include <algorithm>
#include <cmath>

namespace core {

Outcomes outcomesAt(NumberSpan probabilities, NumberSpan truth, double threshold) {
    Outcomes outcomes;
    for (std::size_t row = 0; row < truth.size(); ++row) {
        ++(truth[row] > 0 ? outcomes.positives : outcomes.negatives);
        if (probabilities[row] > threshold) ++(truth[row] > 0 ? outcomes.truePositives : outcomes.falsePositives);
    }
    return outcomes;
}

std::vector<Outcomes> sweepThreshold(NumberSpan probabilities, NumberSpan truth) {
    std::vector<Outcomes> sweep{outcomesAt(probabilities, truth, infinity)};
    double last = infinity;
    for (const std::size_t row : descendingOrder(probabilities)) {
        if (probabilities[row] < last) sweep.push_back(sweep.back());
        last = probabilities[row];
        ++(truth[row] > 0 ? sweep.back().truePositives : sweep.back().falsePositives);
    }
    return sweep;
}

std::vector<CalibrationBin> calibrationBins(NumberSpan probabilities, NumberSpan truth) {
    constexpr std::size_t count = 10;
    Indices binOf;
    for (const double probability : probabilities)
        binOf.push_back(std::min(count - 1, std::size_t(probability * count)));
    std::vector<CalibrationBin> bins;
    for (const Indices& rows : positionsByKey(binOf)) {
        const double observed = mean(gather(truth, rows));
        const double pull = std::pow(studentCritical(infinity), 2) / double(rows.size());
        const double centre = (observed + pull / 2) / (1 + pull);
        const double margin = std::sqrt(pull * observed * (1 - observed) + pull * pull / 4) / (1 + pull);
        bins.push_back({mean(gather(probabilities, rows)), observed, centre - margin, centre + margin});
    }
    return bins;
}

} // namespace core
