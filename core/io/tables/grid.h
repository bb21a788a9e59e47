#pragma once

#include "core/io/byte_source.h"
#include "core/io/readers.h"

/// Every format of table but delimited text is an adaptor that fills a CellGrid. The grid's cells are then typed by the
/// code that types a CSV's, so the same data gives the same Table in any format.
namespace core {

/// Rows of cells, as tab-separated text. It enforces the limits, which are InputErrors.
class CellGrid {
public:
    /// It keeps no more than `budget` bytes. Past that it only counts.
    CellGrid(Table start, const ReadOptions& options, const Schema& known, std::size_t budget);

    /// For a format that names its columns. Without it, the header is detected among the rows.
    void setNames(Strings names);
    void addText(std::string_view text);
    /// As C writes it.
    void addNumber(std::string_view number);
    void addNumber(double number) { addNumber(formatNumber(number)); }
    /// Adds empty cells until the row has so many.
    void padTo(std::size_t width);
    /// `line` is where the file has the row, and never falls.
    void endRow(std::size_t line);

    [[nodiscard]] std::size_t cellsInRow() const { return m_cellsInRow; }
    [[nodiscard]] Location at(std::size_t line, const std::string& column = {}) const;
    void warn(const Location& place, const std::string& message) { table.warnings.push_back(place.describe(message)); }
    void warnOfBinary(const std::string& column);
    /// Call it as soon as the size is known, to refuse at once what adding the cells would in the end.
    void requireRoom(std::size_t rows, std::size_t columns) const;

    [[nodiscard]] bool isComplete() const { return m_bytes <= m_budget; }
    [[nodiscard]] DelimitedText text() const { return {m_text, m_lines}; }
    /// Types the cells.
    [[nodiscard]] Table read(const Control& control) &&;

    Table table;             ///< Without rows and columns: the format, the source, roles and warnings.
    Strings categories;      ///< The columns that the file declares to be such, whatever their cells look like.
    bool hasNumbers = false; ///< Some came as numbers, so there is no decimal mark to detect.

private:
    void startCell();

    const ReadOptions& m_options;
    const Schema& m_known;
    std::size_t m_budget;
    bool m_expectsComma;
    std::string m_text;
    std::vector<std::uint32_t> m_lines;
    std::size_t m_rowStart = 0;
    std::size_t m_cellsInRow = 0;
    std::size_t m_bytes = 0;
    std::size_t m_rows = 0;
    std::size_t m_width = 0;
    bool m_hasNames = false;
};

/// What an adaptor is asked to read, and how.
struct GridRequest {
    Table::Source source;
    std::size_t fileBytes = 0;
    const ReadOptions& options;
    const Schema& known;
    Control control;
};

/// `fill` reports from 0 to 1. It is called again if the cells take far more room than the file, once they are known to
/// be within the limit.
[[nodiscard]] CellGrid fillGrid(const std::string& format, const GridRequest& request,
                                const std::function<void(CellGrid&, const Control&)>& fill);
/// Fills a grid, and types its cells.
[[nodiscard]] Table readGrid(const std::string& format, const GridRequest& request,
                             const std::function<void(CellGrid&, const Control&)>& fill);
/// The share of the work that filling is taken to be.
inline constexpr double fillingShare = 0.7;

/// For an adaptor of text, after reading it.
[[nodiscard]] inline GridRequest requestFor(const Input& input, const ReadOptions& options, const Schema& known) {
    return {input.source(), input.head().size(), options, known, input.remainingWork()};
}

/// A table's or a column's name as SQL quotes it, so that it stays a name.
[[nodiscard]] std::string sqlName(std::string_view name);

// The adaptors that are not listed as a Format. Each has its own file.
[[nodiscard]] Table readWorkbook(const std::string& file, const GridRequest& request);
[[nodiscard]] Table readParquet(const std::string& file, const GridRequest& request);
[[nodiscard]] Table readSqlite(const std::string& file, const GridRequest& request);
[[nodiscard]] Table readAligned(std::string_view text, const GridRequest& request);

/// Whether the text has columns between runs of spaces. `separator` is the best of the others, if any cuts its rows.
[[nodiscard]] bool isAligned(std::string_view text, std::optional<char> separator, std::size_t skipLines);

} // namespace core
