#pragma once

#include "core/base/control.h"
#include "core/models/early_stopping.h"
#include "core/models/trees/booster.h"

namespace core {

/// From here on, the histograms of a tree take more memory than the data.
inline constexpr std::size_t wideColumns = 500;

/// How to grow one booster.
struct Recipe {
    Parameters parameters; ///< XGBoost's.
    std::size_t rounds = 100;
    /// If set, takes each round in place of the objective that the parameters name.
    std::function<void(Trainer&)> step;
    /// If set, scores each round, higher being better. Training stops after `patience` rounds without a gain, and the
    /// rounds after the best are dropped.
    std::function<double(const Trainer&)> judge;
    std::size_t patience = 20;
    /// If set, is called after each round. The score is the judge's.
    std::function<void(std::size_t roundsDone, const Booster&, double score)> afterRound;
    bool debug = false;            ///< Whether to check all that goes into XGBoost, and each round's margins.
    Binning binning;               ///< Its Control is that of boost.
    std::optional<Matrix> watched; ///< Rows for the judge; see Trainer::watch.
};

struct Boosted {
    Booster booster;
    std::size_t roundsRun = 0;
    Numbers scores; ///< The judge's, per round.
};

/// Checks for a stop after every round. The result does not depend on `control.threads`.
[[nodiscard]] Boosted boost(const Matrix& matrix, const Targets& targets, const Recipe& recipe, const Control& control);

/// The parameters of XGBoost's trees that users may set, with XGBoost's defaults except for those in `defaults`.
[[nodiscard]] std::vector<ParameterRule> treeRules(const Parameters& defaults = {});
/// `recipe` with those of `users` that treeRules has laid over it, spelt as XGBoost needs them, and the seed.
[[nodiscard]] Parameters treeParameters(Parameters recipe, const Parameters& users, std::uint64_t seed);
/// `rank:pairwise` as XGBoost 1.x has it, in any version.
[[nodiscard]] Parameters pairwiseObjective();

} // namespace core
