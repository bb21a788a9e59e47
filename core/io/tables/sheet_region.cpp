// Finding the table on a sheet that also has margins, a title and notes.

#include "core/io/tables/workbook.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

using SheetRow = std::span<const std::string_view>;

std::size_t filledIn(SheetRow cells) {
    return cells.size() - std::ranges::count(cells, std::string_view());
}

/// Visits the rows for as long as `visit` returns true.
template <class Visit>
void forEachSheetRow(const CellGrid& sheet, std::size_t skipLines, const Control& control, const Visit& visit) {
    RecordScanner scanner(sheet.text(), '\t', {});
    scanner.skipLines(skipLines);
    CellSplitter splitter('\t');
    for (std::optional<Record> record; (record = scanner.next()) && visit(splitter.split(record->text), record->line);)
        control.check();
}

/// The first row that is more than half as full as the fullest of those near the top.
std::size_t topOfTable(const CellGrid& sheet, std::size_t skipLines, const Control& control) {
    constexpr std::size_t sampled = 60;
    Indices lines;
    Indices filled;
    forEachSheetRow(sheet, skipLines, control, [&](SheetRow cells, std::size_t line) {
        lines.push_back(line);
        filled.push_back(filledIn(cells));
        return lines.size() < sampled;
    });
    if (lines.empty()) return 0;
    const std::size_t most = std::ranges::max(filled);
    return lines[std::ranges::find_if(filled, [&](std::size_t count) { return 2 * count > most; }) - filled.begin()];
}

/// The columns that lie side by side, between empty ones.
struct ColumnRun {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t height = 0; ///< The cells in its fullest column.
};

std::vector<ColumnRun> runsOf(const Indices& heights) {
    std::vector<ColumnRun> runs;
    for (std::size_t column = 0; column < heights.size(); ++column) {
        if (heights[column] == 0) continue;
        if (runs.empty() || runs.back().end != column) runs.push_back({column});
        runs.back().end = column + 1;
        runs.back().height = std::max(runs.back().height, heights[column]);
    }
    return runs;
}

/// From the first to the last run that is at least half as tall as the tallest. The others are notes.
ColumnRun columnsOfTable(const Indices& heights, CellGrid& grid) {
    const std::vector<ColumnRun> runs = runsOf(heights);
    ColumnRun region{.first = heights.size()};
    for (const ColumnRun& run : runs)
        if (2 * run.height >= std::ranges::max(heights)) region = {std::min(region.first, run.first), run.end};
    Strings notes;
    for (std::size_t column = 0; column < heights.size(); ++column)
        if (heights[column] > 0 && (column < region.first || column >= region.end))
            notes.push_back(columnLetters(column));
    if (!notes.empty())
        grid.warn(grid.at(0), fmt::format("left out what stands apart from the table, in column{} {}. If it belongs to "
                                          "it, delete the empty columns between them.",
                                          notes.size() > 1 ? "s" : "", listed(notes)));
    return region;
}

} // namespace

void cropToTable(const CellGrid& sheet, CellGrid& cropped, std::size_t skipLines, const Control& control) {
    cropped.table = sheet.table;
    cropped.hasNumbers = sheet.hasNumbers;
    const std::size_t top = topOfTable(sheet, skipLines, control);
    Indices heights;
    forEachSheetRow(sheet, skipLines, control, [&](SheetRow cells, std::size_t line) {
        heights.resize(std::max(heights.size(), cells.size()));
        for (std::size_t column = 0; line >= top && column < cells.size(); ++column)
            heights[column] += cells[column].empty() ? 0 : 1;
        return true;
    });
    const ColumnRun region = columnsOfTable(heights, cropped);
    cropped.table.sources.front().sheetColumns.resize(region.first);
    forEachSheetRow(sheet, skipLines, control, [&](SheetRow cells, std::size_t line) {
        const std::size_t width = region.end - region.first;
        // A title may begin in the margin.
        const std::size_t margin = std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
        const std::size_t first = line < top && filledIn(cells) == 1 ? margin : region.first;
        for (std::size_t column = first; column < std::min(cells.size(), first + width); ++column)
            cropped.addText(cells[column]);
        cropped.padTo(width);
        cropped.endRow(line);
        return true;
    });
}

} // namespace core
