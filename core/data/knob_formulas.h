#pragma once

#include "core/data/matrix.h"

/// The quantities that hardware cares about, as formulas over the columns that hold a trial's knobs.
namespace core {

/// A loop that is cut into tiles.
struct SplitColumns {
    std::string name;
    Indices columns; ///< Of its factors, outermost first.
};

struct KnobFormula {
    enum class Form {
        Plain,
        PowerOfTwo, ///< The largest that divides it: alignment, and the widest vector that fits.
        OddPart,    ///< What is left without that power.
        WarpFill,   ///< The share of lanes in use when it is rounded up to whole warps of 32.
    };

    std::string name;
    std::vector<Indices> terms; ///< A sum of products of columns.
    Indices divisor;            ///< A product of columns.
    Form form = Form::Plain;

    /// Finite, or else missing: when a factor is missing or not positive, or the result is beyond float32.
    [[nodiscard]] float evaluate(const Matrix& knobs, std::size_t row) const;
};

/// For trials with exactly these splits, each of two levels or more. No name of a knob is interpreted: every TVM
/// template and sketch cuts its spatial loops into the most levels, and its reductions into the next most.
[[nodiscard]] std::vector<KnobFormula> splitFormulas(const std::vector<SplitColumns>& splits);

/// For plain knobs that look like sizes. `names` has one for each column of the matrix.
[[nodiscard]] std::vector<KnobFormula> sizeFormulas(IndexSpan columns, const Strings& names);

} // namespace core
