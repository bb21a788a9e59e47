#include "core/io/layout.h"

#include "core/base/limits.h"
#include "core/io/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace core {
namespace {

constexpr std::size_t sampleRows = 60;

struct Row {
    Strings cells;
    std::size_t line = 0;

    [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};

using Rows = std::span<const Row>;

std::optional<double> anyNumber(std::string_view cell) {
    const std::optional<double> withPoint = parseNumber(cell, '.');
    return withPoint ? withPoint : parseNumber(cell, ',');
}

bool isValue(std::string_view cell) {
    return anyNumber(cell) || parseDate(cell, DateOrder::DayFirst) || parseDate(cell, DateOrder::MonthFirst);
}

std::vector<Row> sample(DelimitedText text, char separator, std::size_t skipLines) {
    RecordScanner scanner(text, separator, "");
    scanner.skipLines(skipLines);
    CellSplitter splitter(separator);
    std::vector<Row> rows;
    try {
        for (std::optional<Record> record; rows.size() < sampleRows && (record = scanner.next());) {
            const auto cells = splitter.split(record->text);
            rows.push_back({{cells.begin(), cells.end()}, record->line});
            if (cells.size() > limits::columns) break;
        }
    } catch (const InputError&) {
        return rows; // The separator may be the wrong one. If not, reading the file meets the quote again.
    }
    return rows;
}

/// The width that holds the most cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usualWidth(Rows rows) {
    std::map<std::size_t, std::size_t> counts{{1, 0}};
    for (const Row& row : rows) ++counts[row.cells.size()];
    return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.first * entry.second; });
}

/// What a row has above the columns that hold numbers or dates, and above the others.
struct Evidence {
    Strings words;
    Numbers numbers;
    std::size_t recurring = 0; ///< Texts that occur again in their column.
    std::size_t unique = 0;    ///< Texts that do not.
    std::size_t unusual = 0;   ///< Numbers and dates that are unlike those below.
};

/// Whether a value is a date above numbers, a whole number above fractions, or far from all the numbers below it.
bool isUnusual(const std::string& cell, std::size_t column, Rows below) {
    Numbers others;
    for (const Row& row : below)
        if (const auto number = column < row.cells.size() ? anyNumber(row.cells[column]) : std::nullopt;
            number && !std::isnan(*number))
            others.push_back(*number);
    if (others.size() < 5) return false;
    const std::optional<double> value = anyNumber(cell);
    const auto isWhole = [](double number) { return number == std::trunc(number); };
    if (!value ||
        (cell.find_first_of(".,") == std::string::npos && isWhole(*value) && std::ranges::none_of(others, isWhole)))
        return true;
    const auto [low, high] = std::ranges::minmax(others);
    return *value < low - (high - low) || *value > high + (high - low);
}

Evidence weigh(const Row& row, Rows below, const Strings& missingWords) {
    Evidence evidence;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& cell = row.cells[column];
        if (isMissingWord(cell, missingWords) || isMissingNumber(cell)) continue;
        int balance = 0;
        bool recurs = false;
        for (const Row& other : below) {
            if (column >= other.cells.size() || isMissingWord(other.cells[column], missingWords)) continue;
            balance += isValue(other.cells[column]) ? 1 : -1;
            recurs = recurs || other.cells[column] == cell;
        }
        if (balance < 0) {
            ++(recurs ? evidence.recurring : evidence.unique);
        } else if (isValue(cell)) {
            evidence.numbers.push_back(anyNumber(cell).value_or(undefined));
            evidence.unusual += isUnusual(cell, column, below) ? 1 : 0;
        } else if (balance > 0 || below.empty()) {
            evidence.words.push_back(cell);
        }
    }
    return evidence;
}

/// Whether columns are named by counting: 0, 1, 2 or 2019, 2020, 2021.
bool countsUp(const Numbers& numbers) {
    return std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end() &&
           numbers.size() >= 2 && numbers.front() == std::trunc(numbers.front());
}

/// Nothing, if it could be either.
std::optional<bool> isHeader(Rows rows, const Strings& missingWords) {
    const Evidence evidence = weigh(rows.front(), rows.subspan(1), missingWords);
    if (!evidence.words.empty()) {
        if (evidence.words.size() > evidence.numbers.size() || countsUp(evidence.numbers)) return true;
        return std::nullopt;
    }
    if (evidence.numbers.empty()) return 2 * evidence.recurring <= rows.front().filled();
    if (evidence.recurring > 0 || !countsUp(evidence.numbers)) return false;
    const bool likeNames = evidence.numbers.size() >= 4 || evidence.unique > 0 || evidence.unusual > 1;
    return likeNames ? std::nullopt : std::optional(false);
}

