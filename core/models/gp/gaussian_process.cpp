#include "core/models/gp/gaussian_process.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace core {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;
using Eigen::VectorXf;

constexpr Index rowsPerBlock = 256;

/// A copy, since the order in which Eigen sums a map depends on its address, and so would the last bits of results.
VectorXd asVector(NumberSpan values) {
    return Eigen::Map<const VectorXd>(values.data(), Index(values.size()));
}

/// The features less ½, one column per row.
MatrixXf centred(const Matrix& features, Index first, Index count) {
    const Eigen::Map<const MatrixXf> all(features.values.data(), Index(features.columns), Index(features.rows));
    return all.middleCols(first, count).array() - 0.5F;
}

MatrixXf centred(const Matrix& features) {
    return centred(features, 0, Index(features.rows));
}

/// Between the columns of `a` and those of `b`.
template <class Dense> Dense squaredDistances(const Dense& a, const Dense& b, const Covariance& covariance) {
    using Scalar = typename Dense::Scalar;
    const Eigen::VectorX<Scalar> weights = asVector(covariance.weights).cast<Scalar>();
    const Dense weighted = Scalar(-2) * weights.asDiagonal() * a;
    Dense squares = weighted.transpose() * b;
    const Eigen::VectorX<Scalar> norms = a.cwiseAbs2().transpose() * weights;
    for (Index column = 0; column < b.cols(); ++column)
        squares.col(column) = ((squares.col(column) + norms).array() + b.col(column).cwiseAbs2().dot(weights)).max(0);
    return squares;
}

/// The kernel's values at these squared distances.
template <class Result, class Squares> Result correlations(Kernel kernel, const Squares& squares) {
    using Scalar = typename Result::Scalar;
    if (kernel == Kernel::RationalQuadratic) return (squares.array().template cast<Scalar>() + 1).inverse();
    Result distances = squares.array().sqrt().template cast<Scalar>();
    distances = (1 + distances.array()) * (-distances.array()).exp();
    return distances;
}

/// The kernel's derivatives by the squared distance.
MatrixXd slopes(Kernel kernel, const MatrixXd& squares) {
    if (kernel == Kernel::RationalQuadratic) return -(squares.array() + 1).inverse().square();
    return (-squares.array().sqrt()).exp() / -2;
}

/// Adds the linear term between the columns of `a` and those of `b`.
template <class Dense> void addTrend(Dense& sum, const Dense& a, const Dense& b, const Covariance& covariance) {
    for (Index feature = 0; feature < std::ssize(covariance.trends); ++feature) {
        const auto trend = typename Dense::Scalar(covariance.trends[feature]);
        if (trend == 0) continue;
        const Eigen::VectorX<typename Dense::Scalar> scaled = trend * a.row(feature).transpose();
        sum.noalias() += scaled * b.row(feature);
    }
}

template <class Dense> Dense between(const Dense& a, const Dense& b, const Covariance& covariance) {
    auto result = correlations<Dense>(covariance.kernel, squaredDistances(a, b, covariance));
    result.array() += typename Dense::Scalar(covariance.constant);
    addTrend(result, a, b, covariance);
    return result;
}

VectorXd noiseFactorsOf(const Observations& observations) {
    if (observations.noiseFactors.empty()) return VectorXd::Ones(std::ssize(observations.targets));
    return asVector(observations.noiseFactors);
}

/// The observations' covariance matrix K, taken apart.
struct Solution {
    MatrixXd rows;
    MatrixXd factor;       ///< In its lower triangle, K's Cholesky factor.
    VectorXd coefficients; ///< K⁻¹ (targets - mean).
    double mean = 0;
    double signalVariance = 0; ///< Its most likely value.

    Solution(const Observations& observations, const Covariance& covariance)
        : rows(centred(observations.features).cast<double>()),
          factor(between(rows, rows, covariance)),
          mean(observations.mean.value_or(asVector(observations.targets).mean())) {
        factor.diagonal() += std::max(covariance.noise, covariance.leastNoise) * noiseFactorsOf(observations);
        const Eigen::LLT<Eigen::Ref<MatrixXd>> cholesky(factor);
        const VectorXd residuals = asVector(observations.targets).array() - mean;
        coefficients = cholesky.solve(residuals);
        if (cholesky.info() != Eigen::Success) coefficients.fill(undefined);
        signalVariance = std::max(coefficients.dot(residuals) / double(rows.cols()), 1e-300);
    }

