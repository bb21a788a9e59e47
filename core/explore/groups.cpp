#include "core/explore/groups.h"

#include "core/base/random.h"
#include "core/base/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t noGroup = SIZE_MAX;
/// Up to this many categories stand in the order of their names, and more by their frequency.
constexpr std::size_t mostSortedByName = 8;

/// The place of a weekday or a month, in full or by three letters; else past them all.
std::size_t calendarPlace(const std::string& name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "january", "february", "march",
         "april", "may", "june", "july", "august", "september", "october", "november", "december"});
    const std::string key = caseKey(name);
    const auto found =
        std::ranges::find_if(names, [&](std::string_view full) { return key == full || key == full.substr(0, 3); });
    return found == names.end() ? noGroup : found - names.begin();
}

Partition groupCategories(const Column& column, NumberSpan values, std::size_t most) {
    Indices counts(column.levels.size());
    for (const double value : values)
        if (!std::isnan(value)) ++counts[std::size_t(value)];
    Indices levels = allIndices(counts.size());
    std::erase_if(levels, [&](std::size_t level) { return counts[level] == 0; });
    std::ranges::stable_sort(levels, std::greater{}, [&](std::size_t level) { return counts[level]; });
    const bool hasOthers = levels.size() > most;
    const auto placeOf = [&](std::size_t level) { return calendarPlace(column.levels[level]); };
    if (hasOthers)
        levels.resize(most - 1);
    else if (std::ranges::count(levels, noGroup, placeOf) == 0)
        std::ranges::sort(levels, {}, placeOf);
    else if (levels.size() <= mostSortedByName)
        std::ranges::sort(levels, {}, [&](std::size_t level) { return column.levels[level]; });

    Partition groups{.names = gather(column.levels, levels)};
    if (hasOthers) groups.names.emplace_back("other");
    Indices groupOf(counts.size(), levels.size());
    for (std::size_t group = 0; group < levels.size(); ++group) groupOf[levels[group]] = group;
    for (const double value : values) groups.of.push_back(std::isnan(value) ? noGroup : groupOf[std::size_t(value)]);
    return groups;
}

/// The highest values of all ranges but the last.
Numbers cutsOf(Numbers values, std::size_t most) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    values = Random(0).sample(values, 20'000);
    std::ranges::sort(values);
    Numbers cuts;
    // Each range takes its share of what is left, so that one frequent value does not use up the ranges.
    for (auto start = values.begin(); cuts.size() + 1 < most;) {
        const double cut = start[(values.end() - start - 1) / std::ptrdiff_t(most - cuts.size())];
        start = std::upper_bound(start, values.end(), cut);
        if (start == values.end()) break;
        cuts.push_back(cut);
    }
    return cuts;
}

Partition groupNumbers(const Column& column, Numbers values, std::size_t most) {
    std::ranges::replace_if(values, [](double value) { return std::isinf(value); }, undefined);
    const std::optional<Numbers> distinct = distinctValues(values, most);
    const Numbers cuts = distinct ? *distinct : cutsOf(values, most);
    Numbers lowest(cuts.size() + (distinct ? 0 : 1), infinity);
    Numbers highest(lowest.size(), -infinity);
    Partition groups;
    for (const double value : values) {
        const std::size_t group = groups.of.emplace_back(
            std::isnan(value) ? noGroup : std::size_t(std::ranges::lower_bound(cuts, value) - cuts.begin()));
        if (group == noGroup) continue;
        lowest[group] = std::min(lowest[group], value);
        highest[group] = std::max(highest[group], value);
    }
    for (std::size_t group = 0; group < lowest.size(); ++group)
        groups.names.push_back(labelOf(column, lowest[group]) +
                               (highest[group] > lowest[group] ? " to " + labelOf(column, highest[group]) : ""));
    return groups;
}

/// The nearest of 1, 2 and 5 times a power of ten.
double roundWidth(double width) {
    const double power = std::pow(10, std::floor(std::log10(width)));
    const double digits = width / power;
    return power * (digits < 1.5 ? 1 : digits < 3.2 ? 2 : digits < 7 ? 5 : 10);
}

} // namespace

std::string labelOf(const Column& column, double value) {
    return column.type == ColumnType::Number && !column.spellings.contains(value) ? spell(value) : column.spell(value);
}

Partition groupRows(const Column& column, IndexSpan rows, std::size_t most) {
    Partition groups = column.type == ColumnType::Text ? groupCategories(column, gather(column.values, rows), most)
                                                       : groupNumbers(column, gather(column.values, rows), most);
    if (std::ranges::count(groups.of, noGroup) == 0) return groups;
    std::ranges::replace(groups.of, noGroup, groups.names.size());
    groups.names.emplace_back("missing");
    return groups;
}

Bins::Bins(NumberSpan values, std::size_t wanted, bool logarithmic) : m_logarithmic(logarithmic) {
    auto [low, high] = std::ranges::minmax(values);
    if (logarithmic) {
        low = std::log10(low);
        high = std::log10(high);
    }
    const double even = high / double(wanted) - low / double(wanted); // The whole span can overflow.
    m_start = low - 0.5;
    if (!std::isnormal(even)) return;
    const bool whole =
        !logarithmic && std::ranges::all_of(values, [](double value) { return value == std::trunc(value); });
    m_width = logarithmic ? even : roundWidth(whole ? std::max(even, 1.0) : even);
    m_start = logarithmic ? low : std::floor(low / m_width) * m_width - (whole ? 0.5 : 0);
    m_count = logarithmic ? wanted
                          : std::size_t(std::clamp(high / m_width - m_start / m_width, 0.0, 2.0 * double(wanted))) + 1;
}

std::size_t Bins::of(double value) const {
    // A value such as 0.3 lies on an edge, and rounding must not decide its side.
    const double place = (m_logarithmic ? std::log10(value) : value) / m_width - m_start / m_width + 1e-9;
    return std::size_t(std::clamp(place, 0.0, double(m_count - 1)));
}

double Bins::at(double place) const {
    const double edge = m_start + place * m_width;
    return m_logarithmic ? std::pow(10, edge) : edge;
}

} // namespace core
