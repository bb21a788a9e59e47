#pragma once

#include "core/data/table.h"

/// The table that a Dataset works on: the one that was read, with a test file's rows below it and the calendar parts of
/// its time beside it. Every split, view and explanation can then treat those as it does any other rows and columns.
namespace core {

/// Always starts from the table as it was read, which it returns if there is nothing to add. A column that `test` lacks
/// is empty in its rows, and one that only `test` has is left out. A trial log gets no calendar, since its features are
/// its knobs. Datasets that ask for the same share one table. Throws InputError.
[[nodiscard]] SharedTable workingTable(const SharedTable& table, const Roles& roles, const SharedTable& test = {});

/// The table that a working table was made from, or else the table itself.
[[nodiscard]] inline const SharedTable& asRead(const SharedTable& table) {
    return table->origin ? table->origin : table;
}

/// The column of that name. Throws InputError unless its cells are dates, clock times or finite numbers, or empty.
[[nodiscard]] const Column& timesIn(const Table& table, const std::string& name);

} // namespace core
