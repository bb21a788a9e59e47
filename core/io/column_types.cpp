#include "core/io/column_types.h"

#include "core/io/cells.h"
#include "core/io/text_collector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace core {
namespace {

/// One way to read a text column: the value of each level, if it has one.
struct Reading {
    std::vector<std::optional<double>> values;
    std::size_t understood = 0; ///< In cells.
    std::size_t strays = 0;

    /// A few words among numbers are slips. Many are what the column is made of.
    [[nodiscard]] bool prevails() const {
        return understood > strays && (strays <= 2 || 10 * strays <= understood + strays);
    }
};

Indices countLevels(const Column& column) {
    Indices counts(column.levels.size());
    for (const double value : column.values)
        if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
    return counts;
}

template <class Parse> Reading read(const Column& column, const Indices& counts, Parse parse) {
    Reading reading;
    for (std::size_t level = 0; level < counts.size(); ++level) {
        const bool missing = isMissingNumber(column.levels[level]);
        reading.values.push_back(missing ? undefined : parse(column.levels[level]));
        if (!missing) (reading.values.back() ? reading.understood : reading.strays) += counts[level];
    }
    return reading;
}

void adopt(Column& column, const Reading& reading, ColumnType type, std::string strayAdvice) {
    for (std::size_t row = 0; row < column.values.size(); ++row) {
        if (std::isnan(column.values[row])) continue;
        const auto level = static_cast<std::size_t>(column.values[row]);
        if (!reading.values[level]) column.strays.push_back({row, column.levels[level]});
        column.values[row] = reading.values[level].value_or(undefined);
    }
    column.levels = {};
    column.type = type;
    column.strayAdvice = std::move(strayAdvice);
}

std::string adviceFor(std::string_view type) {
    return fmt::format("is not a {}, unlike the rest of the column. Correct it, read it as missing (⟦missing⟧), or "
                       "read the column as categories (⟦text⟧).",
                       type);
}

bool adoptDates(Column& column, const Indices& counts, std::optional<DateOrder> given) {
    const auto readAs = [&](DateOrder order) {
        return read(column, counts, [&](std::string_view cell) { return parseDate(cell, given.value_or(order)); });
    };
    Reading dayFirst = readAs(DateOrder::DayFirst);
    const Reading monthFirst = readAs(DateOrder::MonthFirst);
    if (!dayFirst.prevails() && !monthFirst.prevails()) return false;
    std::string advice = adviceFor("date");
    if (dayFirst.understood == monthFirst.understood)
        for (std::size_t level = 0; level < counts.size(); ++level) {
            const std::string& cell = column.levels[level];
            const bool dotted = cell.find('.') <= 2; // Those who write 01.02.2024 put the day first.
            if (dayFirst.values[level] == monthFirst.values[level] || isMissingNumber(cell) || dotted) continue;
            dayFirst.values[level].reset();
            advice = "could have the day or the month first, and no other date settles it. Say which (⟦date-order⟧).";
        }
    adopt(column, monthFirst.understood > dayFirst.understood ? monthFirst : dayFirst, ColumnType::Date, advice);
    return true;
}

/// Gives each level a new text. Those that get the same become one.
void respell(Column& column, const Strings& texts) {
    TextCollector levels;
    for (double& value : column.values)
        if (!std::isnan(value)) value = double(levels.indexOf(texts[std::size_t(value)]));
    column.levels = std::move(levels).texts();
}

/// "Yes" and "yes" become the more frequent of the two. Single letters stay apart: there, case tends to mean something.
void mergeLetterCases(Table& table, Column& column) {
    const Indices counts = countLevels(column);
    Indices byFrequency = allIndices(counts.size());
    std::ranges::stable_sort(byFrequency, std::greater{}, [&](std::size_t level) { return counts[level]; });
    TextCollector keys;
    Indices leaders; // Per key.
    Indices leaderOf = allIndices(counts.size());
    Strings merges;
    for (const std::size_t level : byFrequency) {
        const std::string key = caseKey(column.levels[level]);
        if (std::ranges::count_if(key, [](char byte) { return (byte & 0xC0) != 0x80; }) <= 1) continue; // One letter.
        const std::size_t index = keys.indexOf(key);
        if (index == leaders.size()) leaders.push_back(level);
        leaderOf[level] = leaders[index];
        if (leaderOf[level] != level)
            merges.push_back(
                fmt::format("{} as {}", inQuotes(column.levels[level]), inQuotes(column.levels[leaderOf[level]])));
    }
    if (merges.empty()) return;
    respell(column, gather(column.levels, leaderOf));
    table.warnings.push_back(table.location(column.name)
                                 .describe(fmt::format("read {}. To keep them apart, read the column as text (⟦text⟧).",
                                                       listed(merges, 3))));
}

void warnOfMixture(Table& table, const Column& column, const Reading& numbers) {
    const auto word = std::ranges::find_if(
        column.values, [&](double value) { return !std::isnan(value) && !numbers.values[std::size_t(value)]; });
    table.warnings.push_back(
        table.locate(word - column.values.begin(), column.name)
            .describe(
                fmt::format("as a feature or a label, the column is categories, since it has {} such as {} beside {}.",
                            counted(numbers.strays, "word"), inQuotes(column.spell(*word)),
                            counted(numbers.understood, "number"))));
}

/// Numbers among words are written plainly, so that they can still serve as costs where the words name failures.
void writeNumbersPlainly(Column& column, const Reading& numbers) {
    Strings texts = column.levels;
    for (std::size_t level = 0; level < texts.size(); ++level) {
        const double value = numbers.values[level].value_or(undefined);
        if (!std::isnan(value) && parsePlainNumber(texts[level]) != value) texts[level] = formatNumber(value);
    }
    respell(column, texts);
}

/// Whether a column has another decimal mark than its file. One slip must not turn 1.234 into 1234.
bool hasOwnMark(const Reading& usual, const Reading& other) {
    if (usual.strays == 0 || other.strays > 0) return false;
    const auto agree = [](const std::optional<double>& a, const std::optional<double>& b) {
        return !a || std::isnan(*a) || a == b;
    };
    return !usual.prevails() || std::ranges::equal(usual.values, other.values, agree);
}

/// What follows the number in "12.5 kg" or "3ms"; empty if the cell is no such thing.
std::string_view unitOf(std::string_view cell) {
    const std::size_t end = cell.find_last_of("0123456789") + 1;
    const std::string_view unit = trimmed(cell.substr(end));
    if (unit.empty() || unit.size() > 8 || unit.find_first_of(" +-.") != std::string_view::npos) return {};
    const auto isNumber = [](std::string_view text) { return parseNumber(text, '.') || parseNumber(text, ','); };
    return isNumber(cell.substr(0, end)) && !isNumber(cell) ? unit : std::string_view();
}

/// The unit that is typed beside most of a column's numbers, if there is one.
std::string usualUnit(Table& table, const Column& column, const Indices& counts) {
    std::map<std::string_view, std::size_t> uses;
    for (std::size_t level = 0; level < counts.size(); ++level) uses[unitOf(column.levels[level])] += counts[level];
    const std::size_t without = std::exchange(uses[{}], 0);
    const auto [unit, most] = *std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
    const std::size_t cells = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    if (Reading{.understood = most, .strays = cells - most}.prevails() && counts.size() > 2) return std::string(unit);
    if (without == 0 && uses.size() > 2 && counts.size() > 20)
        table.warnings.push_back(table.location(column.name)
                                     .describe("the column is categories, since its numbers have different units. "
                                               "To use them as numbers, write them all in one unit."));
    return {};
}

} // namespace

