#pragma once

#include "core/base/control.h"
#include "core/data/matrix.h"

#include <memory>

namespace core {

/// How alike the targets of two rows a and b are, in units of the signal's variance:
///
///     1 / (1 + Σ weight (a - b)²)  +  Σ trend (a - ½)(b - ½)  +  1
///
/// The first term is the rational quadratic kernel, a mixture of length scales. The second is a linear trend, and the
/// third an unknown mean. Features are dense, finite and about 0 to 1.
struct Covariance {
    Numbers weights;     ///< Per feature: 1 / its length scale².
    Numbers trends;      ///< Per feature; 0 for none.
    double noise = 0.01; ///< The variance of a measurement.
};

/// Moves `expected` towards the covariance that explains the targets best (the mode of the marginal likelihood times a
/// log-normal prior around `expected`), so features that matter gain weight. Time is cubic in the rows.
[[nodiscard]] Covariance fitCovariance(const Matrix& features, NumberSpan targets, const Covariance& expected,
                                       const Control& control = {});

/// Gaussian process regression on at least one row. Building it is cubic in the rows. Copies share their state.
class GaussianProcess {
public:
    GaussianProcess(const Matrix& features, NumberSpan targets, const Covariance& covariance);

    /// Needs little memory, however many rows are asked for.
    [[nodiscard]] Numbers means(const Matrix& features, const Control& control = {}) const;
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

} // namespace core