    /// The inverse of the Cholesky factor.
    [[nodiscard]] MatrixXd whitening() const {
        MatrixXd inverse = MatrixXd::Identity(factor.rows(), factor.cols());
        // The inverse is triangular too, so each block of columns needs only the rows from its diagonal down.
        constexpr Index width = 48;
        for (Index first = 0; first < factor.cols(); first += width) {
            const Index left = factor.cols() - first;
            factor.bottomRightCorner(left, left)
                .triangularView<Eigen::Lower>()
                .solveInPlace(inverse.block(first, first, left, std::min(width, left)));
        }
        return inverse;
    }
};

} // namespace

LikelihoodGradient likelihoodGradient(const Observations& observations, const Covariance& covariance) {
    const Solution solution(observations, covariance);
    const MatrixXd& rows = solution.rows;
    const MatrixXd whitening = solution.whitening();
    // Twice the derivative by each entry of K.
    MatrixXd byEntry = solution.coefficients * solution.coefficients.transpose() / solution.signalVariance;
    byEntry.noalias() -= whitening.transpose().triangularView<Eigen::Upper>() * whitening;
    const MatrixXd byDistance =
        byEntry.cwiseProduct(slopes(covariance.kernel, squaredDistances(rows, rows, covariance)));
    const MatrixXd mixed = rows * byDistance;
    const VectorXd totals = byDistance.rowwise().sum();
    VectorXd byWeight = rows.cwiseAbs2() * totals - mixed.cwiseProduct(rows).rowwise().sum();
    byWeight.array() *= asVector(covariance.weights).array();
    MatrixXd trend = MatrixXd::Zero(rows.cols(), rows.cols());
    addTrend(trend, rows, rows, covariance);
    return {{byWeight.begin(), byWeight.end()},
            byEntry.diagonal().dot(noiseFactorsOf(observations)) * covariance.noise / 2,
            byEntry.cwiseProduct(trend).sum() / 2,
            -double(rows.cols()) * std::log(solution.signalVariance) / 2 -
                solution.factor.diagonal().array().log().sum()};
}

Numbers dualCoefficients(const Observations& observations, const Covariance& covariance) {
    const Solution solution(observations, covariance);
    return {solution.coefficients.begin(), solution.coefficients.end()};
}

double posteriorMeanAt(std::span<const float> point, Kernel kernel, std::span<const float> byFeature,
                       NumberSpan coefficients, double mean) {
    const Eigen::Map<const MatrixXf> rows(byFeature.data(), std::ssize(coefficients), std::ssize(point));
    Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(rows.rows());
    for (Index feature = 0; feature < rows.cols(); ++feature)
        squares += (rows.col(feature).array() - point[feature]).square();
    const auto near = correlations<VectorXd>(kernel, squares);
    return std::inner_product(coefficients.begin(), coefficients.end(), near.data(), mean);
}

/// Single precision is enough to predict with, and twice as fast.
struct GaussianProcess::State {
    Covariance covariance;
    MatrixXf rows;
    MatrixXf whitening;
    VectorXd coefficients;
    double mean = 0;
    double signalVariance = 0;
    MatrixXd exactWhitening;

    [[nodiscard]] double meanAt(const MatrixXf& covariances, Index column) const {
        return mean + covariances.col(column).cast<double>().dot(coefficients);
    }
};

GaussianProcess::GaussianProcess(const Matrix& features, NumberSpan targets, const Covariance& covariance) {
    const Solution solution({features, targets}, covariance);
    const MatrixXd whitening = solution.whitening();
    m_state = std::make_shared<State>(State{covariance, centred(features), whitening.cast<float>(),
                                            solution.coefficients, solution.mean, solution.signalVariance, whitening});
}

