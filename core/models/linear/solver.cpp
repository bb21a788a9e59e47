#include "core/models/linear/solver.h"

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <utility>

namespace core::linear {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int mostNewtonSteps = 100;
constexpr int mostGradientSteps = 250;
constexpr int mostHalvings = 30;

Eigen::Map<const ArrayXd> arrayOf(NumberSpan values) {
    return {values.data(), std::ssize(values)};
}

double dot(const ArrayXXd& a, const ArrayXXd& b) {
    return (a * b).sum();
}

} // namespace

/// The inputs are used less their means, which speeds up the solver, but are stored as they are, to stay sparse.
struct Design::Data {
    Index rows = 0;
    bool isDense = false;
    MatrixXd dense;
    Eigen::SparseMatrix<double, Eigen::RowMajor, Index> sparse;
    VectorXd means;
    ArrayXd variances;

    [[nodiscard]] Index inputs() const { return means.size(); }

    /// The last row of `coefficients` is the intercept.
    [[nodiscard]] ArrayXXd times(const ArrayXXd& coefficients) const {
        ArrayXXd result(rows, coefficients.cols());
        VectorXd product;
        for (Index output = 0; output < result.cols(); ++output) {
            const VectorXd slopes = coefficients.col(output).head(inputs());
            if (isDense)
                product.noalias() = dense * slopes;
            else
                product.noalias() = sparse * slopes;
            result.col(output) = product.array() + (coefficients(inputs(), output) - means.dot(slopes));
        }
        return result;
    }

    [[nodiscard]] ArrayXXd transposedTimes(const ArrayXXd& perRow) const {
        ArrayXXd result(inputs() + 1, perRow.cols());
        VectorXd product;
        for (Index output = 0; output < result.cols(); ++output) {
            const VectorXd own = perRow.col(output);
            if (isDense)
                product.noalias() = dense.transpose() * own;
            else
                product.noalias() = sparse.transpose() * own;
            result(inputs(), output) = own.sum();
            result.col(output).head(inputs()) = product - result(inputs(), output) * means;
        }
        return result;
    }
};

Design::Design(const Inputs& inputs, const Matrix& features) : m_data(std::make_unique<Data>()) {
    Data& data = *m_data;
    const auto width = Index(inputs.size());
    data.rows = Index(features.rows);
    data.means.setZero(width);
    data.variances.setZero(width);
    Index entries = 0;
    for (std::size_t row = 0; row < features.rows; ++row)
        inputs.forEach(features, row, [&](std::size_t input, double value) {
            ++entries;
            data.means[Index(input)] += value;
            data.variances[Index(input)] += value * value;
        });
    data.means /= double(data.rows);
    data.variances = (data.variances / double(data.rows) - data.means.array().square()).max(0);

    data.isDense = 4 * entries >= data.rows * width;
    if (data.isDense) {
        data.dense.setZero(data.rows, width);
        for (Index row = 0; row < data.rows; ++row)
            inputs.forEach(features, row,
                           [&](std::size_t input, double value) { data.dense(row, Index(input)) = value; });
        return;
    }
    data.sparse.resize(data.rows, width);
    data.sparse.reserve(entries);
    for (Index row = 0; row < data.rows; ++row) {
        data.sparse.startVec(row);
        inputs.forEach(features, row,
                       [&](std::size_t input, double value) { data.sparse.insertBack(row, Index(input)) = value; });
    }
    data.sparse.finalize();
}

Design::~Design() = default;

Numbers Design::spreads() const {
    const ArrayXd roots = m_data->variances.sqrt();
    return {roots.begin(), roots.end()};
}

class Solver::State {
public:
    State(const Design::Data& design, const Problem& problem)
        : m_design(design),
          m_classes(Index(problem.classes)),
          m_weights(arrayOf(problem.weights)),
          m_targets(ArrayXXd::Zero(design.rows, m_classes > 2 ? m_classes : 1)),
          m_factors(ArrayXd::Zero(design.inputs() + 1)),
          m_coefficients(ArrayXXd::Zero(design.inputs() + 1, m_targets.cols())),
          m_margins(ArrayXXd::Zero(design.rows, m_targets.cols())) {
        m_factors.head(design.inputs()) = arrayOf(problem.penaltyFactors);
        if (m_classes <= 2) m_targets = arrayOf(problem.labels);
        for (Index row = 0; m_classes > 2 && row < design.rows; ++row) m_targets(row, Index(problem.labels[row])) = 1;
        m_losses = lossesAt(m_margins, m_fitted);
    }

    void solve(double penalty, double tolerance, const Control& control) {
        m_penalties = penalty * m_factors;
        for (int step = 0; step < mostNewtonSteps; ++step) {
            const ArrayXXd gradient = m_design.transposedTimes((m_fitted - m_targets).colwise() * m_weights) +
                                      m_coefficients.colwise() * m_penalties;
            const ArrayXXd direction = newtonDirection(gradient, control);
            const double expectedGain = -dot(gradient, direction);
            if (!moveAlong(direction, expectedGain) || expectedGain < tolerance * m_weights.sum()) return;
        }
    }

