#pragma once

#include "core/data/table.h"
#include "core/io/read_options.h"

namespace core {

/// Gives a column that was read as text the type that its cells have: numbers or dates with a few strays, or
/// categories. What the user should know goes to the table's warnings.
void settleType(Table& table, Column& column, char decimalMark, const ReadOptions& options);

} // namespace core
