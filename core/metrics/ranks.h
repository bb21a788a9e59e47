#pragma once

#include "core/base/types.h"

/// Orders, and how well two of them agree. Higher values come first. Everything here takes O(N log N).
namespace core {

/// The items by descending value. Equal values keep their order.
[[nodiscard]] Indices descendingOrder(NumberSpan values);
/// Each item's position in descendingOrder.
[[nodiscard]] Indices ranks(NumberSpan values);
/// As ranks, but equal values share the mean of their positions.
[[nodiscard]] Numbers averageRanks(NumberSpan values);
/// 1 for the highest and 0 for the lowest, by average rank; 0.5 for a lone item.
[[nodiscard]] Numbers percentiles(NumberSpan values);

/// Undefined if all labels are equal. Otherwise 0 if all scores are, since they then rank no better than chance.
[[nodiscard]] double spearman(NumberSpan scores, NumberSpan labels);

struct PairCounts {
    double concordant = 0;
    double discordant = 0;
    double unequalLabels = 0;
    double unequalScores = 0;

    /// Tau-b. Undefined if all labels are equal, and otherwise 0 if all scores are.
    [[nodiscard]] double kendall() const;
    /// Of the pairs with unequal labels, the share ordered rightly; equal scores count half.
    [[nodiscard]] double accuracy() const;
};

[[nodiscard]] PairCounts countPairs(NumberSpan scores, NumberSpan labels);

} // namespace core
