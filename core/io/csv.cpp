// Finding a table's rows and names in CSV, TSV and their kin, or in the text that an adaptor of another format makes.

#include "core/io/cells.h"
#include "core/io/column_values.h"
#include "core/io/layout.h"
#include "core/io/readers.h"
#include "core/io/reserve.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace core {
namespace {

constexpr std::size_t rowsPerCheck = 4096;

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

class CsvReader {
public:
    CsvReader(Table table, DelimitedText text, const Layout& layout, const CellHints& hints, const ReadOptions& options,
              const Schema& known, const Control& control)
        : m_hints(hints),
          m_options(options),
          m_known(known),
          m_control(control),
          m_text(text),
          m_layout(layout),
          m_splitter(layout.separator),
          m_table(std::move(table)) {}

    Table read() {
        findRecords();
        chooseDecimalMark();
        dropTotals();
        markVerbatimColumns();
        fillColumns(m_table, {m_records, m_layout, m_decimalMark, m_fields}, m_options, !m_known.target.empty(),
                    m_control);
        describeLayout();
        tidyUnnamedColumns();
        return std::move(m_table);
    }

private:
    [[nodiscard]] Location at(std::size_t line) const { return m_table.sources.front().at(line); }

    void warn(std::size_t line, const std::string& message) { m_table.warnings.push_back(at(line).describe(message)); }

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
            if (m_records.size() % rowsPerCheck == 0) m_control.check();
            if (m_records.size() == rowsPerCheck) reserveRecords();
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

    void markVerbatimColumns() {
        m_fields = m_known.fieldsOf(m_table);
        Strings verbatim = m_options.textColumns;
        if (namesFragileClasses(m_writtenNames)) append(verbatim, Strings{"truth", "prediction"});
        for (const std::string& name : m_hints.categories)
            if (const std::optional<std::size_t> index = m_table.find(name); index && !m_fields[*index])
                m_table.columns[*index].notation.verbatim = true;
        for (const std::string& name : verbatim)
            if (const std::optional<std::size_t> index = m_table.find(name))
                m_table.columns[*index].notation.verbatim = true;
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
    Control m_control;
    DelimitedText m_text;
    Layout m_layout;
    CellSplitter m_splitter;
    char m_decimalMark = '.';
    std::vector<Record> m_records;
    Strings m_writtenNames;
    std::vector<const Schema::Field*> m_fields;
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
