#pragma once

#include "core/data/schema.h"
#include "core/io/read_options.h"
#include "core/io/records.h"

namespace core {

/// How a delimited file is laid out.
struct Layout {
    char separator = ',';
    std::size_t linesAbove = 0; ///< Titles, comments and blank lines before the table.
    bool hasTitle = false;
    bool hasHeader = true;
    bool hasSubheader = false;  ///< A row of units below the header, or the true header below a title as wide.
    bool mayHaveHeader = false; ///< The first row is taken for data, though it is unlike the rest.
    std::size_t width = 0;
    bool isDeclared = false; ///< The format names its columns, and all else in it is data.
};

/// The tab, semicolon, bar or comma that cuts the first rows most evenly, if any cuts them.
[[nodiscard]] std::optional<char> detectSeparator(std::string_view text, std::size_t skipLines);

/// Judges by the first rows and by the known columns. Throws InputError if the first row could be a header as well as
/// data.
[[nodiscard]] Layout detectLayout(DelimitedText text, char separator, const Table::Source& source,
                                  const ReadOptions& options, const Schema& known);

/// '.' or ',', by the numbers that can be read in one way only. Throws InputError if there are none, and others,
/// such as 1,234, could be read in two, unless there is a `usual` mark.
[[nodiscard]] char detectDecimalMark(std::span<const Record> records, char separator, const std::string& path,
                                     std::optional<char> usual = {});

/// Whether the last record is labelled as a spreadsheet's totals, and does hold the sum of a column.
[[nodiscard]] bool endsInTotals(std::span<const Record> records, char separator, char decimalMark);

} // namespace core
