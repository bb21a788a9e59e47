#pragma once

#include "core/data/folds.h"
#include "core/validation/experiment.h"

namespace core {

/// Which samples each fold tests, and which it trains on.
struct Splits {
    static constexpr std::uint32_t neverTested = UINT32_MAX;

    std::optional<Split> split;                     ///< Unset if a column or a test file gave the folds.
    std::size_t folds = 0;                          ///< In each repeat.
    std::vector<std::vector<std::uint32_t>> foldOf; ///< Per repeat and sample: the fold that tests it.
    /// Each fold's training samples, at repeat × folds + fold. Empty if every fold trains on all that it does not test,
    /// which spares leave-one-out a list for each row.
    std::vector<Indices> training;

    [[nodiscard]] std::size_t repeats() const { return foldOf.size(); }
    /// Ascending.
    [[nodiscard]] Indices heldOut(std::size_t repeat, std::size_t fold) const;
    [[nodiscard]] Fold foldAt(std::size_t repeat, std::size_t fold) const;
};

/// The split that the roles call for.
[[nodiscard]] Split usualSplit(const Roles& roles);

/// Depends on the experiment's split, folds, gap, repeats and seed only. A test file's samples are the one fold, or
/// else are left out if there is a split. Adds to `warnings`, and throws InputError where the data cannot be split so.
[[nodiscard]] Splits makeSplits(const Dataset& data, const Experiment& experiment, Strings& warnings);
/// The same for some samples, which are ascending and at least one. No fold tests the others, or trains on them.
[[nodiscard]] Splits makeSplits(const Dataset& data, IndexSpan samples, const Experiment& experiment,
                                Strings& warnings);

/// Those of 0 to count - 1 that are not among the ascending `samples`.
[[nodiscard]] Indices complementOf(IndexSpan samples, std::size_t count);

/// Where there are several tasks, one with fewer held-out samples than this in a fold is not scored there.
inline constexpr std::size_t smallestScoredGroup = 8;

} // namespace core
