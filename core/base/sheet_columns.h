#pragma once

#include "core/base/sheet.h"

#include <memory>

namespace core {

/// One column of a Sheet. It owns what it reads.
struct SheetColumn {
    std::string name;
    std::function<Cell(std::size_t row)> cell;

    /// Rows past the last value are empty.
    [[nodiscard]] static SheetColumn of(std::string name, Numbers values) {
        return {std::move(name), [shared = std::make_shared<const Numbers>(std::move(values))](std::size_t row) {
                    return row < shared->size() ? (*shared)[row] : undefined;
                }};
    }
};

[[nodiscard]] inline Sheet sheetOfColumns(std::size_t rows, std::vector<SheetColumn> columns) {
    Sheet sheet{.rows = rows};
    for (const SheetColumn& column : columns) sheet.header.push_back(column.name);
    sheet.cell = [shared = std::make_shared<const std::vector<SheetColumn>>(std::move(columns))](
                     std::size_t row, std::size_t column) { return (*shared)[column].cell(row); };
    return sheet;
}

} // namespace core
