#pragma once

#include "core/base/error.h"
#include "core/base/types.h"

#include <cstdint>
#include <memory>
#include <optional>

/// Cutting delimited text into records and cells. libcsv reads what has line ends in quotes, or quotes in odd places;
/// the rest needs only a search.
namespace core {

/// One row's text. It has several lines if a quoted cell does.
struct Record {
    std::string_view text;
    std::uint32_t line = 0;
    bool isTidy = false; ///< It is one line, and any quotes stand only round whole cells, or doubled within those.
};

struct DelimitedText {
    std::string_view text;
    /// Per record, its line or row in the file, where the text was made from another format.
    std::span<const std::uint32_t> lines;
};

class QuotedParser;

/// For one thread.
class CellSplitter {
public:
    explicit CellSplitter(char separator);
    ~CellSplitter();

    /// The cells without spaces, quotes and formula guards, valid until the next call. It stops one past the limit on
    /// columns. Record::isTidy spares it a check.
    std::span<const std::string_view> split(std::string_view record, bool isTidy = false);

private:
    std::string_view takeQuoted(std::string_view& rest);

    char m_separator;
    std::unique_ptr<QuotedParser> m_quoted;
    std::vector<std::string_view> m_cells;
    std::string m_unescaped; ///< The cells that had doubled quotes. It has room for the record, so it never moves.
};

class RecordScanner {
public:
    RecordScanner(DelimitedText text, char separator, std::string path);
    ~RecordScanner();

    void skipLines(std::size_t count);
    /// The next record with anything in it. Throws InputError for a quote that is not closed.
    std::optional<Record> next();

private:
    Record take();
    Record takeText();

    std::string_view m_rest;
    std::span<const std::uint32_t> m_lines; ///< Of the rest.
    char m_separator;
    std::string m_path;
    std::uint32_t m_linesTaken = 0;
    std::unique_ptr<QuotedParser> m_lax;
    std::unique_ptr<QuotedParser> m_strict;
};

} // namespace core