/// Whether a first row that is taken for data has enough of a header about it to tell the user.
bool resemblesHeader(Rows rows, const Strings& missingWords) {
    const Evidence evidence = weigh(rows.front(), rows.subspan(1), missingWords);
    if (evidence.numbers.empty()) return evidence.unique > 0;
    if (evidence.recurring > 0) return false;
    const bool counts = countsUp(evidence.numbers) && (evidence.numbers.size() > 2 || evidence.unusual > 0);
    return counts || evidence.unique > 0 || 2 * evidence.unusual >= evidence.numbers.size();
}

/// What the known columns say of a first row, if anything: it names most of them, or they never had names.
std::optional<bool> isKnownHeader(const Row& row, const Schema& known) {
    if (known.fields.empty()) return std::nullopt;
    std::set<std::string> cells;
    for (const std::string& cell : row.cells) cells.insert(caseKey(cell));
    const std::size_t named = std::ranges::count_if(
        known.fields, [&](const Schema::Field& field) { return cells.contains(caseKey(field.name)); });
    if (2 * named > known.fields.size()) return true;
    return known.headerlessWidth > 0 ? std::optional(false) : std::nullopt;
}

/// Whether the first row has words above all the columns of numbers, and nothing that the rows below have.
bool isSubheader(Rows rows, const Strings& missingWords) {
    if (rows.size() < 3) return false;
    const Evidence evidence = weigh(rows.front(), rows.subspan(1), missingWords);
    const bool wordsDiffer = std::ranges::adjacent_find(evidence.words, std::not_equal_to{}) != evidence.words.end();
    return wordsDiffer && evidence.numbers.empty() && evidence.recurring == 0; // Not "failed,failed".
}

bool isCaption(const Row& row) {
    return (row.filled() == 1 && !row.cells.front().empty() && !isValue(row.cells.front())) ||
           row.cells.front().starts_with("# ");
}

/// How many rows stand above the table.
std::size_t countTitles(Rows rows, std::size_t width, const Strings& missingWords) {
    if (width == 1 || std::ranges::none_of(rows, [](const Row& row) { return row.filled() > 1; })) return 0;
    // A title with several cells is passed over only where a header follows: it might be a damaged row of data.
    const auto isFull = [&](const Row& row) { return row.cells.size() + 1 >= width && 2 * row.filled() > width; };
    const auto heads = [&](std::size_t index) {
        return index + 1 < rows.size() && !weigh(rows[index], rows.subspan(index + 1), missingWords).words.empty() &&
               isHeader(rows.subspan(index), missingWords) == true;
    };
    std::size_t first = 0;
    while (first < rows.size() && (!isFull(rows[first]) || isCaption(rows[first]))) ++first;
    const auto outdoes = [&](std::size_t index) { return heads(index) && rows[index].filled() > rows[first].filled(); };
    std::size_t wide = first;
    while (wide < rows.size() && rows[wide].cells.size() < width) ++wide;
    if (wide > first && outdoes(wide)) first = wide;
    while (outdoes(first + 1)) ++first;
    if (heads(first)) return first;
    // NumPy writes the header as a comment.
    if (first > 0 && isFull(rows[first - 1]) && rows[first - 1].filled() > 1 && heads(first - 1)) return first - 1;
    return std::ranges::find_if_not(rows.first(rows.size() - 1), isCaption) - rows.begin();
}

} // namespace

std::optional<char> detectSeparator(std::string_view text, std::size_t skipLines) {
    std::optional<char> best;
    std::size_t mostRows = 0;
    // The comma comes last and loses ties, since decimal commas cut rows evenly too.
    for (const char candidate : {'\t', ';', '|', ','}) {
        const auto [width, rows] = usualWidth(sample({text}, candidate, skipLines));
        if (width > 1 && rows > mostRows) std::tie(best, mostRows) = std::pair(candidate, rows);
    }
    return best;
}

