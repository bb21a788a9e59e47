#include "core/data/subset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::string_view subsetMark = "chosen from ";

std::size_t placeAmong(IndexSpan rows, std::size_t row) {
    return std::ranges::lower_bound(rows, row) - rows.begin();
}

/// Returns, per level that is left, its earlier index.
Indices keepRows(Column& column, IndexSpan rows) {
    column.values = gather(column.values, rows);
    std::erase_if(column.strays,
                  [&](const Column::Stray& stray) { return !std::ranges::binary_search(rows, stray.row); });
    std::erase_if(column.writtenNan, [&](std::size_t row) { return !std::ranges::binary_search(rows, row); });
    for (Column::Stray& stray : column.strays) stray.row = placeAmong(rows, stray.row);
    for (std::size_t& row : column.writtenNan) row = placeAmong(rows, row);
    Indices kept;
    if (column.type != ColumnType::Text) return kept;
    Numbers renumbered(column.levels.size(), undefined);
    for (double& value : column.values) {
        if (std::isnan(value)) continue;
        double& number = renumbered[std::size_t(value)];
        if (std::isnan(number)) {
            number = double(kept.size());
            kept.push_back(std::size_t(value));
        }
        value = number;
    }
    column.levels = gather(column.levels, kept);
    return kept;
}

SparseBlock sparseRows(const SparseBlock& block, IndexSpan rows) {
    SparseBlock part{.width = block.width, .absentIsZero = block.absentIsZero};
    for (const std::size_t row : rows) {
        const std::size_t start = block.rowStarts[row];
        const std::size_t count = block.rowStarts[row + 1] - start;
        append(part.indices, std::span(block.indices).subspan(start, count));
        append(part.values, std::span(block.values).subspan(start, count));
        part.rowStarts.push_back(part.values.size());
    }
    return part;
}

} // namespace

Table subsetOf(const Table& table, IndexSpan rows) {
    Table part = table;
    part.lines = gather(table.lines, rows);
    for (Table::Source& source : part.sources) source.firstRow = placeAmong(rows, source.firstRow);
    for (std::size_t index = 0; index < part.columns.size(); ++index) {
        const Indices levels = keepRows(part.columns[index], rows);
        if (table.log && index == TrialLog::taskColumn)
            part.log = {gather(table.log->tasks, levels), gather(table.log->timings, rows),
                        gather(table.log->fingerprints, rows)};
    }
    if (table.sparse) part.sparse = sparseRows(*table.sparse, rows);
    part.detected.push_back(fmt::format("{}{}", subsetMark, counted(table.rows(), "row")));
    return part;
}

bool isSubset(const Table& table) {
    return std::ranges::any_of(table.detected, [](const std::string& note) { return note.starts_with(subsetMark); });
}

Sheet cellsSheet(const SharedTable& table) {
    if (table->sparse) throw InputError(table->location(), "its sparse columns cannot be written as CSV.");
    return {table->columnNames(), table->rows(), [preview = previewSheet(table)](std::size_t row, std::size_t column) {
                return preview.cell(row, column + 1);
            }};
}

} // namespace core
