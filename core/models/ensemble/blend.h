#pragma once

#include "core/metrics/predictions.h"

namespace core::ensemble {

/// What some samples really are.
struct Truth {
    Numbers labels;
    Numbers weights; ///< With a mean of 1; empty if all weigh the same.
    bool areClasses = false;
};

/// How the predictions of several members become one.
struct Blend {
    Numbers weights;        ///< Per member. They add up to 1.
    double temperature = 1; ///< Of classes.

    /// Chooses both on predictions for samples that the members were not fitted on.
    [[nodiscard]] static Blend fit(std::span<const Predictions> members, const Truth& truth);
    /// A member that weighs 0 may have no predictions.
    [[nodiscard]] Predictions apply(std::span<const Predictions> members, bool areClasses) const;
};

} // namespace core::ensemble
