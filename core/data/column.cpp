#include "core/data/column.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

namespace core {
namespace {

std::string formatDate(double days, ColumnType type) {
    const auto seconds = static_cast<std::time_t>(std::llround(days * 86400));
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 64> text{};
    const char* format = type == ColumnType::Clock ? "%T" : seconds % 86400 == 0 ? "%F" : "%F %T";
    return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

} // namespace

std::string Column::text(std::size_t row) const {
    if (!std::isnan(values[row])) return spell(values[row]);
    const Stray* stray = strayAt(row);
    return stray ? stray->text : "";
}

std::string Column::spell(double value) const {
    if (type == ColumnType::Text) return levels[static_cast<std::size_t>(value)];
    if (const auto spelling = spellings.find(value); spelling != spellings.end()) return spelling->second;
    return isDateOrClock() ? formatDate(value, type) : formatNumber(value);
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
    Column result{.name = name, .type = ColumnType::Text, .writtenNan = writtenNan, .notation = notation};
    if (type == ColumnType::Number) result.spellings = spellings;
    LevelIndex index;
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::string cell = text(row);
        result.values.push_back(cell.empty() ? undefined : index.valueOf(cell, result.levels));
    }
    return result;
}

Column Column::asNumbers() const {
    if (type != ColumnType::Text) return *this;
    Column result{.name = name,
                  .strayAdvice = "is not a number. Correct the cell.",
                  .writtenNan = writtenNan,
                  .spellings = spellings,
                  .notation = notation};
    const Numbers numbers = levelsAsNumbers();
    for (std::size_t row = 0; row < values.size(); ++row) {
        const bool isLevel = !std::isnan(values[row]);
        result.values.push_back(isLevel ? numbers[static_cast<std::size_t>(values[row])] : undefined);
        if (!std::isnan(result.values.back())) continue;
        if (std::string cell = text(row); !cell.empty()) result.strays.push_back({row, std::move(cell)});
    }
    return result;
}

Numbers Column::levelsAsNumbers() const {
    std::map<std::string_view, double> spelt;
    for (const auto& [value, spelling] : spellings) spelt.emplace(spelling, value);
    Numbers numbers;
    for (std::string level : levels) {
        const auto found = spelt.find(level);
        if (notation.decimalMark == ',') std::ranges::replace(level, ',', '.');
        numbers.push_back(found != spelt.end() ? found->second : parsePlainNumber(level).value_or(undefined));
    }
    return numbers;
}

std::string categoryKey(std::string_view text) {
    const auto letters = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    return letters > 1 ? caseKey(text) : std::string(text);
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
