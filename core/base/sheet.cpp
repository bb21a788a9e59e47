#include "core/base/sheet.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace core {
namespace {

constexpr std::size_t rowsPerReport = 4096;

/// Text that has apostrophes before a formula counts too, so that taking one away always undoes the guard.
bool looksLikeFormula(std::string_view text) {
    while (text.starts_with('\'')) text.remove_prefix(1);
    if (text.find_first_of("=+-@\t\r") != 0) return false;
    const std::optional<double> number = parsePlainNumber(text);
    return !number || !std::isfinite(*number);
}

} // namespace

bool isEmpty(const Cell& cell) {
    const double* number = std::get_if<double>(&cell);
    return number ? std::isnan(*number) : std::get<std::string>(cell).empty();
}

Sheet Sheet::fromRows(Strings header, std::vector<std::vector<Cell>> rows) {
    auto cells = std::make_shared<const std::vector<std::vector<Cell>>>(std::move(rows));
    return {std::move(header), cells->size(),
            [cells](std::size_t row, std::size_t column) { return (*cells)[row][column]; }};
}

Sheet Sheet::reordered(Indices order) const {
    auto shared = std::make_shared<const Indices>(std::move(order));
    return {header, shared->size(),
            [shared, source = cell](std::size_t row, std::size_t column) { return source((*shared)[row], column); }};
}

Indices sortedRows(const Sheet& sheet, std::size_t column, bool descending, const Control& control) {
    std::vector<Cell> keys(sheet.rows);
    for (std::size_t row = 0; row < sheet.rows; ++row) {
        if (row % rowsPerReport == 0) control.report(0.5 * double(row) / double(sheet.rows));
        keys[row] = sheet.cell(row, column);
        // A label is text even where it spells a number, and 10 belongs after 9.
        if (const auto* text = std::get_if<std::string>(&keys[row]))
            if (const std::optional<double> number = parsePlainNumber(*text)) keys[row] = *number;
    }
    Indices order = allIndices(sheet.rows);
    const auto empty = std::ranges::stable_partition(order, [&](std::size_t row) { return !isEmpty(keys[row]); });
    std::stable_sort(order.begin(), empty.begin(),
                     [&](std::size_t a, std::size_t b) { return descending ? keys[b] < keys[a] : keys[a] < keys[b]; });
    return order;
}

std::string csvField(const Cell& cell) {
    if (isEmpty(cell)) return {};
    if (const double* number = std::get_if<double>(&cell)) return formatNumber(*number);
    std::string text = std::get<std::string>(cell);
    if (looksLikeFormula(text)) text.insert(text.begin(), '\'');
    // Semicolons and tabs are quoted too: where a spreadsheet splits on them, a formula could follow one.
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
    std::string field = "\"";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

std::string_view withoutFormulaGuard(std::string_view field) {
    return field.starts_with('\'') && looksLikeFormula(field) ? field.substr(1) : field;
}

void writeCsv(const std::filesystem::path& path, const Sheet& sheet, const Control& control) {
    AtomicFile file(path);
    std::string pending;
    const auto addLine = [&](const auto& cellAt) {
        for (std::size_t column = 0; column < sheet.header.size(); ++column) {
            const std::string field = csvField(cellAt(column));
            pending += field.empty() && sheet.header.size() == 1 ? "\"\"" : field; // A blank line would be no row.
            pending += column + 1 < sheet.header.size() ? ',' : '\n';
        }
    };
    addLine([&](std::size_t column) { return Cell(sheet.header[column]); });
    for (std::size_t row = 0; row < sheet.rows; ++row) {
        addLine([&](std::size_t column) { return sheet.cell(row, column); });
        if (row % rowsPerReport != 0) continue;
        control.report(double(row) / double(sheet.rows));
        file.write(pending);
        pending.clear();
    }
    file.write(pending);
    file.commit();
}

} // namespace core
