#pragma once

#include "core/data/table.h"

namespace core {

/// The table with only these rows, which ascend and are at least one. They keep their files and lines. Categories and
/// tasks that none of them has are gone, and the others are numbered as if only these rows had been read.
[[nodiscard]] Table subsetOf(const Table& table, IndexSpan rows);
/// Whether it is the result of subsetOf, and so not what its files give.
[[nodiscard]] bool isSubset(const Table& table);

/// The columns as they were read, to be written as CSV. Throws InputError if the table has a sparse block.
[[nodiscard]] Sheet cellsSheet(const SharedTable& table);

} // namespace core
