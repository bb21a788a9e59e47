#include "core/explore/association.h"

#include "core/explore/groups.h"
#include "core/metrics/statistics.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostCodedCategories = 50;

/// One column, over the rows that it shares with another.
struct Margin {
    Margin(const CodedCells& cells, IndexSpan shared) : codes(gather(cells.codes, shared)), counts(cells.count) {
        for (const std::size_t code : codes) ++counts[code];
        double before = 0;
        for (const double count : counts) {
            ranks.push_back(before + (count - double(codes.size())) / 2);
            squares += count * ranks.back() * ranks.back();
            before += count;
            distinct += count > 0 ? 1 : 0;
        }
    }

    Indices codes;
    Numbers counts; ///< Per code.
    Numbers ranks;  ///< Per code: its average rank, less the mean of all.
    double squares = 0;
    double distinct = 0;
};

double rankCorrelation(const Margin& first, const Margin& second) {
    double sum = 0;
    for (std::size_t at = 0; at < first.codes.size(); ++at)
        sum += first.ranks[first.codes[at]] * second.ranks[second.codes[at]];
    return std::clamp(sum / std::sqrt(first.squares * second.squares), -1.0, 1.0);
}

/// The root of Kelley's ε².
double correlationRatio(const Margin& categories, const Margin& numbers) {
    const auto rows = double(numbers.codes.size());
    if (categories.distinct == rows) return undefined;
    Numbers sums(categories.counts.size());
    for (std::size_t at = 0; at < numbers.codes.size(); ++at)
        sums[categories.codes[at]] += numbers.ranks[numbers.codes[at]];
    double between = 0;
    for (std::size_t code = 0; code < sums.size(); ++code)
        if (categories.counts[code] > 0) between += sums[code] * sums[code] / categories.counts[code];
    return std::sqrt(
        std::clamp(1 - (1 - between / numbers.squares) * (rows - 1) / (rows - categories.distinct), 0.0, 1.0));
}

/// With Bergsma's correction.
double cramersV(const Margin& first, const Margin& second) {
    const auto rows = double(first.codes.size());
    if (std::max(first.distinct, second.distinct) == rows) return undefined;
    const std::size_t width = second.counts.size();
    Numbers joint(first.counts.size() * width);
    for (std::size_t at = 0; at < first.codes.size(); ++at) ++joint[first.codes[at] * width + second.codes[at]];
    double phi = -1 - (first.distinct - 1) * (second.distinct - 1) / (rows - 1);
    for (std::size_t cell = 0; cell < joint.size(); ++cell)
        if (joint[cell] > 0)
            phi += joint[cell] * joint[cell] / (first.counts[cell / width] * second.counts[cell % width]);
    const auto freedom = [&](const Margin& side) {
        return (side.distinct - 1) * (1 - (side.distinct - 1) / (rows - 1));
    };
    return std::sqrt(std::clamp(phi / std::min(freedom(first), freedom(second)), 0.0, 1.0));
}

CodedCells asCategories(const Column& column, IndexSpan rows, std::size_t most, bool missingIsCategory) {
    Partition groups = groupRows(column, rows, most);
    for (std::size_t at = 0; at < rows.size() && !missingIsCategory; ++at)
        if (!std::isfinite(column.values[rows[at]])) groups.of[at] = CodedCells::absent;
    return {std::move(groups.of), groups.names.size()};
}

} // namespace

CodedCells CodedCells::of(const Column& column, IndexSpan rows, bool categories) {
    if (categories || column.type == ColumnType::Text) return asCategories(column, rows, mostCodedCategories, false);
    const Numbers values = gather(column.values, rows);
    Numbers sorted = definedValues(values);
    std::ranges::sort(sorted);
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    CodedCells cells{.count = sorted.size(), .isOrdered = true};
    for (const double value : values)
        cells.codes.push_back(
            std::isnan(value) ? absent : std::size_t(std::ranges::lower_bound(sorted, value) - sorted.begin()));
    return cells;
}

CodedCells CodedCells::grouped(const Column& column, IndexSpan rows, bool missingIsCategory) {
    const std::size_t ranges = std::clamp<std::size_t>(std::size_t(std::sqrt(rows.size())), 2, 20);
    return asCategories(column, rows, column.type == ColumnType::Text ? mostCodedCategories : ranges,
                        missingIsCategory);
}

double association(const CodedCells& first, const CodedCells& second) {
    Indices shared;
    for (std::size_t at = 0; at < first.codes.size(); ++at)
        if (first.codes[at] != CodedCells::absent && second.codes[at] != CodedCells::absent) shared.push_back(at);
    const Margin one(first, shared);
    const Margin other(second, shared);
    if (one.distinct < 2 || other.distinct < 2) return undefined;
    if (first.isOrdered) return second.isOrdered ? rankCorrelation(one, other) : correlationRatio(other, one);
    return second.isOrdered ? correlationRatio(one, other) : cramersV(one, other);
}

} // namespace core