Beliefs GaussianProcess::beliefs(const Matrix& features) const {
    const Covariance& covariance = m_state->covariance;
    const MatrixXd asked = centred(features).cast<double>();
    const MatrixXd covariances = between<MatrixXd>(m_state->rows.cast<double>(), asked, covariance);
    const MatrixXd whitened = m_state->exactWhitening.triangularView<Eigen::Lower>() * covariances;
    VectorXd trends = VectorXd::Zero(asked.rows());
    std::ranges::copy(covariance.trends, trends.data());
    Beliefs result;
    for (Index row = 0; row < asked.cols(); ++row) {
        const double own = 1 + covariance.constant + asked.col(row).cwiseAbs2().dot(trends);
        result.means.push_back(m_state->mean + covariances.col(row).dot(m_state->coefficients));
        result.deviations.push_back(
            std::sqrt(std::max(own - whitened.col(row).squaredNorm(), 1e-14) * m_state->signalVariance));
    }
    return result;
}

Numbers GaussianProcess::means(const Matrix& features, const Control& control) const {
    Numbers means;
    for (Index first = 0; first < Index(features.rows); first += rowsPerBlock) {
        control.check();
        const Index count = std::min(rowsPerBlock, Index(features.rows) - first);
        const MatrixXf covariances = between(m_state->rows, centred(features, first, count), m_state->covariance);
        for (Index column = 0; column < count; ++column) means.push_back(m_state->meanAt(covariances, column));
    }
    return means;
}

double GaussianProcess::noise() const {
    return std::sqrt(m_state->covariance.noise * m_state->signalVariance);
}

struct Posterior::State {
    std::shared_ptr<const GaussianProcess::State> process;
    MatrixXf rows;
    MatrixXf whitened;             ///< Each row's covariances with the training rows, whitened.
    std::vector<VectorXf> assumed; ///< The same, for each assumed measurement.
    Numbers means;
    VectorXf variances; ///< In units of the signal's.
};

Posterior::Posterior(const GaussianProcess& process, const Matrix& features)
    : m_state(std::make_unique<State>(State{.process = process.m_state, .rows = centred(features)})) {
    const GaussianProcess::State& model = *process.m_state;
    State& state = *m_state;
    state.whitened.resize(model.rows.cols(), state.rows.cols());
    for (Index first = 0; first < state.rows.cols(); first += rowsPerBlock) {
        const Index count = std::min(rowsPerBlock, state.rows.cols() - first);
        const MatrixXf covariances =
            between<MatrixXf>(model.rows, state.rows.middleCols(first, count), model.covariance);
        for (Index column = 0; column < count; ++column) state.means.push_back(model.meanAt(covariances, column));
        state.whitened.middleCols(first, count).noalias() =
            model.whitening.triangularView<Eigen::Lower>() * covariances;
    }
    VectorXf trends = VectorXf::Zero(state.rows.rows());
    std::ranges::copy(model.covariance.trends, trends.data());
    const auto own = float(1 + model.covariance.constant);
    state.variances.resize(state.rows.cols());
    for (Index row = 0; row < state.rows.cols(); ++row)
        state.variances[row] =
            own + state.rows.col(row).cwiseAbs2().dot(trends) - state.whitened.col(row).squaredNorm();
}

Posterior::~Posterior() = default;

double Posterior::mean(std::size_t row) const {
    return m_state->means[row];
}

double Posterior::deviation(std::size_t row) const {
    return std::sqrt(std::max(m_state->variances[Index(row)], 1e-8F) * m_state->process->signalVariance);
}

void Posterior::assumeMeasured(std::size_t row) {
    State& state = *m_state;
    const Covariance& covariance = state.process->covariance;
    const auto at = Index(row);
    VectorXf shared = between<MatrixXf>(state.rows, state.rows.col(at), covariance);
    shared.noalias() -= state.whitened.transpose() * state.whitened.col(at);
    for (const VectorXf& earlier : state.assumed) shared -= earlier * earlier[at];
    shared /= std::sqrt(std::max(state.variances[at], 0.0F) + float(std::max(covariance.noise, covariance.leastNoise)));
    state.variances -= shared.cwiseAbs2();
    state.assumed.push_back(std::move(shared));
}

double expectedImprovement(double mean, double deviation, double best) {
    if (deviation <= 0) return std::max(0.0, mean - best);
    const double z = (mean - best) / deviation;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + density);
}

double logExpectedImprovement(double mean, double deviation, double best) {
    const double z = (mean - best) / deviation;
    if (z > -20) return std::log(expectedImprovement(z, 1, 0) * deviation);
    return std::log(deviation * std::numbers::inv_sqrtpi / std::numbers::sqrt2 / (z * z + 3)) - z * z / 2;
}

} // namespace core
