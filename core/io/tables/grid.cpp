#include "core/io/tables/grid.h"

#include "core/base/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace core {

CellGrid::CellGrid(Table start, const ReadOptions& options, const Schema& known, std::size_t budget)
    : table(std::move(start)),
      m_options(options),
      m_known(known),
      m_budget(budget),
      m_expectsComma(std::ranges::any_of(
          known.fields, [](const Schema::Field& field) { return field.notation.decimalMark == ','; })) {}

Location CellGrid::at(std::size_t line, const std::string& column) const {
    return table.sources.front().at(line, column);
}

void CellGrid::warnOfBinary(const std::string& column) {
    const std::string warning = at(0, column).describe("its binary data is read as missing.");
    if (std::ranges::count(table.warnings, warning) == 0) table.warnings.push_back(warning);
}

void CellGrid::requireRoom(std::size_t rows, std::size_t columns) const {
    if (columns > limits::columns)
        throw InputError(at(0), fmt::format("it has more than the limit of {}. Use libsvm for it.",
                                            counted(limits::columns, "column")));
    if (rows > limits::filledCells / std::max<std::size_t>(columns, 1))
        throw InputError(at(0), "it has more than the limit of 500 million cells. Split it, or take a sample.");
}

void CellGrid::setNames(Strings names) {
    requireRoom(0, names.size());
    if (std::ranges::all_of(names, [](const std::string& name) { return trimmed(name).empty(); }))
        makeNamesUnique(names); // A blank row would be passed over.
    for (const std::string& name : names) addText(name);
    endRow(0);
    m_hasNames = true;
}

void CellGrid::startCell() {
    if (m_cellsInRow++ > 0) m_text += '\t';
    if (m_text.size() - m_rowStart > limits::lineBytes)
        throw InputError(at(0), "a row is longer than the limit of 64 MiB. Check that this is the right file.");
}

void CellGrid::addText(std::string_view text) {
    startCell();
    if (!isComplete()) {
        m_bytes += text.size();
        return;
    }
    if (std::ranges::none_of(text,
                             [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r' || byte == '"'; })) {
        m_text += text;
        return;
    }
    m_text += '"';
    for (char before = 0; const char byte : text)
        if (std::exchange(before, byte) != '\r' || byte != '\n')
            m_text.append(byte == '"' ? 2 : 1, byte == '\r' ? '\n' : byte);
    m_text += '"';
}

void CellGrid::addNumber(std::string_view number) {
    startCell();
    m_text += number;
    hasNumbers = true;
    if (!m_expectsComma && m_options.decimalMark != ',') return;
    const std::size_t point = number.find('.');
    if (point == std::string_view::npos) return;
    if (m_options.decimalMark == ',')
        m_text[m_text.size() - number.size() + point] = ',';
    else if (point + 4 == number.size())
        m_text += '0'; // After rows with a decimal comma, 1.234 would be over a thousand.
}

void CellGrid::padTo(std::size_t width) {
    if (width <= m_cellsInRow) return;
    m_text.append(width - std::max<std::size_t>(m_cellsInRow, 1), '\t');
    m_cellsInRow = width;
}

void CellGrid::endRow(std::size_t line) {
    m_width = std::max(m_width, m_cellsInRow);
    requireRoom(m_rows++, m_width);
    const std::string_view row = std::string_view(m_text).substr(m_rowStart);
    if (row.size() > limits::lineBytes)
        throw InputError(at(line), "the row is longer than the limit of 64 MiB. Check that this is the right file.");
    if (!isText(row)) throw InputError(at(line), "a cell is not UTF-8 text. Correct it, or leave its column out.");
    m_bytes += row.size() + 1;
    if (m_bytes > limits::fileBytes) refuseSize(at(0).file);
    if (isComplete()) {
        m_text += '\n';
        m_lines.push_back(static_cast<std::uint32_t>(line));
    } else {
        m_text.clear();
    }
    m_rowStart = m_text.size();
    m_cellsInRow = 0;
}

Table CellGrid::read(const Control& control) && {
    const Layout layout = m_hasNames ? Layout{.separator = '\t', .width = m_width, .isDeclared = true}
                                     : detectLayout(text(), '\t', table.sources.front(), m_options, m_known);
    CellHints hints{.categories = std::move(categories)};
    if (hasNumbers) hints.decimalMark = '.';
    return readCells(std::move(table), text(), layout, hints, m_options, m_known, control);
}

std::string sqlName(std::string_view name) {
    std::string quoted = "\"";
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

CellGrid fillGrid(const std::string& format, const GridRequest& request,
                  const std::function<void(CellGrid&, const Control&)>& fill) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20U;
    for (std::size_t budget = std::clamp(20 * request.fileBytes, 32 * mebibyte, 1024 * mebibyte);;
         budget = limits::fileBytes) {
        CellGrid grid({.format = format, .sources = {request.source}}, request.options, request.known, budget);
        fill(grid, request.control.part(0, fillingShare));
        if (grid.isComplete()) return grid;
    }
}

Table readGrid(const std::string& format, const GridRequest& request,
               const std::function<void(CellGrid&, const Control&)>& fill) {
    return fillGrid(format, request, fill).read(request.control.part(fillingShare, 1));
}

} // namespace core
