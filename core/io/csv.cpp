// Typing the cells of a table. They come from CSV, TSV and their kin, or from an adaptor of another format.

#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/io/cells.h"
#include "core/io/column_types.h"
#include "core/io/layout.h"
#include "core/io/readers.h"
#include "core/io/reserve.h"
#include "core/io/short_decimal.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <set>

namespace core {
namespace {

constexpr std::size_t rowsPerPiece = 4096;

/// Digits that a number would not give back: 00123, or more than a double holds.
bool isCode(std::string_view cell) {
    return (cell.size() > 15 || (cell.size() > 1 && cell.front() == '0')) &&
           std::ranges::all_of(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Whether the columns "p_CLASS" of Foldsight's own results name classes that only reading them verbatim keeps apart.
bool namesFragileClasses(const Strings& names) {
    std::set<std::string> meanings;
    return std::ranges::any_of(names, [&](std::string_view name) {
        if (!name.starts_with("p_")) return false;
        name.remove_prefix(2);
        const std::optional<double> number = parsePlainNumber(name);
        return isMissingWord(name) || !meanings.insert(number ? formatNumber(*number) : categoryKey(name)).second;
    });
}

/// Reads all cells as numbers on several threads, then reads again as text the columns where that failed.
class CsvReader {
public:
    CsvReader(Table table, DelimitedText text, const Layout& layout, const CellHints& hints, const ReadOptions& options,
              const Schema& known, const Control& control)
        : m_hints(hints),
          m_options(options),
          m_known(known),
          m_missingWords(options.missingWords),
          m_control(control),
          m_text(text),
          m_layout(layout),
          m_splitter(layout.separator),
          m_table(std::move(table)) {}

    Table read() {
        findRecords();
        chooseDecimalMark();
        dropTotals();
        planColumns();
        readTexts(readNumbers());
        for (std::size_t index = 0; index < m_layout.width; ++index) keepSpellings(index);
        describeLayout();
        tidyUnnamedColumns();
        return std::move(m_table);
    }

private:
    /// What is known of one column, or what one piece of the rows found out about it.
    struct Notes {
        bool needsText = false; ///< It cannot be read as numbers alone.
        bool hasCodes = false;
        bool isDecorated = false; ///< With thousands separators, a percent sign or the like.
        bool hasLongNumbers = false;
        Indices writtenNan;
    };

    [[nodiscard]] Location at(std::size_t line) const { return m_table.sources.front().at(line); }

    void warn(std::size_t line, const std::string& message) { m_table.warnings.push_back(at(line).describe(message)); }

    [[noreturn]] void refuseRagged(const Record& record, std::size_t width) const {
        throw InputError(at(record.line),
                         fmt::format("the row has {}, but the {} has {}. Add or remove a separator, or put quotes "
                                     "round a cell that holds one.",
                                     counted(width, "cell"), m_layout.hasHeader ? "header" : "first row",
                                     m_layout.width));
    }

    /// As many as the first ones let expect, which spares copying them as they grow. Those may be unusually short.
    void reserveRecords() {
        constexpr std::size_t most = 4'000'000;
        const auto taken = std::size_t(m_records.back().text.data() - m_records.front().text.data());
        const std::size_t expected = std::min(most, m_text.text.size() * m_records.size() / taken * 11 / 10);
        reserveToFill(m_records, expected);
        reserveToFill(m_table.lines, expected);
    }

    void findRecords() {
        RecordScanner scanner(m_text, m_layout.separator, at(0).file);
        scanner.skipLines(m_layout.linesAbove);
        const std::optional<Record> header = m_layout.hasHeader ? scanner.next() : std::nullopt;
        if (m_layout.hasSubheader)
            warn(scanner.next().value().line, "passed over a second row of names or units. If it is the header, say "
                                              "how many lines stand above it (⟦skip-lines⟧).");
        while (const std::optional<Record> record = scanner.next()) {
            if (m_records.size() % rowsPerPiece == 0) m_control.check();
            if (m_records.size() == rowsPerPiece) reserveRecords();
            if (header && !m_layout.isDeclared && record->text == header->text) {
                warn(record->line, "passed over a repeat of the header.");
                continue;
            }
            if (isRemark(*record)) continue;
            m_records.push_back(*record);
            m_table.lines.push_back(record->line);
        }
        if (m_hints.mayEndInMidRow) dropHalfWrittenRow();
        if (m_records.empty()) throw NoRowsError(at(0), "it has no rows of data. Choose another file.");
        // Short rows under a wide header must not make us take room for cells that are not there.
        if (m_records.size() * m_layout.width > m_text.text.size() + 1)
            for (const Record& record : m_records) cellsOf(record, m_splitter);

        if (header)
            for (const std::string_view name : m_splitter.split(header->text)) m_writtenNames.emplace_back(name);
        m_writtenNames.resize(m_layout.width);

        Strings names = header ? m_writtenNames : namesByPosition();
        for (const std::string& name : makeNamesUnique(names))
            warn(header->line,
                 fmt::format("several columns are named {}; the later ones are numbered.", inQuotes(name)));
        if (Table::Source& source = m_table.sources.front(); source.part.kind == "sheet")
            append(source.sheetColumns, names);
        for (std::string& name : names) m_table.columns.push_back({.name = std::move(name)});
    }

    /// Rows to predict may lack the target, and the columns after it then keep the numbers that they had.
    [[nodiscard]] Strings namesByPosition() const {
        if (m_known.headerlessWidth != m_layout.width + 1) return m_writtenNames;
        Strings names(m_known.headerlessWidth);
        makeNamesUnique(names);
        return std::erase(names, m_known.target) == 1 ? names : m_writtenNames;
    }

    void chooseDecimalMark() {
        const std::optional<char> usual =
            m_known.fields.empty() ? std::nullopt : m_known.fields.front().notation.decimalMark;
        const std::optional<char> given = m_options.decimalMark ? m_options.decimalMark : m_hints.decimalMark;
        m_decimalMark = given ? *given : detectDecimalMark(m_records, m_layout.separator, at(0).file, usual);
    }

    /// Marks the columns that are not to be tried as numbers in the file's own notation.
    void planColumns() {
        m_fields = m_known.fieldsOf(m_table);
        m_notes.resize(m_layout.width);
        Strings verbatim = m_options.textColumns;
        if (namesFragileClasses(m_writtenNames)) append(verbatim, Strings{"truth", "prediction"});
        for (const std::string& name : m_hints.categories)
            if (const std::optional<std::size_t> index = m_table.find(name); index && !m_fields[*index])
                m_table.columns[*index].notation.verbatim = true;
        for (const std::string& name : verbatim)
            if (const std::optional<std::size_t> index = m_table.find(name))
                m_table.columns[*index].notation.verbatim = true;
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

    /// A cell may start with "#" too, so a line that has the table's width is a row.
    bool isRemark(const Record& record) {
        return (record.text.starts_with("# ") || record.text == "```") &&
               m_splitter.split(record.text).size() != m_layout.width;
    }

    void dropTotals() {
        if (m_layout.isDeclared || !endsInTotals(m_records, m_layout.separator, m_decimalMark)) return;
        dropLastRow("left out the last row, which holds the totals of those above.");
    }

    void dropLastRow(const std::string& warning) {
        warn(m_records.back().line, warning);
        m_records.pop_back();
        m_table.lines.pop_back();
    }

    void dropHalfWrittenRow() {
        if (!m_records.empty() && m_splitter.split(m_records.back().text).size() < m_layout.width)
            dropLastRow("dropped the last line, which is half written.");
    }

    std::span<const std::string_view> cellsOf(const Record& record, CellSplitter& splitter) const {
        const auto cells = splitter.split(record.text);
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
        for (; endsNumbers && m_decimalMark == '.' && !notes[column].needsText; ++column) {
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
        constexpr std::size_t rowsAtOnce = 16;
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

    /// Returns the columns that must be read as text.
    Indices readNumbers() {
        parallelFor(m_layout.width, m_control.quiet(), [&](std::size_t column, const Control&) {
            reserveToFill(m_table.columns[column].values, m_records.size());
            m_table.columns[column].values.resize(m_records.size());
        });
        std::vector<std::vector<Notes>> pieces((m_records.size() + rowsPerPiece - 1) / rowsPerPiece, m_notes);
        parallelFor(pieces.size(), m_control,
                    [&](std::size_t piece, const Control&) { readPiece(piece, pieces[piece]); });
        Indices wordy;
        for (std::size_t column = 0; column < m_layout.width; ++column) {
            Notes& all = m_notes[column];
            for (const std::vector<Notes>& notes : pieces) {
                all.needsText = all.needsText || notes[column].needsText;
                all.hasCodes = all.hasCodes || notes[column].hasCodes;
                all.isDecorated = all.isDecorated || notes[column].isDecorated;
                append(all.writtenNan, notes[column].writtenNan);
            }
            if (all.needsText)
                wordy.push_back(column);
            else
                m_table.columns[column].writtenNan = std::move(all.writtenNan);
        }
        return wordy;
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

    void readTexts(const Indices& wordy) {
        if (wordy.empty()) return;
        std::vector<LevelIndex> levels(wordy.size());
        // Several rows are split at once, so that a column's cells can be looked up together.
        std::deque<CellSplitter> splitters;
        while (splitters.size() < std::clamp<std::size_t>(4096 / m_layout.width, 1, 128))
            splitters.emplace_back(m_layout.separator);
        std::vector<std::span<const std::string_view>> cells;
        std::vector<std::string_view> texts;
        Indices rows;
        for (std::size_t first = 0; first < m_records.size(); first += splitters.size()) {
            m_control.check();
            cells.clear();
            for (std::size_t at = 0; at < splitters.size() && first + at < m_records.size(); ++at)
                cells.push_back(splitters[at].split(m_records[first + at].text, m_records[first + at].isTidy));
            for (std::size_t at = 0; at < wordy.size(); ++at) {
                Column& column = m_table.columns[wordy[at]];
                texts.clear();
                rows.clear();
                for (std::size_t row = first; row < first + cells.size(); ++row) {
                    const std::string_view& cell = cells[row - first][wordy[at]];
                    column.values[row] = undefined;
                    if (takeAsMissing(column, row, cell)) continue;
                    texts.push_back(cell);
                    rows.push_back(row);
                }
                const Numbers values = levels[at].valuesOf(texts, column.levels);
                for (std::size_t index = 0; index < rows.size(); ++index) column.values[rows[index]] = values[index];
            }
        }
        levels.clear();
        for (const std::size_t index : wordy) {
            m_control.check();
            Column& column = m_table.columns[index];
            column.type = ColumnType::Text;
            if (column.notation.verbatim) continue;
            if (m_fields[index])
                imposeType(m_table, column, *m_fields[index], m_options, !m_known.target.empty());
            else
                settleType(m_table, column, m_options);
        }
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

    void describeLayout() {
        const Table::Source& source = m_table.sources.front();
        Strings& detected = m_table.detected;
        if (!source.part.kind.empty()) detected.insert(detected.begin(), at(0).within);
        if (m_layout.isDeclared) return;
        if (!m_hints.decimalMark) detected.emplace_back(m_decimalMark == ',' ? "decimal comma" : "decimal point");
        detected.push_back(m_layout.hasHeader ? fmt::format("header {} {}", source.countsRows ? "in row" : "on line",
                                                            m_layout.linesAbove + 1)
                                              : "no header");
        if (m_layout.hasTitle)
            warn(m_layout.linesAbove + 1, "the table starts here; what stands above it is taken for a title.");
        if (m_layout.mayHaveHeader)
            warn(m_layout.linesAbove + 1, "this row is read as data, though it could be a header. Choose how to read "
                                          "the first row (⟦header⟧ or ⟦no-header⟧).");
        if (!m_layout.hasHeader) m_table.impliedRoles.target = m_table.columns.front().name;
    }

    /// Drops what a closing separator leaves behind, and keeps the index that pandas and R write from being a feature.
    void tidyUnnamedColumns() {
        const Column& first = m_table.columns.front();
        bool numbersRows = m_layout.hasHeader && m_writtenNames.front().empty() && first.type == ColumnType::Number &&
                           (first.values.front() == 0 || first.values.front() == 1) && m_records.size() > 2;
        for (std::size_t row = 1; numbersRows && row < m_records.size(); ++row)
            numbersRows = first.values[row] == first.values[row - 1] + 1;
        if (numbersRows) {
            m_table.impliedRoles.ignore.push_back(first.name);
            m_table.detected.emplace_back("the first column numbers the rows");
        }
        for (std::size_t index = m_layout.width; index-- > 0;) {
            const bool atEdge = index + 1 == m_table.columns.size() || m_layout.hasHeader;
            if (atEdge && !m_fields[index] && m_table.columns.size() > 1 && m_writtenNames[index].empty() &&
                m_table.columns[index].missing() == m_records.size())
                m_table.columns.erase(m_table.columns.begin() + index);
        }
    }

    const CellHints& m_hints;
    const ReadOptions& m_options;
    const Schema& m_known;
    MissingWords m_missingWords;
    Control m_control;
    DelimitedText m_text;
    Layout m_layout;
    CellSplitter m_splitter;
    char m_decimalMark = '.';
    std::vector<Record> m_records;
    Strings m_writtenNames;
    std::vector<const Schema::Field*> m_fields; ///< Per column; null if it is to be detected.
    std::vector<Notes> m_notes;                 ///< Per column.
    Table m_table;
};

Table readDelimited(Input& input, const ReadOptions& options, const Schema& known, bool isLog) {
    const std::string_view text = input.lines();
    const std::size_t skipLines = options.skipLines.value_or(0);
    const std::optional<char> found = options.separator ? options.separator : detectSeparator(text, skipLines);
    if (found == ' ' || (!options.separator && isAligned(text, found, skipLines)))
        return readAligned(text, requestFor(input, options, known));
    const char separator = found.value_or(',');
    Table table{.format = separator == '\t' ? "tsv" : "csv", .sources = {input.source()}};
    table.detected = {"separated by " + (separator == '\t' ? "tabs" : inQuotes({&separator, 1}))};
    return readCells(std::move(table), {text}, detectLayout({text}, separator, input.source(), options, known),
                     {.mayEndInMidRow = isLog && input.endsInMidLine()}, options, known, input.remainingWork());
}

Table readCsv(Input& input, const ReadOptions& options, const Schema& known) {
    return readDelimited(input, options, known, !options.objective.empty());
}

} // namespace

Table readCells(Table table, DelimitedText text, const Layout& layout, const CellHints& hints,
                const ReadOptions& options, const Schema& known, const Control& control) {
    return CsvReader(std::move(table), text, layout, hints, options, known, control).read();
}

Table readCsvLog(Input& input, const ReadOptions& options) {
    return readDelimited(input, options, {}, true);
}

extern const Format csvFormat{.name = "csv", .recognises = [](std::string_view) { return true; }, .readAs = readCsv};

} // namespace core
