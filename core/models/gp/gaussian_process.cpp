#include "core/models/gp/gaussian_process.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace core {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;
using Eigen::VectorXf;

/// Keeps the matrix well conditioned where rows coincide.
constexpr double leastNoise = 1e-4;
constexpr int fittingSteps = 10;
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

/// The rational quadratic term between the columns of `a` and those of `b`.
template <class Dense> Dense similarity(const Dense& a, const Dense& b, const Covariance& covariance) {
    using Scalar = typename Dense::Scalar;
    const Eigen::VectorX<Scalar> weights = asVector(covariance.weights).cast<Scalar>();
    const Dense weighted = Scalar(-2) * weights.asDiagonal() * a;
    Dense distances = weighted.transpose() * b;
    const Eigen::VectorX<Scalar> norms = a.cwiseAbs2().transpose() * weights;
    for (Index column = 0; column < b.cols(); ++column) {
        const Scalar norm = b.col(column).cwiseAbs2().dot(weights);
        distances.col(column) = ((distances.col(column) + norms).array() + (norm + 1)).inverse();
    }
    return distances;
}

/// Adds the linear term between the columns of `a` and those of `b`.
template <class Dense> void addTrend(Dense& sum, const Dense& a, const Dense& b, const Covariance& covariance) {
    for (Index feature = 0; feature < a.rows(); ++feature) {
        const auto trend = typename Dense::Scalar(covariance.trends[feature]);
        if (trend == 0) continue;
        const Eigen::VectorX<typename Dense::Scalar> scaled = trend * a.row(feature).transpose();
        sum.noalias() += scaled * b.row(feature);
    }
}

MatrixXf between(const MatrixXf& a, const MatrixXf& b, const Covariance& covariance) {
    MatrixXf result = similarity(a, b, covariance);
    result.array() += 1;
    addTrend(result, a, b, covariance);
    return result;
}

/// The training rows' covariance matrix K, taken apart.
struct Solution {
    MatrixXd similarities;
    MatrixXd trend;
    MatrixXd whitening;    ///< The inverse of K's lower Cholesky factor.
    VectorXd coefficients; ///< K⁻¹ (targets - mean).
    double mean = 0;
    double signalVariance = 0; ///< Its most likely value.

    Solution(const MatrixXd& rows, NumberSpan targets, const Covariance& covariance)
        : similarities(similarity(rows, rows, covariance)),
          trend(MatrixXd::Zero(rows.cols(), rows.cols())),
          whitening(MatrixXd::Identity(rows.cols(), rows.cols())),
          mean(asVector(targets).mean()) {
        addTrend(trend, rows, rows, covariance);
        MatrixXd whole = (similarities + trend).array() + 1;
        whole.diagonal().array() += std::max(covariance.noise, leastNoise);
        const Eigen::LLT<Eigen::Ref<MatrixXd>> factor(whole);
        // The inverse is triangular too, so each block of columns needs only the rows from its diagonal down.
        constexpr Index width = 48;
        for (Index first = 0; first < whole.cols(); first += width) {
            const Index left = whole.cols() - first;
            whole.bottomRightCorner(left, left)
                .triangularView<Eigen::Lower>()
                .solveInPlace(whitening.block(first, first, left, std::min(width, left)));
        }
        const VectorXd whitened = whitening * (asVector(targets).array() - mean).matrix();
        coefficients = whitening.transpose() * whitened;
        signalVariance = std::max(whitened.squaredNorm() / double(rows.cols()), 1e-300);
    }
};

/// The logarithms of the factors on an expected covariance: one per weight, then these.
enum Shared : Index { AllWeights, Noise, AllTrends, SharedCount };

Covariance scaled(Covariance covariance, const VectorXd& logs) {
    const auto shared = logs.tail(SharedCount);
    for (Index feature = 0; feature + SharedCount < logs.size(); ++feature) {
        covariance.weights[feature] *= std::exp(logs[feature] + shared[AllWeights]);
        covariance.trends[feature] *= std::exp(shared[AllTrends]);
    }
    covariance.noise *= std::exp(shared[Noise]);
    return covariance;
}

