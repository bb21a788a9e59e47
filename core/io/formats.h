#pragma once

#include "core/data/schema.h"
#include "core/io/read_options.h"

namespace core {

/// Reads files, and the files in folders, into one table. Formats are recognised by content, after unpacking.
/// The path "-" is standard input. Throws InputError, with the file, the line and a remedy.
[[nodiscard]] Table readTable(const Strings& paths, const ReadOptions& options = {}, const Control& control = {});

/// The same for rows that go with earlier ones, such as a model's training rows. The columns that `known` has are read
/// as it says, unless `options` overrule it.
[[nodiscard]] Table readTable(const Strings& paths, ReadOptions options, const Control& control, const Schema& known);

/// The files that readTable reads for these paths.
[[nodiscard]] Strings filesToRead(const Strings& paths);

/// The values that ReadOptions::format may have.
[[nodiscard]] Strings formatNames();

} // namespace core
