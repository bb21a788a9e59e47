#pragma once

#include "core/base/sheet.h"

namespace core {

/// Replaces the file atomically: with a workbook if its name ends in .xlsx, and otherwise with CSV. In a workbook, text
/// stays text whatever it spells, and numbers have 16 digits. Throws RunError, also for a table that no sheet can hold.
void saveSheet(const std::filesystem::path& path, const Sheet& sheet, const Control& control = {});

} // namespace core
