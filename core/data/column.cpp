#include "core/data/column.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

namespace core {
namespace {

std::string formatDate(double days) {
    const auto seconds = static_cast<std::time_t>(std::llround(days * 86400));
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 64> text{};
    if (seconds % 86400 == 0) return {text.data(), std::strftime(text.data(), text.size(), "%F", &parts)};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

} // namespace

std::string Column::text(std::size_t row) const {
    if (!std::isnan(values[row])) return spell(values[row]);
    const Stray* stray = strayAt(row);
    return stray ? stray->text : "";
}

std::string Column::spell(double value) const {
    if (type == ColumnType::Text) return levels[static_cast<std::size_t>(value)];
    if (type == ColumnType::Date) return formatDate(value);
    const auto spelling = spellings.find(value);
    return spelling != spellings.end() ? spelling->second : formatNumber(value);
}

const Column::Stray* Column::strayAt(std::size_t row) const {
    const auto found = std::ranges::lower_bound(strays, row, {}, &Stray::row);
    return found != strays.end() && found->row == row ? &*found : nullptr;
}

std::size_t Column::missing() const {
    return std::ranges::count_if(values, [](double value) { return std::isnan(value); }) - strays.size();
}

Column Column::asText() const {
    if (type == ColumnType::Text) return *this;
    Column result{.name = name, .type = ColumnType::Text, .writtenNan = writtenNan};
    LevelIndex index;
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::string cell = text(row);
        result.values.push_back(cell.empty() ? undefined : index.valueOf(cell, result.levels));
    }
    return result;
}

Column Column::asNumbers() const {
    if (type != ColumnType::Text) return *this;
    Column result{.name = name, .strayAdvice = "is not a number. Correct the cell.", .writtenNan = writtenNan};
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::string cell = text(row);
        result.values.push_back(parsePlainNumber(cell).value_or(undefined));
        if (!cell.empty() && std::isnan(result.values.back())) result.strays.push_back({row, cell});
    }
    return result;
}

double LevelIndex::valueOf(std::string_view text, Strings& levels) {
    while (m_indices.size() < levels.size()) m_indices.emplace(levels[m_indices.size()], m_indices.size());
    const auto found = m_indices.find(text);
    if (found != m_indices.end()) return static_cast<double>(found->second);
    levels.emplace_back(text);
    return static_cast<double>(levels.size() - 1);
}

std::optional<Numbers> distinctValues(NumberSpan values, std::size_t most) {
    std::set<double> seen;
    for (const double value : values)
        if (!std::isnan(value) && seen.insert(value).second && seen.size() > most) return std::nullopt;
    return Numbers(seen.begin(), seen.end());
}

} // namespace core
