// The cells of one sheet of a workbook.

#include "core/io/tables/workbook.h"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t sheetWidth = 16'384;
constexpr std::size_t sheetHeight = 1'048'576;
constexpr std::int64_t millisecondsPerDay = 86'400'000;

std::optional<std::size_t> wholeNumberIn(std::string_view text) {
    std::size_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The hours of a duration may pass 24.
std::string clockText(std::int64_t time) {
    const std::string whole = fmt::format("{:02}:{:02}:{:02}", time / 3'600'000, time / 60'000 % 60, time / 1000 % 60);
    return time % 1000 == 0 ? whole : fmt::format("{}.{:03}", whole, time % 1000);
}

/// Excel counts days from the start of 1900, which it takes for a leap year, or from that of 1904.
std::string dateText(std::int64_t time, bool countsFrom1904) {
    using namespace std::chrono;
    const std::int64_t serial = time / millisecondsPerDay;
    const sys_days zero = countsFrom1904 ? 1904y / 1 / 1 : 1899y / 12 / (serial < 60 ? 31 : 30);
    const year_month_day date = zero + days(serial);
    const std::string text =
        fmt::format("{:04}-{:02}-{:02}", int(date.year()), unsigned(date.month()), unsigned(date.day()));
    return time % millisecondsPerDay == 0 ? text : text + ' ' + clockText(time % millisecondsPerDay);
}

class WorksheetReader {
public:
    WorksheetReader(const Workbook& book, CellGrid& grid) : m_book(book), m_grid(grid) {}

    void start(const XmlElement& element) {
        if (element.name == "c") {
            startCell(element);
        } else if (element.name == "row") {
            const std::size_t row = wholeNumberIn(element["r"]).value_or(m_row + 1);
            if (row <= m_row || row > sheetHeight) refuseCell("the rows are out of order");
            m_row = row;
            m_nextColumn = 0;
        } else {
            m_inline.start(element.name);
        }
    }

    void end(std::string_view name, std::string_view text) {
        if (name == "v")
            m_value = text;
        else if (name == "c")
            endCell();
        else if (name == "f")
            m_isFormula = true;
        else if (name == "row" && m_grid.cellsInRow() > 0)
            m_grid.endRow(m_row);
        else
            m_inline.end(name, text);
    }

    void finish() {
        if (!m_errors.empty())
            m_grid.warn(m_grid.at(0), fmt::format("read {} as missing: {}{}.", counted(m_errorCount, "error cell"),
                                                  joined(m_errors, ", "), m_errorCount > m_errors.size() ? ", …" : ""));
        if (m_book.awaitsCalculation && m_firstZeroFormula && !m_hasComputedFormula)
            refuseUncomputed(*m_firstZeroFormula); // XlsxWriter saves 0 for what it cannot compute.
    }

private:
    [[nodiscard]] std::string cellName() const { return fmt::format("{}{}", columnLetters(m_column), m_row); }

    [[nodiscard]] Location here() const {
        Location place = m_grid.at(0);
        place.line = m_row;
        place.within += ", cell " + cellName();
        return place;
    }

    [[noreturn]] void refuseCell(std::string_view cause) const {
        throw InputError(
            here(), fmt::format("the workbook is damaged: {}. Open it in a spreadsheet, and save it again.", cause));
    }

    [[noreturn]] static void refuseUncomputed(const Location& place) {
        throw InputError(place, "the formula has not been computed, as when a script writes a workbook. Open it in a "
                                "spreadsheet, and save it again.");
    }

    void startCell(const XmlElement& element) {
        std::size_t position = 0; // From 1.
        for (const char letter : element["r"].substr(0, 4))
            if (letter >= 'A' && letter <= 'Z') position = 26 * position + (letter - 'A' + 1);
        m_column = position > 0 ? position - 1 : m_nextColumn;
        if (m_column < m_nextColumn || m_column >= sheetWidth) refuseCell("the cells are out of order");
        m_nextColumn = m_column + 1;
        m_type = element["t"];
        const std::size_t style = wholeNumberIn(element["s"]).value_or(0);
        m_style = style < m_book.styles.size() ? m_book.styles[style] : NumberStyle::Plain;
        m_value.clear();
        m_isFormula = false;
    }

    void endCell() {
        if (m_type == "inlineStr") m_value += m_inline.take();
        if (m_isFormula) noteFormula();
        if (m_value.empty()) return;
        m_grid.padTo(m_column);
        if (m_type.empty() || m_type == "n") {
            addNumber();
        } else if (m_type == "s") {
            const std::size_t index = wholeNumberIn(m_value).value_or(SIZE_MAX);
            if (index >= m_book.sharedStrings.size()) refuseCell("its text is missing");
            m_grid.addText(m_book.sharedStrings[index]);
        } else if (m_type == "b") {
            m_grid.addText(m_value == "0" || m_value == "false" ? "FALSE" : "TRUE");
        } else if (m_type == "e") {
            if (m_errorCount++ < 5) m_errors.push_back(fmt::format("{} ({})", cellName(), m_value));
            m_grid.addText("");
        } else {
            m_grid.addText(m_value);
        }
    }

    void noteFormula() {
        if (m_value.empty() && m_type != "str") refuseUncomputed(here());
        if (m_value != "0")
            m_hasComputedFormula = true;
        else if (!m_firstZeroFormula)
            m_firstZeroFormula = here();
    }

    void addNumber() {
        constexpr double lastSerial = 2'958'466; // The end of the year 9999.
        const std::optional<double> number = parsePlainNumber(trimmed(m_value));
        if (!number) refuseCell(fmt::format("{} is marked as a number", inQuotes(m_value)));
        const bool isTime = m_style != NumberStyle::Plain && *number >= 0 && *number < lastSerial;
        const std::int64_t time = isTime ? std::llround(*number * millisecondsPerDay) : 0;
        if (isTime)
            m_grid.addText(m_style == NumberStyle::Date ? dateText(time, m_book.countsFrom1904) : clockText(time));
        else if (m_value.size() > 15 && m_value.find_first_not_of("0123456789") == std::string::npos)
            m_grid.addNumber(m_value); // A long id keeps its digits.
        else
            m_grid.addNumber(*number);
    }

    const Workbook& m_book;
    CellGrid& m_grid;
    std::size_t m_row = 0; ///< From 1.
    std::size_t m_column = 0;
    std::size_t m_nextColumn = 0;

    std::string m_type;
    std::string m_value;
    RichText m_inline;
    NumberStyle m_style = NumberStyle::Plain;
    bool m_isFormula = false;

    Strings m_errors; ///< The first few.
    std::size_t m_errorCount = 0;
    std::optional<Location> m_firstZeroFormula;
    bool m_hasComputedFormula = false;
};

} // namespace

void readWorksheet(const Workbook& book, const std::string& part, CellGrid& grid, const Control& control) {
    WorksheetReader reader(book, grid);
    parseXml(*book.zip.open(part),
             {[&](const XmlElement& element) { reader.start(element); },
              [&](std::string_view name, std::string_view text) { reader.end(name, text); }},
             grid.at(0), control);
    reader.finish();
}

} // namespace core
