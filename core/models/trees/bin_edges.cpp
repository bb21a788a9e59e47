// The quantile sketch of Chen and Guestrin, "XGBoost: A Scalable Tree Boosting System", appendix A. A column is cut
// into stretches, each is sorted into a summary, and summaries are merged and thinned like the digits of a counter.
// Every size and every rounding here decides which values become edges, so none is free to change.

#include "core/models/trees/bin_edges.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace core {
namespace {

/// A value that a summary has kept, with bounds on its place among all that the summary stands for.
struct Quantile {
    float value;
    float leastBelow;
    float mostUpTo;
    float equals;

    [[nodiscard]] float leastUpTo() const { return leastBelow + equals; }
    [[nodiscard]] float mostBelow() const { return mostUpTo - equals; }
};
using Quantiles = std::vector<Quantile>;

/// The most quantiles of a summary. Each level of merging adds to the error, so more levels need more.
std::size_t summaryCapacity(std::size_t values, std::size_t bins) {
    const double error = 1 / double(std::min(bins, values)) / 2;
    for (unsigned levels = 1;; ++levels) {
        const std::size_t capacity = std::min(values, std::size_t(std::ceil(levels / error)) + 1);
        if (capacity << levels >= values) return capacity;
    }
}

/// Sorts into `sorted` by three digits of 11 bits, from the lowest, and spoils `values`. A sort by comparisons spends
/// its time on mispredicted branches.
void radixSort(std::span<float> values, std::vector<float>& sorted) {
    constexpr unsigned digitBits = 11;
    const auto digitOf = [](float value, unsigned place) {
        const auto bits = std::bit_cast<std::uint32_t>(value);
        return ((bits ^ ((0U - (bits >> 31U)) | 0x8000'0000U)) >> (digitBits * place)) % (1U << digitBits);
    };
    std::array<std::array<std::uint32_t, 1U << digitBits>, 3> starts{};
    for (const float value : values) {
        ++starts[0][digitOf(value, 0)];
        ++starts[1][digitOf(value, 1)];
        ++starts[2][digitOf(value, 2)];
    }
    for (auto& counts : starts) std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0U);
    sorted.resize(values.size());
    for (const float value : values) sorted[starts[0][digitOf(value, 0)]++] = value;
    for (const float value : sorted) values[starts[1][digitOf(value, 1)]++] = value;
    for (const float value : values) sorted[starts[2][digitOf(value, 2)]++] = value;
}

Quantiles summariseSorted(std::span<const float> values) {
    Quantiles summary(values.size());
    std::size_t kept = 0;
    int below = 0;
    for (int at = 1; at <= std::ssize(values); ++at) {
        summary[kept] = {values[at - 1], float(below), float(at), float(at - below)};
        const bool isLast = at == std::ssize(values) || values[at] != values[at - 1];
        kept += std::size_t{isLast};
        below = isLast ? at : below;
    }
    summary.resize(kept);
    return summary;
}

/// The quantile that is nearest to a rank. `from` is where the search for the previous, lower rank ended.
template <class Rank> std::size_t nearestQuantile(const Quantiles& summary, Rank rank, std::size_t& from) {
    while (from + 2 < summary.size() && 2 * rank >= summary[from + 1].leastBelow + summary[from + 1].mostUpTo) ++from;
    return from + std::size_t{2 * rank >= summary[from].leastUpTo() + summary[from + 1].mostBelow()};
}

/// Keeps both ends, and between them those at even steps of rank.
Quantiles thinned(Quantiles summary, std::size_t capacity) {
    if (summary.size() <= capacity) return summary;
    const float first = summary.front().mostUpTo;
    const float range = summary.back().leastBelow - first;
    Quantiles kept(capacity, summary.front());
    std::size_t count = 1;
    for (std::size_t step = 1, from = 1, last = 0; step < capacity; ++step) {
        const float rank = float(int(step)) * range / float(int(capacity - 1)) + first;
        const std::size_t nearest = step + 1 < capacity ? nearestQuantile(summary, rank, from) : summary.size() - 1;
        kept[count] = summary[nearest];
        count += std::size_t{nearest != std::exchange(last, nearest)};
    }
    kept.resize(count);
    return kept;
}

/// Each value's bounds grow by what the other summary knows of that place.
Quantiles merged(Quantiles one, Quantiles other) {
    if (one.empty()) return other;
    if (other.empty()) return one;
    Quantiles both(one.size() + other.size());
    const std::array ends{one.data() + one.size(), other.data() + other.size()};
    std::array next{one.data(), other.data()};
    std::array passed{0.0F, 0.0F};
    Quantile* out = both.data();
    const auto take = [&](std::size_t side, float mostOfOther) {
        const Quantile own = *next[side]++;
        *out++ = {own.value, own.leastBelow + passed[1 - side], own.mostUpTo + mostOfOther, own.equals};
        passed[side] = own.leastUpTo();
    };
    while (next[0] != ends[0] && next[1] != ends[1]) {
        if (next[0]->value != next[1]->value) {
            const std::size_t side{next[1]->value < next[0]->value};
            take(side, next[1 - side]->mostBelow());
            continue;
        }
        const Quantile left = *next[0]++;
        const Quantile right = *next[1]++;
        *out++ = {left.value, left.leastBelow + right.leastBelow, left.mostUpTo + right.mostUpTo,
                  left.equals + right.equals};
        passed = {left.leastUpTo(), right.leastUpTo()};
    }
    for (const std::size_t side : {0, 1})
        while (next[side] != ends[side]) take(side, ends[1 - side][-1].mostUpTo);
    both.resize(std::size_t(out - both.data()));
    return both;
}

/// How many of the first values make so many runs of equal ones.
std::size_t lengthOfRuns(std::span<const float> values, std::size_t runs) {
    std::size_t length = 1;
    for (; length < values.size(); ++length)
        if (runs -= std::size_t{values[length] != values[length - 1]}; runs == 0) break;
    return length;
}

Quantiles sketchOf(std::span<float> values, std::size_t capacity) {
    std::vector<Quantiles> levels;
    std::vector<float> sorted;
    while (!values.empty()) {
        const std::span<float> stretch = values.first(lengthOfRuns(values, 2 * capacity));
        values = values.subspan(stretch.size());
        radixSort(stretch, sorted);
        Quantiles carried = summariseSorted(sorted);
        for (std::size_t level = 0; !carried.empty(); ++level) {
            if (level == levels.size()) levels.emplace_back();
            carried = merged(thinned(std::move(carried), capacity), std::exchange(levels[level], {}));
            if (carried.size() <= capacity) std::swap(carried, levels[level]);
        }
    }
    Quantiles all;
    for (Quantiles& level : levels) all = thinned(merged(std::move(all), std::move(level)), capacity);
    return all;
}

} // namespace

std::vector<float> binEdges(std::vector<float> column, std::size_t bins) {
    std::erase_if(column, [](float value) { return std::isnan(value); });
    if (column.empty()) return {};
    const Quantiles summary = sketchOf(column, summaryCapacity(column.size(), bins));
    std::vector<float> edges{summary.front().value};
    // Where one value fills several bins, the next ones take their places.
    for (std::size_t bin = 1, from = 0, last = 0; last + 1 < summary.size(); ++bin) {
        const double rank = double(bin) * summary.back().mostUpTo / double(bins);
        if (summary.size() <= bins)
            ++last;
        else
            last = bin < bins ? std::max(last + 1, nearestQuantile(summary, rank, from)) : summary.size() - 1;
        edges.push_back(summary[last].value);
    }
    return edges;
}

} // namespace core
