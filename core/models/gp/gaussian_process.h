#pragma once

#include "core/base/control.h"
#include "core/base/random.h"
#include "core/data/matrix.h"

#include <memory>
#include <optional>

namespace core {

/// How the correlation of two rows falls with their distance d.
enum class Kernel {
    RationalQuadratic, ///< 1 / (1 + d²), a mixture of length scales.
    Matern32,          ///< (1 + d) exp(-d).
};

/// How alike the targets of two rows a and b are, in units of the signal's variance:
///
///     kernel(d)  +  Σ trend (a - ½)(b - ½)  +  constant,  where d² = Σ weight (a - b)²
///
/// The second term is a linear trend over features of about 0 to 1, and the third an unknown mean.
struct Covariance {
    Numbers weights;     ///< Per feature: 1 / its length scale².
    Numbers trends;      ///< Per feature, 0 for none; or empty.
    double noise = 0.01; ///< The variance of a measurement.
    Kernel kernel = Kernel::RationalQuadratic;
    double constant = 1;
    double leastNoise = 1e-4; ///< Keeps the matrix well conditioned where rows coincide. Below it, use `beliefs`.
};

/// What a process learns from. The features are dense and finite, with at least one row.
struct Observations {
    const Matrix& features;
    NumberSpan targets;
    NumberSpan noiseFactors;    ///< Per row, on the covariance's noise; empty if all are 1.
    std::optional<double> mean; ///< What the process expects far from every row; by default the targets' mean.
};

/// The derivatives of the log marginal likelihood, with the signal's variance at its optimum, by the logarithms of a
/// covariance's parts.
struct LikelihoodGradient {
    Numbers weights;
    double noise = 0;
    double trends = 0;        ///< By a factor on them all.
    double logLikelihood = 0; ///< Itself, up to a term that depends only on the number of rows.
};
[[nodiscard]] LikelihoodGradient likelihoodGradient(const Observations& observations, const Covariance& covariance);

/// How far fitCovariance may move. The variances are those of its prior, on the logarithms.
struct CovarianceSearch {
    int steps = 10;
    double weightVariance = 1;
    double commonVariance = 1; ///< Of a factor on all weights.
    double noiseVariance = 1;
};

/// Moves `expected` towards the covariance that explains the targets best (the mode of the marginal likelihood times a
/// log-normal prior around `expected`), so features that matter gain weight. Time is cubic in the rows.
[[nodiscard]] Covariance fitCovariance(const Matrix& features, NumberSpan targets, const Covariance& expected,
                                       const Control& control = {}, const CovarianceSearch& search = {});
/// As fitCovariance for many rows, by Adam on samples of them. It leaves the trends as they are.
[[nodiscard]] Covariance fitCovarianceOnSamples(const Observations& observations, const Covariance& expected,
                                                Random random, const Control& control = {});

/// Per observation, the factor on its covariance with a new row in the posterior mean. That is all that a saved model
/// needs. NaN if the covariance is singular.
[[nodiscard]] Numbers dualCoefficients(const Observations& observations, const Covariance& covariance);
/// The posterior mean at one point, for weights of 1 and neither trend nor constant. `byFeature` holds the observations
/// one feature after another. No bit of the result depends on what else is predicted.
[[nodiscard]] double posteriorMeanAt(std::span<const float> point, Kernel kernel, std::span<const float> byFeature,
                                     NumberSpan coefficients, double mean);

/// Per row, the posterior of its true value.
struct Beliefs {
    Numbers means;
    Numbers deviations;
};

/// Gaussian process regression on at least one row. Building it is cubic in the rows. Copies share their state.
class GaussianProcess {
public:
    GaussianProcess(const Matrix& features, NumberSpan targets, const Covariance& covariance);

    /// Needs little memory, however many rows are asked for.
    [[nodiscard]] Numbers means(const Matrix& features, const Control& control = {}) const;
    /// In double precision, which a process with next to no noise needs. For a few thousand rows at a time.
    [[nodiscard]] Beliefs beliefs(const Matrix& features) const;
    /// The standard deviation of a measurement around the true value, in the targets' unit.
    [[nodiscard]] double noise() const;

private:
    friend class Posterior;
    struct State;
    std::shared_ptr<const State> m_state;
};

/// What a process believes about a fixed set of rows. It holds a float for each of them and each training row.
class Posterior {
public:
    Posterior(const GaussianProcess& process, const Matrix& features);
    ~Posterior();

    [[nodiscard]] double mean(std::size_t row) const;
    /// Of the true value, without the noise of a measurement.
    [[nodiscard]] double deviation(std::size_t row) const;
    /// Lowers the deviations as a measurement of `row` will. That does not depend on its result; the means stay.
    void assumeMeasured(std::size_t row);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// The expectation of max(0, x - best) for a normal x.
[[nodiscard]] double expectedImprovement(double mean, double deviation, double best);
/// Its logarithm, which still tells values apart where that is 0 in a double. The deviation is above 0.
[[nodiscard]] double logExpectedImprovement(double mean, double deviation, double best);

} // namespace core
