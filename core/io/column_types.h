#pragma once

#include "core/data/schema.h"
#include "core/io/read_options.h"

namespace core {

/// Gives a column that was read as text the type that its cells have: numbers or dates with a few strays, or
/// categories. Its notation comes with the file's decimal mark. What the user should know goes to the table's warnings.
void settleType(Table& table, Column& column, const ReadOptions& options);

/// For a column whose values come from parseYearFirst. It becomes what settleType would have made of its text.
void settleDates(Column& column, const ReadOptions& options);

/// Gives a column that was read as text the type that `field` has. Each cell's value depends on that cell alone.
/// A number in another unit is a stray or, in rows to predict, is missing and counted in a warning. Their dates keep
/// their spellings, since they are handed back.
void imposeType(Table& table, Column& column, const Schema::Field& field, const ReadOptions& options, bool isToPredict);

} // namespace core
