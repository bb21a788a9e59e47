#pragma once

#include "core/base/types.h"

#include <cstdint>

/// How good the first picks are, when items are picked by descending score. Higher labels are better.
///
/// No result depends on the order of the items: equal scores count as the exact expectation over their orders. Where
/// several items all have one label, the results are undefined. No items, unequal lengths, and an n or K below 1 throw
/// std::invalid_argument.
namespace core {

enum class RecallRule {
    Exact,
    /// AKG's: the m-th pick is left out, ties fall by index, and n and K divide even where there are fewer items.
    AsOriginal,
};

/// The true rank of each pick, with ties by position.
[[nodiscard]] Indices trialRanks(NumberSpan scores, NumberSpan labels);

/// At m - 1, the share of the true best m among the first m picks, for m up to `limit`.
[[nodiscard]] Numbers recallCurve(NumberSpan scores, NumberSpan labels, RecallRule rule = RecallRule::Exact,
                                  std::size_t limit = SIZE_MAX);
/// At m - 1, the share of the true best `top` among the first m picks.
[[nodiscard]] Numbers topCurve(NumberSpan scores, NumberSpan labels, std::size_t top,
                               RecallRule rule = RecallRule::Exact);
/// The mean of the recall curve's first n points. Takes O(N) for a small n.
[[nodiscard]] double aRecall(NumberSpan scores, NumberSpan labels, std::size_t n, RecallRule rule = RecallRule::Exact);

/// At m - 1, the best label among the first m picks over the best of all, for m up to `limit`. Labels are speeds.
[[nodiscard]] Numbers maxCurve(NumberSpan scores, NumberSpan speeds, std::size_t limit);
/// The mean of the max curve's first n points.
[[nodiscard]] double peakScore(NumberSpan scores, NumberSpan speeds, std::size_t n);
/// The lowest cost among the first k picks over the best cost, less 1. Undefined if all k failed, that is, have speed
/// 0; where ties leave that to chance, the expectation given that one succeeded.
[[nodiscard]] double slowdown(NumberSpan scores, NumberSpan speeds, std::size_t k);

} // namespace core
