#pragma once

#include "core/data/schema.h"
#include "core/io/input.h"
#include "core/io/layout.h"

namespace core {

/// One reader. Each is defined in its own file and listed in formats.cpp.
struct Format {
    std::string_view name;
    /// Judges by the start of the text, which may end anywhere.
    bool (*recognises)(std::string_view head);
    Table (*read)(Input& input, const ReadOptions& options) = nullptr;
    /// In place of `read`, for a table: reads the columns that `known` has as it says, and detects the others.
    Table (*readAs)(Input& input, const ReadOptions& options, const Schema& known) = nullptr;
    /// A tool's CSV that is read as a plain table where the roles ask for columns that only this has.
    bool isTable = false;
};

/// What a format says of its cells, where a CSV leaves it to be detected.
struct CellHints {
    Strings categories; ///< Names of columns.
    std::optional<char> decimalMark;
    bool mayEndInMidRow = false; ///< If so, a short last row is dropped with a warning.
};

/// Gives `table`, which has its format and its source, the rows and the typed columns of the text.
[[nodiscard]] Table readCells(Table table, DelimitedText text, const Layout& layout, const CellHints& hints,
                              const ReadOptions& options, const Schema& known, const Control& control);

/// For the readers of logs that are saved as tables. A half-written last row is dropped with a warning.
[[nodiscard]] Table readCsvLog(Input& input, const ReadOptions& options);

} // namespace core
