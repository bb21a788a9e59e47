#pragma once

#include "core/base/sheet.h"

namespace core {

/// A cell for people to read. A whole or short number stands in full; another has four digits, unless `exactly`.
[[nodiscard]] std::string spell(const Cell& cell, bool exactly = false);

} // namespace core
