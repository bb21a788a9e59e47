#include "core/report/document.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {

bool Passage::isProse(std::size_t column) const {
    constexpr std::size_t longestFigure = 24;
    return column == 0 || std::any_of(cells.begin() + 1, cells.end(),
                                      [&](const Strings& row) { return row[column].size() > longestFigure; });
}

void addText(Passages& passages, Passage::Role role, const std::string& text) {
    if (!text.empty()) passages.push_back({.role = role, .text = text});
}

void addTable(Passages& passages, const Sheet& sheet, std::size_t mostRows) {
    if (sheet.rows == 0) return;
    Passage table{.role = Passage::Role::Table, .cells = {sheet.header}};
    for (std::size_t row = 0; row < std::min(sheet.rows, mostRows); ++row) {
        Strings& texts = table.cells.emplace_back();
        for (std::size_t column = 0; column < sheet.header.size(); ++column) {
            const Cell cell = sheet.cell(row, column);
            const double* number = std::get_if<double>(&cell);
            texts.push_back(isEmpty(cell) ? "" : number ? formatRounded(*number) : std::get<std::string>(cell));
        }
    }
    passages.push_back(std::move(table));
    if (sheet.rows > mostRows)
        addText(passages, Passage::Role::Note,
                fmt::format("These are the first {} of {}.", mostRows, counted(sheet.rows, "row")));
}

} // namespace core
