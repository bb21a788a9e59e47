#pragma once

#include "core/base/control.h"
#include "core/base/json.h"
#include "core/models/cost/axes.h"

#include <optional>

namespace core {

/// Predicts from the training trials nearby: the mean of a Gaussian process with a Matérn 3/2 kernel, whose length
/// scale along each feature is learnt. It follows smooth trends across many features, which trees cut into steps.
class CostKernel {
public:
    /// `targets` and `weights`, which are positive, have one value for each of `rows`. Time is cubic in the rows.
    /// Gives nothing where the rows or their targets are all alike.
    [[nodiscard]] static std::optional<CostKernel> fit(const Matrix& features, IndexSpan rows, NumberSpan targets,
                                                       NumberSpan weights, std::uint64_t seed, const Control& control);

    /// It depends on that row alone.
    [[nodiscard]] double predict(const Matrix& features, std::size_t row) const;

    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives for a matrix of that width.
    [[nodiscard]] static CostKernel fromJson(const JsonValue& json, std::size_t width);

private:
    /// Derives m_places from the axes and the values.
    void placeTrials();

    std::vector<KernelAxis> m_axes;
    std::vector<std::vector<float>> m_values; ///< Per axis: its column in the training trials.
    std::vector<float> m_places;              ///< The same on the axes, one axis after another.
    Numbers m_coefficients;                   ///< Per training trial.
    double m_mean = 0;
};

} // namespace core
