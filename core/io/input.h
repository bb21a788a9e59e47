#pragma once

#include "core/io/byte_source.h"

#include <string_view>

namespace core {

/// A file with nothing to read in it. Among several files, it is passed over.
class NoRowsError : public InputError {
public:
    using InputError::InputError;
};

/// A file's bytes as UTF-8 text with "\n" line ends and no byte order mark.
/// Every problem, a passed limit included, is an InputError. After head(), use one of the other ways to read it, once.
class Input {
public:
    Input(ByteSource& bytes, Control control);

    [[nodiscard]] const Table::Source& source() const { return m_bytes.source(); }
    [[nodiscard]] const std::string& path() const { return source().path; }
    [[nodiscard]] Location at(std::size_t line, const std::string& column = {}) const {
        return source().at(line, column);
    }
    /// For the work that follows reading the whole text.
    [[nodiscard]] Control remainingWork() const { return m_control.part(readingShare, 1); }

    /// The first megabyte or so, to recognise the format by.
    [[nodiscard]] std::string_view head() const { return m_buffer; }
    /// The whole text of a format whose lines can have any length.
    [[nodiscard]] std::string_view document();
    /// The whole text of a line format.
    [[nodiscard]] std::string_view lines();
    /// Streams the lines that are neither blank nor comments, trimmed, with their numbers from 1.
    void forEachRecordLine(const std::function<void(std::string_view line, std::size_t number)>& visit);

    /// After reading: whether the text stops short of a line end, as it does while a program is writing it.
    [[nodiscard]] bool endsInMidLine() const { return m_endsInMidLine; }

private:
    static constexpr double readingShare = 0.3;

    bool readMore(double share);
    std::string_view readAll(bool limitLines);
    void checkLineLength();
    void checkEncoding(std::string_view text, std::size_t firstLine) const;

    ByteSource& m_bytes;
    Control m_control;
    std::string m_buffer;
    std::size_t m_linesDropped = 0; ///< From the front of the buffer.
    std::size_t m_lineStart = 0;    ///< In the buffer, of the line that is not complete yet.
    std::size_t m_scanned = 0;      ///< How much of the buffer m_lineStart accounts for.
    bool m_afterReturn = false;
    bool m_endsInMidLine = false;
};

/// Whether it is UTF-8 without a zero byte.
[[nodiscard]] bool isText(std::string_view bytes);
/// Removes the first line from `text` and returns it without its line end.
std::string_view takeLine(std::string_view& text);
/// Whether the line starts with "#" or "//", or is the code fence that comes along when text is copied from a page.
[[nodiscard]] bool isComment(std::string_view line);
/// `text` from its first line that is neither blank nor a comment.
[[nodiscard]] std::string_view afterComments(std::string_view text);

} // namespace core
