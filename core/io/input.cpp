#include "core/io/input.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/reserve.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace core {
namespace {

constexpr std::size_t chunkBytes = std::size_t{1} << 18U;
constexpr std::size_t headBytes = std::size_t{1} << 20U;

const std::string notText = "this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\").";

/// Turns CR LF and a bare CR into LF, in place, and returns the new size.
std::size_t unifyLineEnds(char* chunk, std::size_t size, bool& afterReturn) {
    if (!afterReturn && !std::memchr(chunk, '\r', size)) return size;
    std::size_t kept = 0;
    for (const char byte : std::string_view(chunk, size)) {
        if (byte != '\n' || !afterReturn) chunk[kept++] = byte == '\r' ? '\n' : byte;
        afterReturn = byte == '\r';
    }
    return kept;
}

/// A log that is being written can end inside a character. That is a half-written record, not another encoding.
void maskCutCharacter(std::string& text) {
    for (std::size_t have = 1; have <= std::min<std::size_t>(3, text.size()); ++have) {
        const std::size_t needed = std::countl_one(static_cast<unsigned char>(text[text.size() - have]));
        if (needed == 1) continue; // Not a character's first byte.
        if (needed > have) text.replace(text.size() - have, have, "?");
        return;
    }
}

} // namespace

bool isText(std::string_view bytes) {
    return simdjson::validate_utf8(bytes) && bytes.find('\0') == std::string_view::npos;
}

Input::Input(ByteSource& bytes, Control control) : m_bytes(bytes), m_control(std::move(control)) {
    while (m_buffer.size() < headBytes && readMore(0)) {
    }
    if (m_buffer.starts_with("\xEF\xBB\xBF")) m_buffer.erase(0, 3);
    if (const auto zero = std::ranges::find(m_buffer, '\0'); zero != m_buffer.end())
        throw InputError(at(1 + std::count(m_buffer.begin(), zero, '\n')), "it holds a zero byte, so " + notText);
    if (m_buffer.size() < headBytes / 2 && trimmed(m_buffer).empty())
        throw NoRowsError(at(0), "the file is empty. Choose a table or a trial log.");
}

bool Input::readMore(double share) {
    const std::size_t start = m_buffer.size();
    m_buffer.resize(start + chunkBytes);
    const std::size_t count = m_bytes.read(&m_buffer[start], chunkBytes);
    m_buffer.resize(start + unifyLineEnds(&m_buffer[start], count, m_afterReturn));
    if (m_buffer.size() > start) m_endsInMidLine = m_buffer.back() != '\n';
    m_control.report(share * m_bytes.progress());
    return count > 0;
}

void Input::checkLineLength() {
    const std::string_view fresh = std::string_view(m_buffer).substr(m_scanned);
    const std::size_t firstEnd = std::min(fresh.find('\n'), fresh.size());
    if (m_scanned + firstEnd - m_lineStart > limits::lineBytes)
        throw InputError(
            at(m_linesDropped + std::ranges::count(m_buffer.begin(), m_buffer.begin() + m_scanned, '\n') + 1),
            "the line is longer than the limit of 64 MiB. Check that this is the right file.");
    if (firstEnd < fresh.size()) m_lineStart = m_scanned + fresh.rfind('\n') + 1;
    m_scanned = m_buffer.size();
}

void Input::checkEncoding(std::string_view text, std::size_t firstLine) const {
    if (isText(text)) return;
    while (isText(takeLine(text))) ++firstLine;
    throw InputError(at(firstLine), notText);
}

std::string_view Input::readAll(bool limitLines) {
    // Room for the whole text is taken only once a line has ended, so that an endless line is refused cheaply.
    do {
        if (limitLines) checkLineLength();
        if (!limitLines || m_lineStart > 0) reserveToFill(m_buffer, m_bytes.expectedBytes() + chunkBytes);
    } while (readMore(readingShare));
    if (!limitLines) maskCutCharacter(m_buffer);
    checkEncoding(m_buffer, 1);
    return m_buffer;
}

std::string_view Input::document() {
    return readAll(false);
}

std::string_view Input::lines() {
    return readAll(true);
}

void Input::forEachRecordLine(const std::function<void(std::string_view, std::size_t)>& visit) {
    for (bool more = true; more;) {
        more = readMore(1);
        checkLineLength();
        if (!more) maskCutCharacter(m_buffer);
        const std::size_t end = more ? m_lineStart : m_buffer.size();
        std::string_view complete = std::string_view(m_buffer).substr(0, end);
        checkEncoding(complete, m_linesDropped + 1);
        while (!complete.empty()) {
            const std::string_view line = trimmed(takeLine(complete));
            ++m_linesDropped;
            if (!line.empty() && !isComment(line)) visit(line, m_linesDropped);
        }
        m_buffer.erase(0, end);
        m_lineStart = 0;
        m_scanned = m_buffer.size();
    }
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

bool isComment(std::string_view line) {
    return line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

std::string_view afterComments(std::string_view text) {
    while (isComment(text = trimmed(text))) takeLine(text);
    return text;
}

} // namespace core
