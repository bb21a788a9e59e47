#pragma once

#include "core/tuning/pick.h"
#include "core/tuning/problem.h"

namespace core::tuning {

/// Estimates the chance that a configuration fails, from where the failures were.
class FailureModel {
public:
    /// `features` are those of the measurements, from Problem::encode.
    FailureModel(const Problem& problem, const Matrix& features, const Measurements& measurements, Random& random,
                 const Control& control);

    /// Never quite 0 or 1, and NaN before any trial.
    [[nodiscard]] Numbers chances(const Matrix& features, const Control& control) const;

private:
    std::optional<GaussianProcess> m_process; ///< Absent while all trials end alike.
    double m_share;
    double m_least;
};

/// The default strategy: the next `count` configurations to measure, most promising first, or fewer if no more are
/// left. It keeps nothing between calls, so a batch depends only on the arguments.
///
/// A Gaussian process learns the speeds. Each pick has the highest expected improvement weighed by its chance of
/// success, given that the earlier picks will be measured. With priors, at least half the picks come from a model that
/// ignores them.
[[nodiscard]] std::vector<Pick> planBatch(const Problem& problem, const Measurements& measurements, std::size_t count,
                                          std::uint64_t seed, const Control& control);

} // namespace core::tuning
