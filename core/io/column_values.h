#pragma once

#include "core/base/control.h"
#include "core/io/layout.h"

namespace core {

/// The rows of a table, as text.
struct WrittenRows {
    std::span<const Record> records;
    Layout layout;
    char decimalMark = '.';
    std::span<const Schema::Field* const> fields; ///< Per column; null if its type is to be detected.
};

/// Gives the table's columns, which have only their names and whether they are verbatim, their values and types.
/// `isToPredict` is as for imposeType. Throws InputError for a row with too few or too many cells.
void fillColumns(Table& table, const WrittenRows& rows, const ReadOptions& options, bool isToPredict,
                 const Control& control);

} // namespace core
