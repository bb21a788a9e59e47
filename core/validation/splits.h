#pragma once

#include "core/data/dataset.h"
#include "core/validation/experiment.h"

namespace core {

/// Which samples each fold holds out. A fold trains on all the others.
struct Splits {
    static constexpr std::uint32_t neverTested = UINT32_MAX;

    std::optional<Split> split;                     ///< Unset if a column gave the folds.
    std::size_t folds = 0;                          ///< In each repeat.
    std::vector<std::vector<std::uint32_t>> foldOf; ///< Per repeat and sample.

    [[nodiscard]] std::size_t repeats() const { return foldOf.size(); }
    /// Ascending.
    [[nodiscard]] Indices heldOut(std::size_t repeat, std::size_t fold) const;
};

/// Depends on the experiment's split, folds, repeats and seed only. Adds to `warnings`, and throws InputError where
/// the data cannot be split so.
[[nodiscard]] Splits makeSplits(const Dataset& data, const Experiment& experiment, Strings& warnings);

/// Those of 0 to count - 1 that are not among the ascending `samples`.
[[nodiscard]] Indices complementOf(IndexSpan samples, std::size_t count);

/// Where there are several tasks, one with fewer held-out samples than this in a fold is not scored there.
inline constexpr std::size_t smallestScoredGroup = 8;

} // namespace core