/// Of the log marginal likelihood, by the logarithms that `scaled` takes.
VectorXd likelihoodGradient(const MatrixXd& rows, NumberSpan targets, const Covariance& covariance) {
    const Solution solution(rows, targets, covariance);
    // Twice the derivative by each entry of K.
    MatrixXd byEntry = solution.coefficients * solution.coefficients.transpose() / solution.signalVariance;
    byEntry.noalias() -= solution.whitening.transpose().triangularView<Eigen::Upper>() * solution.whitening;
    const MatrixXd byDistance = -byEntry.cwiseProduct(solution.similarities.cwiseAbs2());
    const MatrixXd mixed = rows * byDistance;
    const VectorXd totals = byDistance.rowwise().sum();
    const VectorXd byWeight = rows.cwiseAbs2() * totals - mixed.cwiseProduct(rows).rowwise().sum();

    VectorXd gradient(rows.rows() + SharedCount);
    gradient.head(rows.rows()) = byWeight.cwiseProduct(asVector(covariance.weights));
    auto shared = gradient.tail(SharedCount);
    shared[AllWeights] = gradient.head(rows.rows()).sum();
    shared[Noise] = byEntry.trace() * covariance.noise / 2;
    shared[AllTrends] = byEntry.cwiseProduct(solution.trend).sum() / 2;
    return gradient;
}

} // namespace

Covariance fitCovariance(const Matrix& features, NumberSpan targets, const Covariance& expected,
                         const Control& control) {
    const MatrixXd rows = centred(features).cast<double>();
    const Index count = rows.rows() + SharedCount;
    VectorXd logs = VectorXd::Zero(count);
    VectorXd steps = VectorXd::Constant(count, 0.5);
    VectorXd previous = VectorXd::Zero(count);
    VectorXd priorVariances = VectorXd::Ones(count);
    priorVariances.tail(SharedCount)[AllTrends] = 4;
    // Resilient propagation takes only the gradient's signs, so it needs no line search.
    for (int step = 0; step < fittingSteps; ++step) {
        control.check();
        const VectorXd gradient =
            likelihoodGradient(rows, targets, scaled(expected, logs)) - logs.cwiseQuotient(priorVariances);
        for (Index index = 0; index < count; ++index) {
            if (gradient[index] == 0) continue;
            if (previous[index] != 0) steps[index] *= gradient[index] * previous[index] > 0 ? 1.2 : 0.5;
            logs[index] += std::copysign(steps[index], gradient[index]);
        }
        previous = gradient;
    }
    return scaled(expected, logs);
}

/// Single precision is enough to predict with, and twice as fast.
struct GaussianProcess::State {
    Covariance covariance;
    MatrixXf rows;
    MatrixXf whitening;
    VectorXd coefficients;
    double mean = 0;
    double signalVariance = 0;

    [[nodiscard]] double meanAt(const MatrixXf& covariances, Index column) const {
        return mean + covariances.col(column).cast<double>().dot(coefficients);
    }
};

GaussianProcess::GaussianProcess(const Matrix& features, NumberSpan targets, const Covariance& covariance) {
    const MatrixXf rows = centred(features);
    const Solution solution(rows.cast<double>(), targets, covariance);
    m_state = std::make_shared<State>(State{covariance, rows, solution.whitening.cast<float>(), solution.coefficients,
                                            solution.mean, solution.signalVariance});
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
        const MatrixXf covariances = between(model.rows, state.rows.middleCols(first, count), model.covariance);
        for (Index column = 0; column < count; ++column) state.means.push_back(model.meanAt(covariances, column));
        state.whitened.middleCols(first, count).noalias() =
            model.whitening.triangularView<Eigen::Lower>() * covariances;
    }
    const VectorXf trends = asVector(model.covariance.trends).cast<float>();
    state.variances.resize(state.rows.cols());
    for (Index row = 0; row < state.rows.cols(); ++row)
        state.variances[row] = 2 + state.rows.col(row).cwiseAbs2().dot(trends) - state.whitened.col(row).squaredNorm();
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
    VectorXf shared = between(state.rows, state.rows.col(at), covariance);
    shared.noalias() -= state.whitened.transpose() * state.whitened.col(at);
    for (const VectorXf& earlier : state.assumed) shared -= earlier * earlier[at];
    shared /= std::sqrt(std::max(state.variances[at], 0.0F) + float(std::max(covariance.noise, leastNoise)));
    state.variances -= shared.cwiseAbs2();
    state.assumed.push_back(std::move(shared));
}

double expectedImprovement(double mean, double deviation, double best) {
    if (deviation <= 0) return std::max(0.0, mean - best);
    const double z = (mean - best) / deviation;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + density);
}

} // namespace core