Layout detectLayout(DelimitedText text, char separator, const Table::Source& source, const ReadOptions& options,
                    const Schema& known) {
    const Strings& missingWords = options.missingWords;
    Layout layout{.separator = separator, .linesAbove = options.skipLines.value_or(0)};
    if (const char mark = layout.separator; mark != '\t' && (mark < ' ' || mark > '~' || mark == '"'))
        throw InputError("The separator must be a tab or one ASCII character other than a quote (⟦separator⟧).");
    const std::vector<Row> all = sample(text, layout.separator, layout.linesAbove);
    if (all.empty()) return layout;
    if (all.back().cells.size() > limits::columns)
        throw InputError(source.at(all.back().line),
                         fmt::format("the row has more than the limit of {}. Use libsvm for it.",
                                     counted(limits::columns, "column")));
    const bool startsAtOnce = options.skipLines || isKnownHeader(all.front(), known) == true;
    const std::size_t titles = startsAtOnce ? 0 : countTitles(all, usualWidth(all).first, missingWords);
    const Rows rows = Rows(all).subspan(titles);
    layout.hasTitle = titles > 0;
    layout.linesAbove = rows.front().line - 1;

    const std::optional<bool> settled = options.header ? options.header : isKnownHeader(rows.front(), known);
    const std::optional<bool> header = settled ? settled : isHeader(rows, missingWords);
    if (!header) {
        const Strings words = weigh(rows.front(), rows.subspan(1), missingWords).words;
        throw InputError(
            source.at(rows.front().line),
            fmt::format("this could be a header or a row of data{}. Choose how to read the first row (⟦header⟧ or "
                        "⟦no-header⟧).",
                        words.empty() ? "" : fmt::format(" with a stray word, {}", inQuotes(words.front()))));
    }
    layout.hasHeader = *header;
    layout.mayHaveHeader = !*header && !settled && resemblesHeader(rows, missingWords);
    layout.hasSubheader = *header && !options.skipLines && isSubheader(rows.subspan(1), missingWords);

    // Some programs end each row with a separator, but not the header; others the header alone.
    layout.width = rows.front().cells.size();
    const std::size_t below = rows.size() > 1 ? usualWidth(rows.subspan(1)).first : layout.width;
    const auto surplusIsEmpty = [&](const Row& row) {
        const std::size_t shared = std::min({below, layout.width, row.cells.size()});
        return std::all_of(row.cells.begin() + shared, row.cells.end(), [](auto& cell) { return cell.empty(); });
    };
    if (layout.hasHeader && std::ranges::all_of(rows, surplusIsEmpty)) layout.width = below;
    return layout;
}

char detectDecimalMark(std::span<const Record> records, char separator, const std::string& path,
                       std::optional<char> usual) {
    constexpr std::size_t enoughVotes = 500;
    std::size_t points = 0;
    std::size_t commas = 0;
    std::optional<InputError> doubt;
    CellSplitter splitter(separator);
    const auto has = [](std::string_view text, char mark) { return text.find(mark) != std::string_view::npos; };
    for (const Record& record : records) {
        if (points + commas >= enoughVotes) break;
        if (!has(record.text, '.') && !has(record.text, separator == ',' ? '"' : ',')) continue;
        for (const std::string_view cell : splitter.split(record.text)) {
            if ((!has(cell, '.') && !has(cell, ',')) || (separator == ',' && cell.starts_with('(')))
                continue; // Perhaps a tuple.
            const bool withPoint = parseNumber(cell, '.').has_value();
            const bool withComma = parseNumber(cell, ',').has_value();
            if (withPoint != withComma) ++(withPoint ? points : commas);
            const bool unsettled = separator == ';' || (separator != ',' && has(cell, ','));
            if (withPoint && withComma && unsettled && !doubt)
                doubt.emplace(Location{path, record.line},
                              fmt::format("{} could have a decimal mark or a thousands separator, and no other number "
                                          "settles it. Name the mark (⟦decimal⟧).",
                                          inQuotes(cell)));
        }
    }
    if (points + commas == 0 && usual) return *usual;
    if (points + commas == 0 && doubt) throw InputError(*doubt);
    return commas > points ? ',' : '.';
}

bool endsInTotals(std::span<const Record> records, char separator, char decimalMark) {
    constexpr std::array<std::string_view, 8> labels{"tota",   "grand total", "sum",  "somm",
                                                     "gesamt", "итого",       "合计", "合計"};
    const auto isLabel = [&](std::string_view cell) {
        const std::string key = caseKey(cell);
        return std::ranges::any_of(labels, [&](std::string_view label) { return key.starts_with(label); });
    };
    CellSplitter splitter(separator);
    const auto lastCells = splitter.split(records.back().text);
    const Strings last(lastCells.begin(), lastCells.end());
    const auto label = std::ranges::find_if(last, isLabel);
    if (label == last.end() || records.size() < 4) return false;

    Numbers sums(last.size());
    Numbers magnitudes(last.size());
    for (const Record& record : records.first(records.size() - 1)) {
        const auto cells = splitter.split(record.text);
        if (cells.size() != last.size() || cells[label - last.begin()] == *label) return false; // Just a category.
        for (std::size_t column = 0; column < cells.size(); ++column)
            if (const double value = parseNumber(cells[column], decimalMark).value_or(0); std::isfinite(value)) {
                sums[column] += value;
                magnitudes[column] = std::max(magnitudes[column], std::abs(value));
            }
    }
    // A sum that is no larger than the values above, as that of labels -1 and 1 can be, proves nothing.
    return std::ranges::any_of(allIndices(last.size()), [&](std::size_t column) {
        const double total = parseNumber(last[column], decimalMark).value_or(undefined);
        return std::abs(total) > magnitudes[column] && std::abs(total - sums[column]) <= 1e-3 * std::abs(sums[column]);
    });
}

} // namespace core