    [[nodiscard]] double loss(NumberSpan weights) const {
        const ArrayXd aligned = arrayOf(weights); // The order of a vectorised sum depends on where its terms lie.
        return (m_losses * aligned).sum();
    }

    [[nodiscard]] Numbers coefficients() const {
        const Index inputs = m_design.inputs();
        MatrixXd byInput = m_coefficients.transpose();
        for (Index output = 0; output < byInput.rows(); ++output)
            byInput(output, inputs) -= m_design.means.dot(VectorXd(m_coefficients.col(output).head(inputs)));
        return {byInput.data(), byInput.data() + byInput.size()};
    }

private:
    /// Per row. `fitted` gets the values or probabilities.
    [[nodiscard]] ArrayXd lossesAt(const ArrayXXd& margins, ArrayXXd& fitted) const {
        if (m_classes == 0) {
            fitted = margins;
            return (margins - m_targets).square().col(0) / 2;
        }
        ArrayXd largest = margins.rowwise().maxCoeff();
        if (m_classes == 2) largest = largest.max(0); // The first class has the margin 0.
        fitted = (margins.colwise() - largest).exp();
        ArrayXd totals = fitted.rowwise().sum();
        if (m_classes == 2) totals += (-largest).exp();
        fitted.colwise() /= totals;
        return largest + totals.log() - (margins * m_targets).rowwise().sum();
    }

    [[nodiscard]] ArrayXXd hessianTimes(const ArrayXXd& direction, const ArrayXXd& curvatures) const {
        ArrayXXd changes = m_design.times(direction);
        if (m_classes > 2) {
            const ArrayXd meanChanges = (m_fitted * changes).rowwise().sum();
            changes = (m_fitted * (changes.colwise() - meanChanges)).colwise() * m_weights;
        } else {
            changes *= curvatures;
        }
        return m_design.transposedTimes(changes) + direction.colwise() * m_penalties;
    }

    /// Solves Hessian × direction = -gradient roughly, by conjugate gradients on an estimate of the Hessian's diagonal.
    [[nodiscard]] ArrayXXd newtonDirection(const ArrayXXd& gradient, const Control& control) const {
        ArrayXXd curvatures = m_weights;
        if (m_classes > 0) curvatures = (m_fitted * (1 - m_fitted)).colwise() * m_weights;
        ArrayXd variances = ArrayXd::Ones(gradient.rows());
        variances.head(m_design.inputs()) = m_design.variances;
        ArrayXXd diagonal(gradient.rows(), gradient.cols());
        for (Index output = 0; output < diagonal.cols(); ++output)
            diagonal.col(output) = variances * curvatures.col(output).sum() + m_penalties + 1e-12;

        ArrayXXd direction = ArrayXXd::Zero(gradient.rows(), gradient.cols());
        ArrayXXd residual = -gradient;
        ArrayXXd search = residual / diagonal;
        double size = dot(residual, search);
        const double enough = 0.003 * size;
        for (int step = 0; step < mostGradientSteps && size > enough; ++step) {
            control.check();
            const ArrayXXd bent = hessianTimes(search, curvatures);
            const double curvature = dot(search, bent);
            if (curvature <= 0) break;
            direction += size / curvature * search;
            residual -= size / curvature * bent;
            const ArrayXXd scaled = residual / diagonal;
            const double before = std::exchange(size, dot(residual, scaled));
            search = scaled + size / before * search;
        }
        return direction;
    }

    [[nodiscard]] double objective(const ArrayXd& losses, const ArrayXXd& coefficients) const {
        return (losses * m_weights).sum() + (coefficients.square().colwise() * m_penalties).sum() / 2;
    }

    /// Halves the step until it gains enough, and returns whether one did.
    bool moveAlong(const ArrayXXd& direction, double expectedGain) {
        const ArrayXXd changes = m_design.times(direction);
        const double before = objective(m_losses, m_coefficients);
        ArrayXXd fitted;
        for (int halvings = 0; halvings < mostHalvings; ++halvings) {
            const double length = std::ldexp(1.0, -halvings);
            const ArrayXXd margins = m_margins + length * changes;
            const ArrayXXd moved = m_coefficients + length * direction;
            const ArrayXd losses = lossesAt(margins, fitted);
            if (objective(losses, moved) <= before - 1e-4 * length * expectedGain) {
                m_coefficients = moved;
                m_margins = margins;
                m_fitted = fitted;
                m_losses = losses;
                return true;
            }
        }
        return false;
    }

    const Design::Data& m_design;
    Index m_classes;
    ArrayXd m_weights;
    ArrayXXd m_targets; ///< The value, or 1 for the row's class.
    ArrayXd m_factors;
    ArrayXd m_penalties;
    ArrayXXd m_coefficients;
    ArrayXXd m_margins;
    ArrayXXd m_fitted;
    ArrayXd m_losses;
};

Solver::Solver(const Problem& problem) : m_state(std::make_unique<State>(*problem.design.m_data, problem)) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::solve(double penalty, double tolerance, const Control& control) {
    m_state->solve(penalty, tolerance, control);
}

double Solver::loss(NumberSpan weights) const {
    return m_state->loss(weights);
}

Numbers Solver::coefficients() const {
    return m_state->coefficients();
}

} // namespace core::linear
