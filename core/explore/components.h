#pragma once

#include "core/explore/exploration.h"

namespace core {

/// The first two principal components of the features. Numbers are standardised, and a missing one counts as the mean.
/// Each of a text's eight most frequent categories is an indicator, weighted as in the factor analysis of mixed data.
struct PrincipalComponents {
    struct Component {
        double share = 0; ///< Of the variance.
        Numbers loadings; ///< Per term. The largest is positive.
        Numbers scores;   ///< Per row of the exploration.
    };

    Strings terms;            ///< "age", or "colour = red". Empty, like all else, if fewer than two vary.
    std::size_t features = 0; ///< How many gave terms: at most 100, by their association with the target.
    std::array<Component, 2> components;
};

[[nodiscard]] PrincipalComponents principalComponents(const Exploration& explored, const Control& control = {});

} // namespace core
