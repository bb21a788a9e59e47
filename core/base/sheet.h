#pragma once

#include "core/base/control.h"
#include "core/base/types.h"

#include <filesystem>
#include <variant>

namespace core {

/// A number or a text. NaN and the empty text are an empty cell.
using Cell = std::variant<double, std::string>;

[[nodiscard]] bool isEmpty(const Cell& cell);

/// A table to show or to save, whose cells are computed when they are asked for. It owns what it reads, and any
/// thread may read it.
struct Sheet {
    Strings header;
    std::size_t rows = 0;
    std::function<Cell(std::size_t row, std::size_t column)> cell;

    /// A sheet over cells that are already known.
    [[nodiscard]] static Sheet fromRows(Strings header, std::vector<std::vector<Cell>> rows);
    /// The given rows, in the given order.
    [[nodiscard]] Sheet reordered(Indices order) const;
};

/// The rows ordered by one column: numbers before text, and empty cells last either way. Equal rows keep their order.
[[nodiscard]] Indices sortedRows(const Sheet& sheet, std::size_t column, bool descending, const Control& control);

/// One CSV field. Numbers read back exactly. Text that a spreadsheet would run as a formula gets an apostrophe.
[[nodiscard]] std::string csvField(const Cell& cell);

/// A field without the apostrophe that csvField put before it, if it has one.
[[nodiscard]] std::string_view withoutFormulaGuard(std::string_view field);

/// Replaces the file atomically.
void writeCsv(const std::filesystem::path& path, const Sheet& sheet, const Control& control = {});

} // namespace core
