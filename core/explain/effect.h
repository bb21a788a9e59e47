#pragma once

#include "core/explain/held_out.h"

namespace core {

/// Partial dependence: what the fold models say of the rows that they held out, when one or two features are given
/// other values and all else stays.
struct Effect {
    /// The values that one feature is given, which all occur in the data.
    struct Sweep {
        FeatureId feature;
        /// Ascending numbers, all of them or else spread by their quantiles; or the most frequent categories.
        Numbers values;
    };

    std::vector<Sweep> sweeps;
    std::string output; ///< These two as in HeldOut.
    std::string description;
    Indices rows; ///< Of the table.
    /// Per row: its output at each value or, with two features, at each of the first's for each of the second's.
    std::vector<Numbers> curves;
    Numbers means; ///< Of the curves. Empty if there is no model to ask, or a feature has no value in these rows.
};

/// Of one feature on up to 1,000 rows, or of two on up to 300.
[[nodiscard]] Effect partialDependence(const Run& run, const std::vector<FeatureId>& features, const Focus& focus = {},
                                       const Control& control = {});

/// The run's feature of that name. Throws InputError.
[[nodiscard]] FeatureId featureNamed(const Dataset& data, std::string_view name);

} // namespace core
