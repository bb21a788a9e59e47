#pragma once

#include "core/data/matrix.h"

namespace core {

/// One direction in which the distance between two trials is measured.
struct KernelAxis {
    enum class Form {
        Linear,
        Logarithm, ///< Of the value plus `shift`.
        Category,  ///< 1 where the value is `shift`, else 0.
    };

    std::size_t column = 0;
    Form form = Form::Linear;
    double shift = 0;
    double fill = 0; ///< Stands for a value that is missing, or has no logarithm.
    double centre = 0;
    double scale = 1;

    /// Finite, and small enough to be squared as a float32.
    [[nodiscard]] float place(float value) const;
};

/// Axes on which these rows have mean 0 and deviation 1. Constant and repeated columns get none. Where there would be
/// too many, those are kept that correlate most with `targets`, which has one value for each of `rows`.
[[nodiscard]] std::vector<KernelAxis> chooseAxes(const Matrix& features, IndexSpan rows, NumberSpan targets);

} // namespace core
