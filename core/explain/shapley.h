#pragma once

#include "core/explain/held_out.h"

/// Shapley values from sampled orders of the features, for any model.
namespace core {

/// Features that change together: each with where it is in the table that the walks start from.
using Player = std::vector<std::pair<FeatureId, FeatureId>>;

/// From one row to another, a player at a time.
struct Walk {
    std::size_t sample = 0;
    std::size_t row = 0;   ///< One of the sample's, where it ends.
    std::size_t start = 0; ///< The row whose values all players have at first.
    Indices order;         ///< Of the players.
};

/// Per walk: the step in the output that each player made, and last the output at the start.
[[nodiscard]] std::vector<Numbers> takeWalks(const Dataset& data, const Model& model, const Table& starts,
                                             const std::vector<Walk>& walks, const std::vector<Player>& players,
                                             const std::function<double(const Predictions&, std::size_t)>& outputOf,
                                             const Control& control);

/// How far each feature moved the output of many held-out rows from that of the average one.
struct RowContributions {
    std::string output; ///< These two as in HeldOut.
    std::string description;
    Indices rows; ///< Of the table. Empty if there is no model to ask, or if samples are blocks.
    std::vector<FeatureId> features;
    /// Per feature and then, if the run has others, for all of those together: one amount per row. Their mean is 0.
    std::vector<Numbers> amounts;
    Numbers bases; ///< Per row: what its amounts add to, to give its output.
};

/// Of up to 1,000 rows.
[[nodiscard]] RowContributions rowContributions(const Run& run, const std::vector<FeatureId>& features,
                                                const Focus& focus = {}, const Control& control = {});

} // namespace core
