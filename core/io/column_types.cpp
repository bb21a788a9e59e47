#include "core/io/column_types.h"

#include "core/io/cells.h"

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
    return concat("is not a ", type, ", unlike the rest of the column. Correct it, read it as missing (--missing), ",
                  "or read the column as categories (--text).");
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
            if (dayFirst.values[level] == monthFirst.values[level] || isMissingNumber(column.levels[level])) continue;
            dayFirst.values[level].reset();
            advice = "could have the day or the month first, and no other date settles it. Say which (--date-order).";
        }
    adopt(column, monthFirst.understood > dayFirst.understood ? monthFirst : dayFirst, ColumnType::Date, advice);
    return true;
}

/// "Yes" and "yes" become the more frequent of the two. Single letters stay apart: there, case tends to mean something.
void mergeLetterCases(Table& table, Column& column, const Indices& counts) {
    Indices byFrequency = allIndices(counts.size());
    std::ranges::stable_sort(byFrequency, std::greater{}, [&](std::size_t level) { return counts[level]; });
    std::map<std::wstring, std::size_t> leaders;
    Indices leaderOf = allIndices(counts.size());
    Strings merges;
    for (const std::size_t level : byFrequency) {
        std::wstring key = caseKey(column.levels[level]);
        if (key.size() > 1) leaderOf[level] = leaders.try_emplace(std::move(key), level).first->second;
        if (leaderOf[level] != level)
            merges.push_back(concat(inQuotes(column.levels[level]), " as ", inQuotes(column.levels[leaderOf[level]])));
    }
    if (merges.empty()) return;
    const Strings written = std::exchange(column.levels, {});
    LevelIndex index;
    for (double& value : column.values)
        if (!std::isnan(value)) value = index.valueOf(written[leaderOf[std::size_t(value)]], column.levels);
    table.warnings.push_back(
        table.location(column.name).describe(concat("read ", listed(merges, 3), ". To keep them apart, use --text.")));
}

void warnOfMixture(Table& table, const Column& column, const Reading& numbers) {
    const auto word = std::ranges::find_if(
        column.values, [&](double value) { return !std::isnan(value) && !numbers.values[std::size_t(value)]; });
    table.warnings.push_back(
        table.locate(word - column.values.begin(), column.name)
            .describe(concat("the column is read as categories, since it has ", counted(numbers.strays, "word"),
                             " such as ", inQuotes(column.spell(*word)), " beside ",
                             counted(numbers.understood, "number"), '.')));
}

} // namespace

void settleType(Table& table, Column& column, char decimalMark, const ReadOptions& options) {
    Indices counts(column.levels.size());
    for (const double value : column.values)
        if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
    const auto readWith = [&](char mark) {
        return read(column, counts, [&](std::string_view cell) { return parseNumber(cell, mark); });
    };
    Reading numbers = readWith(decimalMark);
    if (!options.decimalMark)
        if (Reading other = readWith(decimalMark == '.' ? ',' : '.'); other.strays == 0) numbers = std::move(other);
    if (numbers.prevails()) {
        adopt(column, numbers, ColumnType::Number, adviceFor("number"));
    } else if (!adoptDates(column, counts, options.dateOrder)) {
        if (numbers.understood > 0 && numbers.strays > 0) warnOfMixture(table, column, numbers);
        mergeLetterCases(table, column, counts);
    }
}

} // namespace core
