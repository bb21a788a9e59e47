#pragma once

#include "core/base/control.h"
#include "core/models/inputs.h"

#include <memory>

namespace core::linear {

/// The inputs of some rows, dense or sparse as suits them.
class Design {
public:
    Design(const Inputs& inputs, const Matrix& features);
    ~Design();

    /// Per input, its standard deviation over the rows.
    [[nodiscard]] Numbers spreads() const;

private:
    friend class Solver;
    struct Data;
    std::unique_ptr<Data> m_data;
};

/// Minimises  Σ weight × loss  +  ½ penalty Σ factor × coefficient²,  by Newton's method with conjugate gradients. The
/// loss is half the squared error or the log loss, and the intercept has no penalty.
class Solver {
public:
    struct Problem {
        const Design& design;
        NumberSpan labels;
        NumberSpan weights;        ///< Per row; 0 keeps a row out of the fit.
        std::size_t classes = 0;   ///< 0 for values.
        NumberSpan penaltyFactors; ///< Per input.
    };

    explicit Solver(const Problem& problem);
    Solver(Solver&& other) noexcept;
    ~Solver();

    /// Starts from the last solution, and ends when a step would lower the mean loss by less than `tolerance`.
    void solve(double penalty, double tolerance, const Control& control);
    /// The sum of the rows' losses with other weights, such as those of rows that were kept out.
    [[nodiscard]] double loss(NumberSpan weights) const;
    /// For each input, and then the intercept, a number for each output. Two classes have one output.
    [[nodiscard]] Numbers coefficients() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace core::linear