void settleType(Table& table, Column& column, char decimalMark, const ReadOptions& options) {
    const Indices counts = countLevels(column);
    const std::string unit = usualUnit(table, column, counts);
    const auto readWith = [&](char mark) {
        return read(column, counts, [&](std::string_view cell) {
            if (cell.ends_with(unit)) cell = trimmed(cell.substr(0, cell.size() - unit.size()));
            return parseNumber(cell, mark);
        });
    };
    Reading numbers = readWith(decimalMark);
    if (!options.decimalMark)
        if (Reading other = readWith(decimalMark == '.' ? ',' : '.'); hasOwnMark(numbers, other)) {
            numbers = std::move(other);
            table.warnings.push_back(table.location(column.name)
                                         .describe(fmt::format("read with a decimal {}, unlike the rest of the file.",
                                                               decimalMark == '.' ? "comma" : "point")));
        }
    // A column of nothing but dashes is empty.
    if (numbers.prevails() || numbers.understood + numbers.strays == 0) {
        adopt(column, numbers, ColumnType::Number, adviceFor(unit.empty() ? "number" : "number of " + unit));
        if (!unit.empty())
            table.warnings.push_back(
                table.location(column.name)
                    .describe(fmt::format(
                        "read as numbers with the unit {}. For categories, read the column as text (⟦text⟧).",
                        inQuotes(unit))));
    } else if (!adoptDates(column, counts, options.dateOrder)) {
        if (numbers.understood > 0) {
            warnOfMixture(table, column, numbers);
            writeNumbersPlainly(column, numbers);
        }
        mergeLetterCases(table, column);
    }
}

} // namespace core
