// The two searches for the covariance that explains some observations best.

#include "core/data/matrix_parts.h"
#include "core/models/gp/gaussian_process.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace core {

Covariance fitCovariance(const Matrix& features, NumberSpan targets, const Covariance& expected, const Control& control,
                         const CovarianceSearch& search) {
    // The logarithms of factors on the expected covariance: one per weight, then these three.
    const std::size_t allWeights = features.columns;
    const std::size_t noise = allWeights + 1;
    const std::size_t allTrends = allWeights + 2;
    Numbers logs(allTrends + 1);
    Numbers variances(features.columns, search.weightVariance);
    append(variances, Numbers{search.commonVariance, search.noiseVariance, 4});
    Numbers steps(logs.size(), 0.5);
    Numbers previous(logs.size());
    Covariance covariance = expected;
    // Resilient propagation takes only the gradient's signs, so it needs no line search.
    for (int step = 0; step < search.steps; ++step) {
        control.check();
        const LikelihoodGradient found = likelihoodGradient({features, targets}, covariance);
        Numbers gradient = found.weights;
        append(gradient, Numbers{std::accumulate(gradient.begin(), gradient.end(), 0.0), found.noise, found.trends});
        for (std::size_t index = 0; index < logs.size(); ++index) {
            gradient[index] -= logs[index] / variances[index];
            if (gradient[index] == 0 || std::isnan(gradient[index])) continue;
            if (previous[index] != 0) steps[index] *= gradient[index] * previous[index] > 0 ? 1.2 : 0.5;
            logs[index] += std::copysign(steps[index], gradient[index]);
        }
        previous = gradient;
        covariance = expected;
        for (std::size_t feature = 0; feature < features.columns; ++feature)
            covariance.weights[feature] *= std::exp(logs[feature] + logs[allWeights]);
        for (double& trend : covariance.trends) trend *= std::exp(logs[allTrends]);
        covariance.noise *= std::exp(logs[noise]);
    }
    return covariance;
}

Covariance fitCovarianceOnSamples(const Observations& observations, const Covariance& expected, Random random,
                                  const Control& control) {
    // A few large steps, each on a fresh sample. More steps fit the training trials better and later trials worse.
    constexpr int stepCount = 16;
    constexpr std::size_t rowsPerStep = 300;
    constexpr double stepSize = 0.25;
    constexpr double priorPrecision = 0.3;
    constexpr double momentum = 0.7;
    constexpr double memory = 0.9;
    constexpr double lowestNoise = 1e-3;
    // The logarithms of factors on the expected covariance: one per weight, then the noise's.
    Numbers logs(expected.weights.size() + 1);
    Numbers velocity(logs.size());
    Numbers energy(logs.size());
    Covariance covariance = expected;
    for (int step = 1; step <= stepCount; ++step) {
        control.report(double(step - 1) / stepCount);
        const Indices some = random.sample(allIndices(observations.targets.size()), rowsPerStep);
        const Numbers factors = observations.noiseFactors.empty() ? Numbers{} : gather(observations.noiseFactors, some);
        const LikelihoodGradient found = likelihoodGradient(
            {pickRows(observations.features, some), gather(observations.targets, some), factors, observations.mean},
            covariance);
        Numbers gradient = found.weights;
        gradient.push_back(found.noise);
        if (!std::ranges::all_of(gradient, [](double value) { return std::isfinite(value); })) continue;
        for (std::size_t index = 0; index < logs.size(); ++index) {
            const double slope = gradient[index] - priorPrecision * logs[index];
            velocity[index] = momentum * velocity[index] + (1 - momentum) * slope;
            energy[index] = memory * energy[index] + (1 - memory) * slope * slope;
            logs[index] += stepSize * velocity[index] / (1 - std::pow(momentum, step)) /
                           (std::sqrt(energy[index] / (1 - std::pow(memory, step))) + 1e-8);
        }
        logs.back() = std::max(logs.back(), std::log(lowestNoise / expected.noise));
        for (std::size_t feature = 0; feature < expected.weights.size(); ++feature)
            covariance.weights[feature] = expected.weights[feature] * std::exp(logs[feature]);
        covariance.noise = expected.noise * std::exp(logs.back());
    }
    return covariance;
}

} // namespace core
