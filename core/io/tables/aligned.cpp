// Columns between runs of spaces, as NumPy, R, Fortran and `column -t` print them.

#include "core/base/limits.h"
#include "core/io/cells.h"
#include "core/io/tables/grid.h"

#include <algorithm>

namespace core {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::string_view blanks = " \t";

constexpr std::size_t sampledBytes = std::size_t{1} << 22U;

/// A table that is copied from a page may be padded with no-break spaces. Gives it with plain ones, or else nothing.
/// Where they only stand alone, as in "1 234" or "12 kg", they are parts of cells.
std::optional<std::string> withPlainPadding(std::string_view text) {
    constexpr std::string_view noBreak = "\u00A0";
    const std::string_view start = text.substr(0, sampledBytes);
    if (start.find("\u00A0\u00A0") == start.npos && start.find("\u00A0 ") == start.npos) return std::nullopt;
    std::string plain;
    for (std::size_t at = 0; (at = text.find(noBreak)) != text.npos; text.remove_prefix(at + noBreak.size()))
        plain.append(text.substr(0, at)) += ' ';
    return plain.append(text);
}

struct AlignedLine {
    std::string_view text;
    std::size_t number = 0;
};

/// A word in double quotes may hold spaces. The quotes are taken off. It stops one past the limit on columns.
Words wordsOf(std::string_view line) {
    Words words;
    for (std::size_t at = 0;
         words.size() <= limits::columns && (at = line.find_first_not_of(blanks, at)) != std::string_view::npos;) {
        const std::size_t quote = line[at] == '"' ? line.find('"', at + 1) : std::string_view::npos;
        const bool isQuoted = quote != std::string_view::npos;
        const std::size_t end = isQuoted ? quote : std::min(line.find_first_of(blanks, at), line.size());
        words.push_back(line.substr(at, end - at).substr(isQuoted ? 1 : 0));
        at = end + (isQuoted ? 1 : 0);
    }
    return words;
}

bool hasRunOfSpaces(std::string_view text) {
    return trimmed(text).find("  ") != std::string_view::npos;
}

bool isNumberWord(std::string_view word) {
    return parseNumber(word, '.') || parseNumber(word, ',');
}

/// Up to `most` lines, without blank ones, rules and comments. A comment just above the first is kept as the header if
/// it has as many words, since NumPy writes that so.
std::vector<AlignedLine> alignedLines(std::string_view text, std::size_t skipLines, std::size_t most = SIZE_MAX) {
    std::vector<AlignedLine> lines;
    AlignedLine comment;
    for (std::size_t number = 1; !text.empty() && lines.size() < most; ++number) {
        const std::string_view line = takeLine(text);
        const bool isRule = line.find_first_not_of("-=+ \t") == std::string_view::npos &&
                            (trimmed(line).empty() || line.find("---") != line.find("==="));
        if (number <= skipLines || isRule) continue;
        if (const std::string_view start = trimmed(line); isComment(start)) {
            comment = {start.substr(1), number};
            continue;
        }
        if (const Words words = lines.empty() ? wordsOf(line) : Words{};
            std::ranges::any_of(words, isNumberWord) && wordsOf(comment.text).size() == words.size())
            lines.push_back(comment);
        lines.push_back({line, number});
    }
    return lines;
}

struct WordCounts {
    std::size_t usual = 0; ///< The median over the lines.
    bool isEven = false;   ///< All lines have so many.
};

WordCounts countWords(const std::vector<AlignedLine>& lines) {
    Indices counts;
    for (const AlignedLine& line : lines) counts.push_back(wordsOf(line.text).size());
    std::ranges::sort(counts);
    return {counts[counts.size() / 2], counts.front() == counts.back()};
}

/// Calls `visit(column, offset)` for each character, whatever its length in bytes.
template <class Visit> void forEachCharacter(std::string_view line, const Visit& visit) {
    for (std::size_t offset = 0, column = 0; offset < line.size(); ++offset)
        if ((line[offset] & 0xC0) != 0x80) visit(column++, offset);
}

/// Where the columns start, if the lines are a header and rows of fixed width: at the places that are blank in all of
/// them. A space within names or values can fall in such a place too, but leaves a column with only one of the two.
Indices fixedStarts(const std::vector<AlignedLine>& lines) {
    enum Ink : std::uint8_t { None = 0, Name = 1, Value = 2, Both = 3 };
    std::vector<std::uint8_t> ink;
    for (const AlignedLine& line : lines) {
        ink.resize(std::max(ink.size(), line.text.size() + 1));
        forEachCharacter(line.text, [&](std::size_t column, std::size_t offset) {
            if (line.text[offset] != ' ') ink[column] |= &line == lines.data() ? Name : Value;
        });
    }
    Indices starts;
    std::vector<std::uint8_t> contents;
    for (std::size_t column = 0, end = 0; column < ink.size(); column = end + 1) {
        std::uint8_t found = None;
        for (end = column; ink[end] != None; ++end) found |= ink[end];
        if (found == None) continue;
        if (!starts.empty() && ink[column - 2] != None && (found != Both || contents.back() != Both)) {
            contents.back() |= found;
        } else {
            starts.push_back(column);
            contents.push_back(found);
        }
    }
    // Only the rows' labels may lack a name.
    return starts.size() > 1 && std::count(contents.begin() + 1, contents.end(), Value) == 0 ? starts : Indices{};
}

Words cutAt(std::string_view line, const Indices& starts) {
    Indices offsets;
    forEachCharacter(line, [&](std::size_t column, std::size_t offset) {
        if (offsets.size() < starts.size() && column == starts[offsets.size()]) offsets.push_back(offset);
    });
    offsets.resize(starts.size() + 1, line.size());
    Words cells;
    for (std::size_t index = 0; index < starts.size(); ++index)
        cells.push_back(trimmed(line.substr(offsets[index], offsets[index + 1] - offsets[index])));
    return cells;
}

/// Whether a text is numbers with runs of spaces between them, which no one cell is.
bool spansColumns(std::string_view cell) {
    return hasRunOfSpaces(cell) && std::ranges::count_if(wordsOf(cell), isNumberWord) > 1;
}

/// How the lines are cut: by position, where cells hold spaces or are blank, and otherwise into words.
class AlignedCutter {
public:
    explicit AlignedCutter(const std::vector<AlignedLine>& lines) : m_counts(countWords(lines)) {
        const Words names = wordsOf(lines.front().text);
        if (std::ranges::any_of(names, isNumberWord)) return;
        if (std::ranges::any_of(lines, hasRunOfSpaces, &AlignedLine::text)) m_starts = fixedStarts(lines);
        // R and pandas print no name above the rows' labels.
        const bool hasLabels = !m_starts.empty() && cutAt(lines.front().text, m_starts).front().empty();
        const auto overlaps = [this](const AlignedLine& line) {
            return std::ranges::any_of(cutAt(line.text, m_starts), [](std::string_view cell) {
                const Words words = wordsOf(cell);
                return spansColumns(cell) || (words.size() > 1 && std::ranges::all_of(words, isNumberWord));
            });
        };
        if ((m_counts.isEven && !hasLabels) || std::ranges::any_of(lines, overlaps)) m_starts.clear();
        if (!m_starts.empty() || names.size() + 1 != m_counts.usual) return;
        const std::string_view label = wordsOf(lines.at(1).text).front();
        m_lacksFirstName = label == "0" || label == "1" || lines[1].text.starts_with('"');
    }

