#pragma once

#include "core/data/table.h"

namespace core {

/// The rows of all parts in one table, with columns matched by name. Plain tables must have the same columns. The
/// tasks of logs stay apart even where their names agree, since a log need not name its device. Throws InputError.
[[nodiscard]] Table mergeTables(std::vector<Table> parts);

/// The same for rows that follow earlier ones. A log's trials join the task that has their task's name, sizes and
/// knobs.
[[nodiscard]] Table appendRows(const Table& earlier, Table more, Strings& warnings);

} // namespace core
