#pragma once

#include "core/base/control.h"
#include "core/data/knob_formulas.h"
#include "core/data/trial_log.h"

namespace core {

/// Features derived from a matrix of knobs. Each row is treated by itself, and no label is looked at.
struct DerivedKnobs {
    static constexpr std::size_t mostSplits = 64;
    static constexpr std::size_t mostLevels = 16;
    static constexpr std::size_t mostSizes = 12;

    /// A row has as many levels of a split as it has leading columns with a value, which can differ between tasks.
    std::vector<SplitColumns> splits;
    Indices sizes; ///< The columns whose plain knobs look like sizes. Only where there are no splits.
    Strings names; ///< The formulas in use: those that varied in training and repeated no other feature.

    /// `knobs` holds the training rows, with their remainders filled in, and `columnNames` names its columns.
    [[nodiscard]] static DerivedKnobs fit(const Matrix& knobs, const Strings& columnNames,
                                          std::vector<SplitColumns> splits, const Control& control = {});

    /// Dense, with a column for each of `names`. A value is finite or missing.
    [[nodiscard]] Matrix encode(const Matrix& knobs, const Strings& columnNames, const Control& control = {}) const;
};

/// The runs of columns NAME.0, NAME.1, ... that the log's schema calls splits or, without a log, that hold factors.
[[nodiscard]] std::vector<SplitColumns> findSplits(const Matrix& knobs, const Strings& columnNames,
                                                   const std::optional<TrialLog>& log);

/// The least length that the split divides in all these rows or, where there is none below 2^30, the largest tile.
[[nodiscard]] double extentOf(const Matrix& knobs, const SplitColumns& split, IndexSpan rows);

/// Replaces an outer factor of -1, "what is left", by the extent over the other factors. An extent of 0 is unknown
/// and gives a missing value.
void fillRemainder(Matrix& knobs, std::size_t row, const SplitColumns& split, double extent);

} // namespace core
