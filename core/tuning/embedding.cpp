#include "core/tuning/embedding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace core::tuning {
namespace {

// The weights of features, beside 1 for the rank of a number.
constexpr double switchWeight = 0.5;
constexpr double wordWeight = 0.35;
constexpr double codeWeight = 0.2;
constexpr double derivedWeight = 0.25;

/// Up to this many numbers that are no sizes may well be codes for methods, with no order.
constexpr std::size_t mostCodes = 6;
constexpr std::size_t mostIndicators = 32;
constexpr std::size_t mostPairedSizes = 10;

template <class Range, class Function> Numbers mapped(const Range& items, Function function) {
    Numbers values(items.size());
    std::ranges::transform(items, values.begin(), function);
    return values;
}

std::vector<Cell> cellsOf(const Axis& axis, std::size_t column) {
    std::vector<Cell> cells;
    cells.reserve(axis.settings.size());
    for (const Setting& setting : axis.settings) cells.push_back(setting[column]);
    return cells;
}

bool isSize(const Cell& cell) {
    const double* number = std::get_if<double>(&cell);
    return number && *number >= 1 && *number < 1e15 && *number == std::trunc(*number);
}

/// A factor that is unused, or is a split's "what is left", leaves a product as it is.
double asFactor(const Cell& cell) {
    return isSize(cell) ? std::get<double>(cell) : 1;
}

bool isPowerOfTwo(double size) {
    return std::has_single_bit(std::uint64_t(size));
}

/// From 0 for the least of the distinct values to 1 for the greatest.
template <class T> Numbers ranksOf(const std::vector<T>& values) {
    const std::set<T> unique(values.begin(), values.end());
    const std::vector<T> sorted(unique.begin(), unique.end());
    const double last = std::max(1.0, double(sorted.size()) - 1);
    return mapped(values, [&](const T& value) {
        return double(std::ranges::lower_bound(sorted, value) - sorted.begin()) / last;
    });
}

} // namespace

double Embedding::Term::at(std::uint32_t setting) const {
    if (!range) return values[setting];
    return setting < range->size() ? range->positionAt(setting) : 0.5;
}

Embedding::Embedding(const Space& space) {
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        const KnobLayout& knob = space.axes[axis].knob;
        if (const std::optional<KnobRange>& range = space.axes[axis].range) add({{.axis = axis, .range = range}}, 1);
        if (knob.isFingerprint || space.axes[axis].range) continue;
        for (std::size_t column = 0; column < knob.columns.size(); ++column)
            addColumn(axis, cellsOf(space.axes[axis], column));
    }
    std::vector<Term> plainSizes = m_sizes;
    std::erase_if(plainSizes, [&](const Term& size) { return space.axes[size.axis].knob.kind != KnobKind::Value; });
    addPairs(plainSizes);
    addSplits(space);
    const double total = std::reduce(m_weights.begin(), m_weights.end());
    for (double& weight : m_weights) weight /= total;
}

void Embedding::addColumn(std::size_t axis, const std::vector<Cell>& cells) {
    const std::set<Cell> distinct(cells.begin(), cells.end());
    if (distinct.size() <= 2) {
        addRanked({axis, ranksOf(cells)}, switchWeight);
        return;
    }
    const auto isNumber = [](const Cell& cell) { return std::holds_alternative<double>(cell); };
    const auto numbers = std::size_t(std::ranges::count_if(distinct, isNumber));
    const bool indicatesWords = distinct.size() - numbers <= mostIndicators;
    if (numbers > 1 || !indicatesWords) addRanked({axis, ranksOf(cells)}, 1);
    const bool areSizes = std::ranges::all_of(distinct, [](const Cell& cell) { return isSize(cell) || isEmpty(cell); });
    if (areSizes) addSize({axis, mapped(cells, asFactor)});
    for (const Cell& value : distinct)
        if (isNumber(value) ? !areSizes && numbers <= mostCodes : indicatesWords)
            addRanked({axis, mapped(cells, [&](const Cell& cell) { return cell == value; })},
                      isNumber(value) ? codeWeight : wordWeight);
}

void Embedding::addSize(const Term& size) {
    const double smallest = std::ranges::min(size.values);
    const auto derive = [&](auto function) { addRanked({size.axis, mapped(size.values, function)}, derivedWeight); };
    derive([](double value) { return std::countr_zero(std::uint64_t(value)); });
    derive(isPowerOfTwo);
    derive([&](double value) { return value == smallest; });
    m_sizes.push_back(size);
}

void Embedding::addPairs(const std::vector<Term>& sizes) {
    if (sizes.size() < 2 || sizes.size() > mostPairedSizes) return;
    // Pairs grow faster than knobs, and must not drown them.
    const double weight = derivedWeight * std::min(1.0, 3 / double(sizes.size() - 1));
    for (std::size_t second = 1; second < sizes.size(); ++second)
        for (std::size_t first = 0; first < second; ++first) addProduct({sizes[first], sizes[second]}, weight);
}

/// A split's inner factors multiply to its tile. Across splits, one level's multiply to such things as threads per
/// block.
void Embedding::addSplits(const Space& space) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Term>> byDepthAndLevel;
    for (std::size_t index = 0; index < space.axes.size(); ++index) {
        const Axis& axis = space.axes[index];
        if (axis.knob.kind != KnobKind::Split) continue;
        const std::size_t depth = axis.knob.columns.size();
        Term tile{index, Numbers(axis.settings.size(), 0)};
        for (std::size_t level = 1; level < depth; ++level) {
            const Term factor{index, mapped(cellsOf(axis, level), asFactor)};
            for (std::size_t at = 0; at < tile.values.size(); ++at) tile.values[at] += std::log2(factor.values[at]);
            byDepthAndLevel[{depth, level}].push_back(factor);
        }
        addRanked(std::move(tile), switchWeight);
    }
    for (auto& [place, factors] : byDepthAndLevel)
        if (factors.size() > 1) addProduct(std::move(factors), 1);
}

void Embedding::addRanked(Term term, double weight) {
    term.values = ranksOf(term.values);
    if (std::ranges::max(term.values) > 0) add({std::move(term)}, weight);
}

/// On a logarithmic scale, where it is a sum.
void Embedding::addProduct(std::vector<Term> factors, double weight) {
    double range = 0;
    for (Term& factor : factors) {
        const double least = std::ranges::min(factor.values);
        for (double& value : factor.values) value = std::log2(value / least);
        range += std::ranges::max(factor.values);
    }
    if (range == 0) return;
    for (Term& factor : factors)
        for (double& value : factor.values) value /= range;
    add(std::move(factors), weight);
}

void Embedding::add(Feature feature, double weight) {
    if (std::ranges::find(m_features, feature) != m_features.end()) return;
    m_features.push_back(std::move(feature));
    m_weights.push_back(weight);
}

Matrix Embedding::encode(const Configurations& configurations, std::size_t spare) const {
    Matrix matrix{.rows = configurations.size(), .columns = m_features.size() + spare};
    matrix.values.reserve(matrix.rows * matrix.columns);
    for (const Configuration& configuration : configurations) {
        for (const Feature& feature : m_features) {
            double sum = 0;
            for (const Term& term : feature) sum += term.at(configuration[term.axis]);
            matrix.values.push_back(float(sum));
        }
        matrix.values.insert(matrix.values.end(), spare, 0);
    }
    return matrix;
}

std::size_t Embedding::oddSizes(const Configuration& configuration) const {
    return std::ranges::count_if(
        m_sizes, [&](const Term& size) { return !isPowerOfTwo(size.values[configuration[size.axis]]); });
}

} // namespace core::tuning
