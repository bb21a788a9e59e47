#include "core/models/calibration.h"

#include <cmath>

namespace core {
namespace {

void softmaxInto(NumberSpan logits, double factor, Numbers& probabilities) {
    const double largest = std::ranges::max(logits);
    probabilities.resize(logits.size());
    double total = 0;
    for (std::size_t at = 0; at < logits.size(); ++at)
        total += probabilities[at] = std::exp((logits[at] - largest) * factor);
    for (double& probability : probabilities) probability /= total;
}

} // namespace

Predictions logitsOf(const Predictions& probabilities) {
    Predictions logits{.width = probabilities.classes()};
    logits.values.reserve(probabilities.rows() * logits.width);
    for (std::size_t row = 0; row < probabilities.rows(); ++row)
        for (std::size_t index = 0; index < logits.width; ++index)
            logits.values.push_back(std::log(std::max(probabilities.probability(row, index), 1e-12)));
    return logits;
}

Predictions probabilitiesOf(const Predictions& logits, double temperature) {
    Predictions result{.width = logits.width == 2 ? 1 : logits.width};
    Numbers probabilities;
    for (std::size_t row = 0; row < logits.rows(); ++row) {
        softmaxInto(logits.row(row), 1 / temperature, probabilities);
        append(result.values, NumberSpan(probabilities).last(result.width));
    }
    return result;
}

double fitTemperature(const Predictions& logits, NumberSpan labels, NumberSpan weights) {
    // Newton's method on f = 1 / temperature, in which the loss and the pull f - ln f are both convex.
    double factor = 1;
    Numbers probabilities;
    for (int step = 0; step < 40; ++step) {
        const double pull = factor > 1 ? std::max(0.5, 300 / double(labels.size())) : 0.5;
        double slope = pull * (1 - 1 / factor);
        double curvature = pull / (factor * factor);
        for (std::size_t row = 0; row < labels.size(); ++row) {
            const NumberSpan own = logits.row(row);
            softmaxInto(own, factor, probabilities);
            double mean = 0;
            double square = 0;
            for (std::size_t index = 0; index < own.size(); ++index) {
                const double lead = own[index] - own[std::size_t(labels[row])];
                mean += probabilities[index] * lead;
                square += probabilities[index] * lead * lead;
            }
            const double weight = weights.empty() ? 1 : weights[row];
            slope += weight * mean;
            curvature += weight * (square - mean * mean);
        }
        const double change = std::clamp(-slope / curvature, -factor / 2, factor);
        if (!std::isfinite(change)) break;
        factor += change;
        if (std::abs(change) < 1e-3 * factor) break;
    }
    return 1 / factor;
}

} // namespace core
