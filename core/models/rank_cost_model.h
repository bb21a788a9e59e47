#pragma once

#include "core/models/trees/boosting.h"

#include <filesystem>

namespace core {

enum class RankRecipe {
    Akg,     ///< Pairwise ranking at depth 6.
    AutoTvm, ///< Squared error at depth 3.
};

inline constexpr std::size_t autotvmPlanSize = 64;
inline constexpr std::size_t rankRoundLimit = 8000;

/// Stops on the training rows' a-recall@`planSize`, averaged over the groups. `targets` must outlive the recipe.
[[nodiscard]] Recipe rankRecipe(RankRecipe which, const Targets& targets, std::size_t planSize);

/// Maps a configuration's index to its features. The configurations need not be listed.
struct FeatureSpace {
    std::size_t size = 0;
    std::size_t width = 0;
    std::function<void(std::size_t index, std::span<float> features)> describe;

    /// A configuration for each row of a dense matrix.
    [[nodiscard]] static FeatureSpace of(Matrix matrix);
};

/// The cost model of AKG's and AutoTVM's tuners: it learns which configurations of a space are better. Only the order
/// of its scores has meaning. Higher is better, for labels and scores. Misuse throws std::invalid_argument.
class RankCostModel {
public:
    struct Options {
        RankRecipe recipe = RankRecipe::Akg;
        std::uint64_t seed = 0;
        /// Gets a line every 25 rounds, and one at the end.
        std::function<void(const std::string& line)> log;
        /// If set, a CSV file that gets every round's a-recall after each fit.
        std::filesystem::path roundLog;
    };

    struct Report {
        std::size_t roundsRun = 0;
        std::size_t roundsKept = 0;
        std::size_t failed = 0; ///< Labels of at most a millionth of the largest. They stay in the data.
        Numbers recalls;        ///< Per round.
    };

    RankCostModel(FeatureSpace space, Options options) : m_space(std::move(space)), m_options(std::move(options)) {}

    /// Trains from scratch. Labels are speeds, 0 for a failure.
    Report fit(IndexSpan indices, NumberSpan labels, std::size_t planSize, const Control& control = {});
    /// Raw margins equal the scores, since neither loss transforms them.
    [[nodiscard]] Numbers predict(IndexSpan indices, bool rawMargins = false) const;
    /// Keeps the trees, so the new space must have the same features.
    void replaceSpace(FeatureSpace space);

private:
    [[nodiscard]] Matrix featuresOf(IndexSpan indices) const;

    FeatureSpace m_space;
    Options m_options;
    std::optional<Booster> m_booster;
};

/// Writes the score that early stopping saw after each round, as CSV.
void writeRoundLog(const std::filesystem::path& path, NumberSpan scores);

} // namespace core
