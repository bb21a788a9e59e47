#pragma once

#include "core/io/unpacking.h"

#include <cstdint>

/// What a file's first bytes say about it.
namespace core {

/// Marks a SQLite database as a study: "Fold".
inline constexpr std::uint32_t studyApplicationId = 0x466F6C64;

[[nodiscard]] bool isParquet(std::string_view start);
[[nodiscard]] bool isSqlite(std::string_view start);
/// Throws InputError for the other documents that are zip archives.
[[nodiscard]] bool isWorkbook(const ZipArchive& zip, const Location& file);

/// Throws InputError, with the format's name and a remedy, for one that is known but not read.
void refuseForeignFormats(std::string_view start, const Location& file);

} // namespace core
