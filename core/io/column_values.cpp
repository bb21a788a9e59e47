#include "core/io/column_values.h"

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/cells.h"
#include "core/io/column_types.h"
#include "core/io/reserve.h"
#include "core/io/short_decimal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>

namespace core {
namespace {

constexpr std::size_t rowsPerPiece = 4096;
constexpr std::size_t rowsAtOnce = 16;

/// Digits that a number would not give back: 00123, or more than a double holds.
bool isCode(std::string_view cell) {
    return (cell.size() > 15 || (cell.size() > 1 && cell.front() == '0')) &&
           std::ranges::all_of(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Reads the cells as numbers, and as text the columns where that fails.
class ColumnFiller {
public:
    ColumnFiller(Table& table, const WrittenRows& rows, const ReadOptions& options, bool isToPredict,
                 const Control& control)
        : m_table(table),
          m_records(rows.records),
          m_layout(rows.layout),
          m_decimalMark(rows.decimalMark),
          m_fields(rows.fields),
          m_options(options),
          m_isToPredict(isToPredict),
          m_control(control),
          m_missingWords(options.missingWords),
          m_splitter(rows.layout.separator),
          m_notes(rows.layout.width) {}

    void fill() {
        planColumns();
        takeRoom();
        readFirstRows();
        // Among many columns of words, splitting each row twice would cost more than the threads save.
        if (const Indices wordy = unreadWords(); 2 * wordy.size() >= m_layout.width)
            readTexts(wordy, true);
        else
            readNumbers();
        readTexts(unreadWords());
        for (std::size_t index = 0; index < m_layout.width; ++index) settle(index);
        for (std::size_t index = 0; index < m_layout.width; ++index) keepSpellings(index);
    }

private:
    /// What is known of one column, or what one piece of the rows found out about it.
    struct Notes {
        bool needsText = false;  ///< It cannot be read as numbers alone, nor as dates alone.
        bool holdsDates = false; ///< Its first cell is a date, year first, so it is tried as such in place of numbers.
        bool hasCodes = false;
        bool isDecorated = false; ///< With thousands separators, a percent sign or the like.
        bool hasLongNumbers = false;
        Indices writtenNan;
    };

    [[noreturn]] void refuseRagged(const Record& record, std::size_t width) const {
        throw InputError(m_table.sources.front().at(record.line),
                         fmt::format("the row has {}, but the {} has {}. Add or remove a separator, or put quotes "
                                     "round a cell that holds one.",
                                     counted(width, "cell"), m_layout.hasHeader ? "header" : "first row",
                                     m_layout.width));
    }

    /// Marks the columns that are not to be tried as numbers in the file's own notation.
    void planColumns() {
        for (std::size_t index = 0; index < m_layout.width; ++index) {
            Notation& notation = m_table.columns[index].notation;
            notation.decimalMark = m_decimalMark;
            const Schema::Field* field = m_fields[index];
            notation.verbatim = notation.verbatim || (field && field->notation.verbatim);
            m_notes[index].needsText =
                notation.verbatim || (field && (field->type != ColumnType::Number || !field->notation.unit.empty() ||
                                                field->notation.decimalMark != m_decimalMark));
        }
    }

    void takeRoom() {
        // Short rows under a wide header must not make us take room for cells that are not there.
        const auto isShort = [&](const Record& record) { return record.text.size() + 1 < m_layout.width; };
        if (std::ranges::any_of(m_records, isShort))
            for (const Record& record : m_records) cellsOf(record, m_splitter);
        parallelFor(m_layout.width, m_control.quiet(), [&](std::size_t column, const Control&) {
            reserveToFill(m_table.columns[column].values, m_records.size());
            m_table.columns[column].values.resize(m_records.size());
        });
    }

    /// Most columns of dates or words show what they are in the first rows.
    void readFirstRows() {
        const auto first = cellsOf(m_records.front(), m_splitter);
        for (std::size_t index = 0; index < m_layout.width; ++index)
            m_notes[index].holdsDates =
                !m_fields[index] && m_options.missingWords.empty() && parseYearFirst(first[index]);
        Numbers values(m_layout.width);
        for (std::size_t row = 0; row < std::min(rowsAtOnce, m_records.size()); ++row)
            readRow(row, values, m_notes, m_splitter);
        for (Notes& notes : m_notes) notes = {.needsText = notes.needsText, .holdsDates = notes.holdsDates};
    }

    [[nodiscard]] Indices unreadWords() const {
        Indices wordy = allIndices(m_layout.width);
        std::erase_if(wordy, [&](std::size_t index) {
            return !m_notes[index].needsText || m_table.columns[index].type == ColumnType::Text;
        });
        return wordy;
    }

    std::span<const std::string_view> cellsOf(const Record& record, CellSplitter& splitter) const {
        const auto cells = splitter.split(record.text, record.isTidy);
        if (cells.size() != m_layout.width) refuseRagged(record, cells.size());
        return cells;
    }

    /// The short cut that nearly every cell of a large table takes. Returns the length of the number that `text` starts
    /// with, if that is a whole cell, and otherwise 0.
    [[gnu::always_inline]] static std::size_t readPlainNumber(std::string_view text, char separator, double& value,
                                                              Notes& notes) {
        const ShortDecimal number = notes.hasLongNumbers ? ShortDecimal{} : shortDecimalAt(text);
        if (number.length == 0 || (number.length < text.size() && text[number.length] != separator))
            return readLongNumber(text, separator, value, notes);
        if (!number.hasPoint && isCode(text.substr(0, number.length))) notes.hasCodes = true;
        value = number.value;
        return number.length;
    }

    /// The same with an exponent, or with more digits.
    static std::size_t readLongNumber(std::string_view text, char separator, double& value, Notes& notes) {
        double number = 0;
        const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        const std::string_view cell(text.data(), stop);
        if (error != std::errc() || std::isnan(number) || (cell.size() < text.size() && *stop != separator)) return 0;
        notes.hasLongNumbers = notes.hasLongNumbers || cell.size() > 16;
        notes.hasCodes = notes.hasCodes || isCode(cell);
        value = number;
        return cell.size();
    }

    [[nodiscard]] double unlessMarked(double value) const {
        return !m_options.missingWords.empty() && m_missingWords.contains(value) ? undefined : value;
    }

    double readNumber(std::string_view cell, std::size_t row, Notes& notes) const {
        double value = undefined;
        if (notes.holdsDates && !isMissingWord(cell)) {
            const std::optional<double> day = parseYearFirst(cell);
            notes.needsText = !day;
            return day.value_or(undefined);
        }
        if (m_decimalMark != '.' || cell.empty() || readPlainNumber(cell, '\0', value, notes) != cell.size()) {
            notes.hasCodes = notes.hasCodes || isCode(cell);
            if (m_missingWords.contains(cell, m_decimalMark)) return undefined;
            // Only the whole column tells a tuple from an accountant's negative number.
            const std::optional<double> number =
                cell.starts_with('(') ? std::nullopt : parseNumber(cell, m_decimalMark);
            value = number.value_or(undefined);
            if (!number)
                notes.needsText = !isMissingWord(cell);
            else if (std::isnan(value))
                notes.writtenNan.push_back(row);
            else if (m_decimalMark == '.')
                notes.isDecorated = true;
        }
        return unlessMarked(value);
    }

    /// Plain numbers at the row's start find their own ends, so only the rest is split into cells.
    void readRow(std::size_t row, std::span<double> values, std::span<Notes> notes, CellSplitter& splitter) const {
        const char separator = m_layout.separator;
        const bool endsNumbers = separator == ',' || separator == ';' || separator == '\t' || separator == '|';
        std::string_view rest = m_records[row].text;
        std::size_t column = 0;
        for (; endsNumbers && m_decimalMark == '.' && !notes[column].needsText && !notes[column].holdsDates; ++column) {
            double value = undefined;
            const std::size_t length = readPlainNumber(rest, separator, value, notes[column]);
            const bool isLast = column + 1 == values.size();
            if (isLast != (length == rest.size()) || (length == 0 && !rest.starts_with(separator))) break;
            values[column] = unlessMarked(value);
            if (isLast) return;
            rest.remove_prefix(length + 1);
        }
        const auto cells = splitter.split(rest, m_records[row].isTidy);
        if (column + cells.size() != values.size())
            refuseRagged(m_records[row], splitter.split(m_records[row].text).size());
        for (const std::string_view cell : cells) {
            if (!notes[column].needsText) values[column] = readNumber(cell, row, notes[column]);
            ++column;
        }
    }

    /// A few rows are gathered before they go to the columns, whose addresses compete for the same places in the cache.
    void readPiece(std::size_t piece, std::vector<Notes>& notes) {
        CellSplitter splitter(m_layout.separator);
        const std::size_t width = m_layout.width;
        const std::size_t end = std::min(m_records.size(), (piece + 1) * rowsPerPiece);
        Numbers gathered(std::min(rowsAtOnce, end) * width);
        for (std::size_t first = piece * rowsPerPiece; first < end; first += rowsAtOnce) {
            const std::size_t count = std::min(rowsAtOnce, end - first);
            for (std::size_t at = 0; at < count; ++at)
                readRow(first + at, std::span(gathered).subspan(at * width, width), notes, splitter);
            for (std::size_t column = 0; column < width; ++column) {
                double* values = &m_table.columns[column].values[first];
                for (std::size_t at = 0; at < count; ++at) values[at] = gathered[at * width + column];
            }
        }
    }

    void readNumbers() {
        std::vector<std::vector<Notes>> pieces((m_records.size() + rowsPerPiece - 1) / rowsPerPiece, m_notes);
        parallelFor(pieces.size(), m_control,
                    [&](std::size_t piece, const Control&) { readPiece(piece, pieces[piece]); });
        for (std::size_t column = 0; column < m_layout.width; ++column) {
            Notes& all = m_notes[column];
            for (const std::vector<Notes>& notes : pieces) {
                all.needsText = all.needsText || notes[column].needsText;
                all.hasCodes = all.hasCodes || notes[column].hasCodes;
                all.isDecorated = all.isDecorated || notes[column].isDecorated;
                append(all.writtenNan, notes[column].writtenNan);
            }
        }
    }

    /// Whether a cell that is read as text is missing. If so, the column notes how it was written.
    bool takeAsMissing(Column& column, std::size_t row, std::string_view cell) const {
        if (cell.empty()) return true;
        const bool isOwn = !m_options.missingWords.empty() && m_missingWords.contains(cell, m_decimalMark);
        if (!isOwn && (column.notation.verbatim || !isMissingWord(cell))) return false; // NA may be Namibia.
        if (std::isnan(parsePlainNumber(cell).value_or(0))) column.writtenNan.push_back(row);
        if (!isOwn && std::ranges::count(column.wordsTakenForMissing, cell) == 0)
            column.wordsTakenForMissing.emplace_back(cell);
        return true;
    }

    /// The cells of several rows, from row `first` on.
    struct Stretch {
        std::size_t first = 0;
        std::vector<std::span<const std::string_view>> rows;
    };

    void readLevels(const Stretch& stretch, std::size_t index, LevelIndex& levels) {
        Column& column = m_table.columns[index];
        m_texts.clear();
        m_textRows.clear();
        for (std::size_t at = 0; at < stretch.rows.size(); ++at) {
            const std::string_view cell = stretch.rows[at][index];
            column.values[stretch.first + at] = undefined;
            if (takeAsMissing(column, stretch.first + at, cell)) continue;
            m_texts.push_back(cell);
            m_textRows.push_back(stretch.first + at);
        }
        const Numbers values = levels.valuesOf(m_texts, column.levels);
        for (std::size_t at = 0; at < values.size(); ++at) column.values[m_textRows[at]] = values[at];
    }

    void readNumbers(const Stretch& stretch) {
        for (std::size_t index = 0; index < m_layout.width; ++index)
            for (std::size_t at = 0; at < stretch.rows.size() && !m_notes[index].needsText; ++at)
                m_table.columns[index].values[stretch.first + at] =
                    readNumber(stretch.rows[at][index], stretch.first + at, m_notes[index]);
    }

    void readTexts(const Indices& wordy, bool alsoNumbers = false) {
        if (wordy.empty()) return;
        std::vector<LevelIndex> levels(wordy.size());
        // Several rows are split at once, so that a column's cells can be looked up together.
        std::deque<CellSplitter> splitters;
        while (splitters.size() < std::clamp<std::size_t>(4096 / m_layout.width, 1, 128))
            splitters.emplace_back(m_layout.separator);
        const Control control = alsoNumbers ? m_control : m_control.quiet();
        for (Stretch stretch; stretch.first < m_records.size(); stretch.first += splitters.size()) {
            control.report(double(stretch.first) / double(m_records.size()));
            stretch.rows.clear();
            for (std::size_t at = 0; at < splitters.size() && stretch.first + at < m_records.size(); ++at)
                stretch.rows.push_back(cellsOf(m_records[stretch.first + at], splitters[at]));
            for (std::size_t at = 0; at < wordy.size(); ++at) readLevels(stretch, wordy[at], levels[at]);
            if (alsoNumbers) readNumbers(stretch);
        }
        for (const std::size_t index : wordy) m_table.columns[index].type = ColumnType::Text;
        control.report(1);
    }

    /// A column that was read as text may yet be one of numbers or dates.
    void settle(std::size_t index) {
        m_control.check();
        Column& column = m_table.columns[index];
        Notes& notes = m_notes[index];
        if (!notes.needsText) {
            column.writtenNan = std::move(notes.writtenNan);
            if (notes.holdsDates) settleDates(column, m_options);
            return;
        }
        if (column.notation.verbatim) return;
        notes.hasCodes = std::ranges::any_of(column.levels, isCode);
        if (m_fields[index])
            imposeType(m_table, column, *m_fields[index], m_options, m_isToPredict);
        else
            settleType(m_table, column, m_options);
    }

    std::string_view cellAt(std::size_t row, std::size_t column) {
        return m_splitter.split(m_records[row].text)[column];
    }

    /// For a column that could hold classes or a knob's values, notes how each value is first written.
    void keepSpellings(std::size_t index) {
        Column& column = m_table.columns[index];
        const Notes& notes = m_notes[index];
        if (column.type != ColumnType::Number) return;
        if (notes.hasCodes) {
            keepCodes(index);
            return;
        }
        // Each spelling costs a split of its row, so in a wide table only the likely targets are worth it.
        if (m_layout.width > 200 && index > 0 && index + 1 < m_layout.width) return;
        const std::size_t most = notes.isDecorated || notes.needsText ? limits::classes : 100;
        const std::size_t count = distinctValues(column.values, most).value_or(Numbers{}).size();
        for (std::size_t row = 0; column.spellings.size() < count; ++row)
            if (!std::isnan(column.values[row]) && !column.spellings.contains(column.values[row]))
                column.spellings.emplace(column.values[row], cellAt(row, index));
    }

    /// Keeps how every value is written. Where two codes are the same number, the column must be text.
    void keepCodes(std::size_t index) {
        Column& column = m_table.columns[index];
        for (std::size_t row = 0; row < m_records.size(); ++row) {
            if (row % rowsPerPiece == 0) m_control.check();
            if (std::isnan(column.values[row])) continue;
            const std::string_view cell = cellAt(row, index);
            const std::string& first = column.spellings.try_emplace(column.values[row], cell).first->second;
            if (first == cell || m_fields[index] || !isCode(first) || !isCode(cell)) continue;
            m_table.warnings.push_back(
                m_table.locate(row, column.name)
                    .describe(fmt::format("the column is read as categories, since a number cannot tell {} from {}.",
                                          cell, first)));
            column = {.name = column.name, .values = std::move(column.values)};
            column.notation.verbatim = true;
            readTexts({index});
            return;
        }
    }

    Table& m_table;
    std::span<const Record> m_records;
    Layout m_layout;
    char m_decimalMark;
    std::span<const Schema::Field* const> m_fields;
    const ReadOptions& m_options;
    bool m_isToPredict;
    const Control& m_control;
    MissingWords m_missingWords;
    CellSplitter m_splitter;
    std::vector<Notes> m_notes; ///< Per column.
    std::vector<std::string_view> m_texts;
    Indices m_textRows;
};

} // namespace

void fillColumns(Table& table, const WrittenRows& rows, const ReadOptions& options, bool isToPredict,
                 const Control& control) {
    ColumnFiller(table, rows, options, isToPredict, control).fill();
}

} // namespace core
