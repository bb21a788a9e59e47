#include "core/data/column.h"

#include "core/base/fingerprint.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ctime>
#include <set>
#include <utility>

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

std::uint32_t hashOfLevel(std::string_view text) {
    return static_cast<std::uint32_t>(hashBytes(text));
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
    return indexOf(text, hashOfLevel(text), levels);
}

Numbers LevelIndex::valuesOf(std::span<const std::string_view> texts, Strings& levels) {
    std::vector<std::uint32_t> hashes(texts.size());
    std::ranges::transform(texts, hashes.begin(), hashOfLevel);
    if (constexpr std::size_t cached = 500; m_count > cached) {
        const auto slotOf = [&](std::uint32_t hash) { return &m_slots[hash & (m_slots.size() - 1)]; };
        const auto levelOf = [&](std::uint32_t hash) {
            const Slot slot = *slotOf(hash);
            return &levels[std::size_t(slot.number > 0 && slot.hash == hash) * (slot.number - 1)];
        };
        for (const std::uint32_t hash : hashes) __builtin_prefetch(slotOf(hash));
        for (const std::uint32_t hash : hashes) __builtin_prefetch(levelOf(hash));
        for (const std::uint32_t hash : hashes) __builtin_prefetch(levelOf(hash)->data());
    }
    Numbers values(texts.size());
    for (std::size_t at = 0; at < texts.size(); ++at) values[at] = indexOf(texts[at], hashes[at], levels);
    return values;
}

std::uint32_t LevelIndex::indexOf(std::string_view text, std::uint32_t hash, Strings& levels) {
    while (m_count < levels.size()) add({hashOfLevel(levels[m_count]), m_count + 1});
    for (std::size_t at = hash; !m_slots.empty(); ++at) {
        const Slot slot = m_slots[at & (m_slots.size() - 1)];
        if (slot.number == 0) break;
        if (slot.hash == hash && levels[slot.number - 1] == text) return slot.number - 1;
    }
    levels.emplace_back(text);
    add({hash, m_count + 1});
    return m_count - 1;
}

void LevelIndex::add(Slot slot) {
    // A collision costs a mispredicted branch, so a table that is small anyway is kept emptier.
    if ((m_count < 4096 ? 8 : 2) * std::size_t{m_count} >= m_slots.size())
        for (const Slot old : std::exchange(m_slots, std::vector<Slot>(std::max<std::size_t>(8, 2 * m_slots.size()))))
            if (old.number != 0) place(old);
    place(slot);
    ++m_count;
}

void LevelIndex::place(Slot slot) {
    const std::size_t mask = m_slots.size() - 1;
    std::size_t at = slot.hash & mask;
    while (m_slots[at].number != 0) at = (at + 1) & mask;
    m_slots[at] = slot;
}

std::optional<Numbers> distinctValues(NumberSpan values, std::size_t most) {
    std::set<double> seen;
    constexpr unsigned bits = 9;
    std::array<double, 1U << bits> recent{}; // By a hash. It spares most repeats the search of the set.
    recent.fill(undefined);
    for (const double value : values) {
        const auto pattern = std::bit_cast<std::uint64_t>(value);
        double& last = recent[(pattern ^ (pattern >> 32U)) * 0x9E3779B97F4A7C15U >> (64 - bits)];
        if (last == value || std::isnan(value)) continue;
        last = value;
        if (seen.insert(value).second && seen.size() > most) return std::nullopt;
    }
    return Numbers(seen.begin(), seen.end());
}

} // namespace core
