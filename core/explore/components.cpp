#include "core/explore/components.h"

#include "core/base/random.h"
#include "core/metrics/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace core {
namespace {

constexpr std::size_t mostMappedFeatures = 100;
constexpr std::size_t mostIndicators = 8;

struct MapTerm {
    const Column* column = nullptr;
    double level = undefined; ///< Of an indicator.
    double centre = 0;
    double scale = 1;

    [[nodiscard]] double at(std::size_t row) const {
        const double value = column->values[row];
        if (!std::isfinite(value)) return 0;
        return ((std::isnan(level) ? value : value == level ? 1 : 0) - centre) / scale;
    }
};

std::vector<MapTerm> termsOf(const Column& column, IndexSpan rows) {
    Numbers values = gather(column.values, rows);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (allEqual(values)) return {};
    if (column.type != ColumnType::Text) {
        const double deviation = spread(values);
        if (!std::isnormal(deviation)) return {};
        return {{&column, undefined, mean(values), deviation}};
    }
    Numbers counts(column.levels.size());
    for (const double value : values) ++counts[std::size_t(value)];
    std::vector<MapTerm> terms;
    for (auto most = std::ranges::max_element(counts); *most > 0 && terms.size() < mostIndicators;
         most = std::ranges::max_element(counts)) {
        const double share = std::exchange(*most, 0) / double(values.size());
        terms.push_back({&column, double(most - counts.begin()), share, std::sqrt(share)});
    }
    return terms;
}

void addMultiple(Numbers& sum, double factor, const Numbers& values) {
    for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += factor * values[at];
}

/// Finds the largest eigenvalue and its direction by power iteration, and takes them out of the matrix. That is slow
/// only where the next eigenvalue is almost as large, and then a mix of the two directions is almost as good.
double takeStrongest(std::vector<Numbers>& matrix, Numbers& direction, const Control& control) {
    Random random(0, {std::bit_cast<std::uint64_t>(matrix[0][0])}); // A new start for each component.
    direction.resize(matrix.size());
    std::ranges::generate(direction, [&] { return random.normal(); });
    double length = 0;
    double change = 1;
    for (int step = 0; step < 1000 && change > 1e-12; ++step) {
        control.check();
        Numbers next(direction.size());
        for (std::size_t term = 0; term < next.size(); ++term) addMultiple(next, direction[term], matrix[term]);
        length = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
        const double scale =
            std::copysign(length, std::ranges::max(next, {}, [](double part) { return std::abs(part); }));
        change = 0;
        for (std::size_t term = 0; term < next.size(); ++term) {
            const double part = length > 0 ? next[term] / scale : 0;
            change = std::max(change, std::abs(part - std::exchange(direction[term], part)));
        }
    }
    for (std::size_t term = 0; term < matrix.size(); ++term)
        addMultiple(matrix[term], -length * direction[term], direction);
    return length;
}

} // namespace

PrincipalComponents principalComponents(const Exploration& explored, const Control& control) {
    PrincipalComponents result;
    std::vector<MapTerm> terms;
    for (const std::size_t index : explored.columnsByInterest()) {
        if (index == explored.target || result.features == mostMappedFeatures) continue;
        const std::vector<MapTerm> own = termsOf(explored.column(index), explored.measured);
        result.features += own.empty() ? 0 : 1;
        append(terms, own);
    }
    if (result.features < 2) return {};
    for (const MapTerm& term : terms)
        result.terms.push_back(term.column->name +
                               (std::isnan(term.level) ? "" : " = " + term.column->spell(term.level)));

    std::vector<Numbers> scatter(terms.size(), Numbers(terms.size()));
    Numbers point(terms.size());
    for (const std::size_t row : explored.measured) {
        control.check();
        std::ranges::transform(terms, point.begin(), [&](const MapTerm& term) { return term.at(row); });
        for (std::size_t term = 0; term < terms.size(); ++term) addMultiple(scatter[term], point[term], point);
    }
    double variance = 0;
    for (std::size_t term = 0; term < terms.size(); ++term) variance += scatter[term][term];
    for (PrincipalComponents::Component& component : result.components) {
        component.share = takeStrongest(scatter, component.loadings, control) / variance;
        component.scores.resize(explored.rows.size());
        for (std::size_t term = 0; term < terms.size(); ++term) {
            control.check();
            for (std::size_t at = 0; at < explored.rows.size(); ++at)
                component.scores[at] += component.loadings[term] * terms[term].at(explored.rows[at]);
        }
    }
    return result;
}

} // namespace core
