#pragma once

#include "core/base/sheet.h"

namespace core {

/// The rows that match `query`, ascending. A query such as `spread > 0.1` or `truth = cat` tests one column with =, !=,
/// <, <=, > or >=; anything else is looked for in every cell, in any letter case. Parts joined by " and " must all
/// hold. `age = missing` also finds the empty cells.
[[nodiscard]] Indices matchingRows(const Sheet& sheet, const std::string& query, const Control& control = {});

} // namespace core
