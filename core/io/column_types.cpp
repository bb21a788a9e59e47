#include "core/io/column_types.h"

#include "core/io/cells.h"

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

/// A level that `parse` reads as it does one of the markers is missing.
template <class Parse> Reading read(const Column& column, const Indices& counts, const Strings& markers, Parse parse) {
    Numbers marked;
    for (const std::string& marker : markers) marked.push_back(parse(marker).value_or(undefined));
    Reading reading;
    reading.values.reserve(counts.size());
    for (std::size_t level = 0; level < counts.size(); ++level) {
        const std::optional<double> value = parse(column.levels[level]);
        const bool missing = isMissingNumber(column.levels[level]) || (value && std::ranges::count(marked, *value) > 0);
        reading.values.push_back(missing ? undefined : value);
        if (!missing) (value ? reading.understood : reading.strays) += counts[level];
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
    column.wordsTakenForMissing = {};
    column.type = type;
    column.strayAdvice = std::move(strayAdvice);
}

std::string adviceFor(std::string_view type) {
    return fmt::format("is not a {}, unlike the rest of the column. Correct it, read it as missing (⟦missing⟧), or "
                       "read the column as categories (⟦text⟧).",
                       type);
}

char otherMark(char mark) {
    return mark == '.' ? ',' : '.';
}

std::optional<double> numberIn(std::string_view cell, char mark, std::string_view unit) {
    if (cell.ends_with(unit)) cell = trimmed(cell.substr(0, cell.size() - unit.size()));
    return parseNumber(cell, mark);
}

Reading readNumbersIn(const Column& column, const Indices& counts, char mark, std::string_view unit,
                      const ReadOptions& options) {
    return read(column, counts, options.missingWords,
                [&](std::string_view cell) { return numberIn(cell, mark, unit); });
}

Reading readDatesIn(const Column& column, const Indices& counts, bool dayFirst, const ReadOptions& options) {
    const DateOrder order = dayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
    return read(column, counts, options.missingWords, [&](std::string_view cell) { return parseDate(cell, order); });
}

/// Whether both readings give the level a value, and not the same.
bool isAmbiguous(const Reading& one, const Reading& other, std::size_t level) {
    const double first = one.values[level].value_or(undefined);
    const double second = other.values[level].value_or(undefined);
    return first < second || first > second;
}

/// Gives each value the text of its first level.
void noteSpellings(Column& column, const Reading& reading) {
    for (std::size_t level = 0; level < column.levels.size(); ++level)
        if (const double value = reading.values[level].value_or(undefined); !std::isnan(value))
            column.spellings.try_emplace(value, column.levels[level]);
}

/// Among dates with a time of day, midnight has one too, so that all are written alike.
void spellMidnights(Column& column) {
    if (std::ranges::none_of(column.values, [](double day) { return day > std::floor(day); })) return;
    for (const double day : column.values)
        if (day == std::floor(day) && !column.spellings.contains(day))
            column.spellings.emplace(day, column.spell(day) + " 00:00:00");
}

/// Reads dates in the given order. Without one, `mayDetect` lets some dates settle it for the others.
/// Changes nothing and returns false if it is to detect, and most cells are no dates.
bool adoptDates(Column& column, const Indices& counts, std::optional<bool> dayFirst, bool mayDetect,
                const ReadOptions& options, bool keepsSpellings = false) {
    if (options.dateOrder) dayFirst = options.dateOrder == DateOrder::DayFirst;
    Reading byDay = readDatesIn(column, counts, true, options);
    const Reading byMonth = readDatesIn(column, counts, false, options);
    if (mayDetect && !dayFirst && byDay.understood != byMonth.understood)
        dayFirst = byDay.understood > byMonth.understood;
    const Reading& chosen = dayFirst.value_or(true) ? byDay : byMonth;
    if (mayDetect && !chosen.prevails()) return false;
    std::string advice = adviceFor("date");
    if (!mayDetect && dayFirst)
        advice = fmt::format(
            "is not a date with the {} first, as the earlier rows' are. Correct it, or name the order (⟦date-order⟧).",
            *dayFirst ? "day" : "month");
    for (std::size_t level = 0; !dayFirst && level < counts.size(); ++level) {
        if (!byDay.values[level]) byDay.values[level] = byMonth.values[level];
        const bool dotted = column.levels[level].find('.') <= 2; // Those who write 01.02.2024 put the day first.
        if (dotted || !isAmbiguous(byDay, byMonth, level)) continue;
        byDay.values[level].reset();
        advice =
            fmt::format("could have the day or the month first, and no {} settles it. Choose the order (⟦date-order⟧).",
                        mayDetect ? "other date" : "date of the earlier rows");
    }
    column.notation.dayFirst = dayFirst;
    if (keepsSpellings) noteSpellings(column, chosen);
    adopt(column, chosen, ColumnType::Date, advice);
    spellMidnights(column);
    return true;
}

/// Reads months or clock times, and keeps their spellings, which a date's would not resemble. Returns false and changes
/// nothing if the column is something else. To be detected, every cell with a digit must fit: a season such as 2019-20
/// and a lap time such as 31:05 are no slips.
bool adoptTimes(Column& column, const Indices& counts, ColumnType type, bool mayDetect, const ReadOptions& options) {
    const bool isClock = type == ColumnType::Clock;
    const Reading times = read(column, counts, options.missingWords, isClock ? parseClock : parseMonth);
    const auto misfits = [&](std::size_t level) {
        return !times.values[level] && column.levels[level].find_first_of("0123456789") != std::string::npos;
    };
    if (mayDetect ? !times.prevails() || std::ranges::any_of(allIndices(counts.size()), misfits)
                  : !isClock && times.understood == 0)
        return false;
    constexpr std::size_t mostSpellings = 1440; // One for each minute.
    if (!isClock || counts.size() <= mostSpellings) noteSpellings(column, times);
    adopt(column, times, type, adviceFor(isClock ? "time of day" : "month"));
    return true;
}

/// False if the first levels already show too many cells that are no kind of date or time, which spares reading the
/// rest.
bool mayHoldTimes(const Column& column, const Indices& counts) {
    constexpr std::size_t enough = 100;
    std::size_t fitting = 0;
    std::size_t strays = 0;
    for (std::size_t level = 0; level < counts.size() && fitting < enough; ++level) {
        const std::string& cell = column.levels[level];
        if (isMissingNumber(cell) || parseDate(cell, DateOrder::DayFirst) || parseDate(cell, DateOrder::MonthFirst) ||
            parseMonth(cell) || parseClock(cell))
            ++fitting;
        else
            strays += counts[level];
        if (!Reading{.understood = column.values.size() - strays, .strays = strays}.prevails()) return false;
    }
    return true;
}

/// Gives each level a new text. Those that get the same become one.
void respell(Column& column, const Strings& texts) {
    LevelIndex index;
    Strings levels;
    for (double& value : column.values)
        if (!std::isnan(value)) value = index.valueOf(texts[std::size_t(value)], levels);
    column.levels = std::move(levels);
}

/// "Yes" and "yes" become the more frequent of the two.
void mergeLetterCases(Table& table, Column& column) {
    const auto lacks = [&](char first, char last) {
        const auto fits = [=](char byte) { return (byte & 0x80) == 0 && (byte < first || byte > last); };
        return std::ranges::all_of(column.levels,
                                   [&](const std::string& text) { return std::ranges::all_of(text, fits); });
    };
    if (lacks('A', 'Z') || lacks('a', 'z')) return;
    const Indices counts = countLevels(column);
    Indices byFrequency = allIndices(counts.size());
    std::ranges::stable_sort(byFrequency, std::greater{}, [&](std::size_t level) { return counts[level]; });
    LevelIndex keyIndex;
    Strings keys;
    Indices leaders; // Per key.
    Indices leaderOf = allIndices(counts.size());
    Strings merges;
    for (const std::size_t level : byFrequency) {
        const auto index = std::size_t(keyIndex.valueOf(categoryKey(column.levels[level]), keys));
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

/// Notes what the numbers among words mean, so that they can still serve as costs where the words name failures.
void noteNumbers(Column& column, const Reading& numbers) {
    const Numbers plain = column.levelsAsNumbers();
    for (std::size_t level = 0; level < plain.size(); ++level)
        if (const double value = numbers.values[level].value_or(undefined); !std::isnan(value) && plain[level] != value)
            column.spellings.try_emplace(value, column.levels[level]);
}

/// Spellings of one number that the column cannot keep apart, such as $5 and $5.00, become the first.
void mergeSpellings(Column& column, const Reading& numbers) {
    const Numbers noted = column.levelsAsNumbers();
    Strings texts = column.levels;
    for (std::size_t level = 0; level < texts.size(); ++level)
        if (const double value = numbers.values[level].value_or(undefined); !std::isnan(value) && noted[level] != value)
            texts[level] = column.spellings.at(value);
    respell(column, texts);
}

/// "(64,32)" and "(128,256)" are Python's tuples, unless other cells show the brackets to be an accountant's.
bool holdsTuples(const Column& column) {
    const auto isTuple = [](const std::string& cell) {
        return cell.starts_with('(') && cell.find_first_not_of("(), 0123456789") == std::string::npos;
    };
    return std::ranges::all_of(column.levels, isTuple) &&
           std::ranges::any_of(column.levels,
                               [](const std::string& cell) { return cell.find(',') != std::string::npos; });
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
    std::size_t end = cell.size();
    while (end > 0 && (cell[end - 1] < '0' || cell[end - 1] > '9')) --end;
    if (end == 0 || end == cell.size()) return {};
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

/// Makes missing the levels that are numbers in another unit than the column's, and says so.
void dropOtherUnits(Table& table, const Column& column, const Indices& counts, Reading& numbers) {
    std::size_t cells = 0;
    std::string_view example;
    for (std::size_t level = 0; level < counts.size(); ++level) {
        if (numbers.values[level] || unitOf(column.levels[level]).empty()) continue;
        numbers.values[level] = undefined;
        if (cells == 0) example = column.levels[level];
        cells += counts[level];
    }
    if (cells == 0) return;
    table.warnings.push_back(
        table.location(column.name)
            .describe(fmt::format("the model was trained on {0}, so it takes {1} in another unit, such as {2}, as "
                                  "missing. Convert to {0}.",
                                  inQuotes(column.notation.unit), counted(cells, "cell"), inQuotes(example))));
}

void imposeNumbers(Table& table, Column& column, const Indices& counts, const ReadOptions& options,
                   bool otherUnitIsMissing) {
    const char mark = column.notation.decimalMark.value_or('.');
    const std::string& unit = column.notation.unit;
    Reading numbers = readNumbersIn(column, counts, mark, unit, options);
    std::string advice =
        fmt::format("is not a number{}, as the earlier rows' cells are. Correct it, or read it as missing (⟦missing⟧).",
                    unit.empty() ? "" : " of " + unit);
    if (numbers.strays > 0 && !options.decimalMark) {
        // 0,5 means the same under any habit. But beside it, 1,234 can no longer be trusted to follow the known one.
        const Reading other = readNumbersIn(column, counts, otherMark(mark), unit, options);
        const auto needsOther = [&](std::size_t level) { return !numbers.values[level] && other.values[level]; };
        bool mixed = false;
        for (std::size_t level = 0; level < counts.size(); ++level) mixed = mixed || needsOther(level);
        for (std::size_t level = 0; mixed && level < counts.size(); ++level)
            if (needsOther(level)) {
                numbers.values[level] = other.values[level];
            } else if (isAmbiguous(numbers, other, level)) {
                numbers.values[level].reset();
                advice = "is unclear, since this file has another decimal mark than the earlier rows. Name its mark "
                         "(⟦decimal⟧).";
            }
    }
    if (otherUnitIsMissing && !unit.empty()) dropOtherUnits(table, column, counts, numbers);
    adopt(column, numbers, ColumnType::Number, advice);
}

} // namespace

void imposeType(Table& table, Column& column, const Schema::Field& field, const ReadOptions& options,
                bool isToPredict) {
    const Indices counts = countLevels(column);
    if (field.notation.decimalMark && !options.decimalMark) column.notation.decimalMark = field.notation.decimalMark;
    column.notation.unit = field.notation.unit;
    if (field.type == ColumnType::Number)
        imposeNumbers(table, column, counts, options, isToPredict);
    else if (field.type == ColumnType::Text)
        noteNumbers(column, readNumbersIn(column, counts, column.notation.decimalMark.value_or('.'), {}, options));
    else if (!adoptTimes(column, counts, field.type, false, options))
        adoptDates(column, counts, field.notation.dayFirst, false, options, isToPredict);
}

void settleDates(Column& column, const ReadOptions& options) {
    column.type = ColumnType::Date;
    column.strayAdvice = adviceFor("date");
    if (options.dateOrder) column.notation.dayFirst = options.dateOrder == DateOrder::DayFirst;
    spellMidnights(column);
}

void settleType(Table& table, Column& column, const ReadOptions& options) {
    if (holdsTuples(column)) return;
    const char fileMark = column.notation.decimalMark.value_or('.');
    const Indices counts = countLevels(column);
    const std::string unit = usualUnit(table, column, counts);
    Reading numbers = readNumbersIn(column, counts, fileMark, unit, options);
    const std::size_t stray =
        std::ranges::find_if_not(numbers.values, &std::optional<double>::has_value) - numbers.values.begin();
    if (!options.decimalMark && stray < counts.size() && numberIn(column.levels[stray], otherMark(fileMark), unit))
        if (Reading other = readNumbersIn(column, counts, otherMark(fileMark), unit, options);
            hasOwnMark(numbers, other)) {
            numbers = std::move(other);
            column.notation.decimalMark = otherMark(fileMark);
            table.warnings.push_back(table.location(column.name)
                                         .describe(fmt::format("read with a decimal {}, unlike the rest of the file.",
                                                               fileMark == '.' ? "comma" : "point")));
        }
    // A column of nothing but dashes is empty.
    if (numbers.prevails() || numbers.understood + numbers.strays == 0) {
        adopt(column, numbers, ColumnType::Number, adviceFor(unit.empty() ? "number" : "number of " + unit));
        column.notation.unit = unit;
        if (!unit.empty())
            table.warnings.push_back(
                table.location(column.name)
                    .describe(fmt::format(
                        "read as numbers with the unit {}. For categories, read the column as text (⟦text⟧).",
                        inQuotes(unit))));
    } else if (!mayHoldTimes(column, counts) || (!adoptDates(column, counts, std::nullopt, true, options) &&
                                                 !adoptTimes(column, counts, ColumnType::Date, true, options) &&
                                                 !adoptTimes(column, counts, ColumnType::Clock, true, options))) {
        if (numbers.understood > 0) {
            warnOfMixture(table, column, numbers);
            noteNumbers(column, numbers);
            mergeSpellings(column, numbers);
        }
        mergeLetterCases(table, column);
    }
}

} // namespace core