    [[nodiscard]] Words cut(const AlignedLine& line, bool isFirst) const {
        Words cells = m_starts.empty() ? wordsOf(line.text) : cutAt(line.text, m_starts);
        if (isFirst && m_lacksFirstName) cells.insert(cells.begin(), "");
        return cells;
    }

    [[nodiscard]] std::size_t width() const { return m_starts.empty() ? m_counts.usual : m_starts.size(); }

private:
    WordCounts m_counts;
    Indices m_starts;
    bool m_lacksFirstName = false;
};

} // namespace

bool isAligned(std::string_view text, std::optional<char> separator, std::size_t skipLines) {
    constexpr std::size_t sampled = 60;
    text = text.substr(0, sampledBytes);
    const std::optional<std::string> plain = withPlainPadding(text);
    const std::vector<AlignedLine> lines = alignedLines(plain ? *plain : text, skipLines, sampled);
    if (lines.size() < 2) return false;
    if (separator) { // A decimal comma, or a tab among the spaces, cuts the rows evenly too.
        CellSplitter splitter(*separator);
        return std::ranges::all_of(std::span(lines).subspan(1), [&](const AlignedLine& line) {
            return std::ranges::any_of(splitter.split(line.text), spansColumns) &&
                   std::ranges::all_of(wordsOf(line.text), [&](std::string_view word) {
                       return word.find(*separator) == std::string_view::npos || isNumberWord(word);
                   });
        });
    }
    const AlignedCutter cutter(lines);
    std::size_t fitting = 0;
    std::size_t telling = 0;
    for (const AlignedLine& line : lines) {
        const Words cells = cutter.cut(line, &line == lines.data());
        if (cells.size() != cutter.width()) continue;
        ++fitting;
        // Among words, single spaces are no sign of a table. Nor are they in "12 kg", "1 234" or "1 May 2024".
        const bool isOneValue = isNumberWord(trimmed(line.text)) || parseDate(trimmed(line.text), DateOrder::DayFirst);
        if (hasRunOfSpaces(line.text) ||
            (!isOneValue && std::ranges::count_if(cells, isNumberWord) > (cells.size() == 2 ? 1 : 0)))
            ++telling;
    }
    const bool hasLoneName = wordsOf(lines.front().text).size() == 1 && !hasRunOfSpaces(lines.back().text) &&
                             (cutter.width() == 2 || !std::ranges::all_of(wordsOf(lines.back().text), isNumberWord));
    return cutter.width() > 1 && !hasLoneName && 4 * fitting >= 3 * lines.size() && 2 * telling >= fitting;
}

Table readAligned(std::string_view text, const GridRequest& request) {
    const std::optional<std::string> plain = withPlainPadding(text);
    const std::vector<AlignedLine> lines = alignedLines(plain ? *plain : text, request.options.skipLines.value_or(0));
    return readGrid("aligned", request, [&](CellGrid& grid, const Control& control) {
        if (lines.empty()) return;
        const AlignedCutter cutter(lines);
        for (const AlignedLine& line : lines) {
            control.check();
            for (const std::string_view cell : cutter.cut(line, &line == lines.data())) grid.addText(cell);
            grid.endRow(line.number);
        }
    });
}

} // namespace core
