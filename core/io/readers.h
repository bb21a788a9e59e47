#pragma once

#include "core/data/schema.h"
#include "core/io/input.h"
#include "core/io/read_options.h"

namespace core {

/// One reader. Each is defined in its own file and listed in formats.cpp.
struct Format {
    std::string_view name;
    /// Judges by the start of the text, which may end anywhere.
    bool (*recognises)(std::string_view head);
    Table (*read)(Input& input, const ReadOptions& options);
};

/// Reads the columns that `known` has as it says, and detects the others.
[[nodiscard]] Table readCsv(Input& input, const ReadOptions& options, const Schema& known);

/// For the readers of logs that are saved as tables. A half-written last row is dropped with a warning.
[[nodiscard]] Table readCsvLog(Input& input, const ReadOptions& options);

} // namespace core
