#include "core/io/json_outline.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/input.h"

#include <algorithm>

namespace core {
namespace {

/// The position of the quote that closes the string opened at `open`, or the end of its line.
std::size_t endOfString(std::string_view text, std::size_t open) {
    std::size_t at = open + 1;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

/// `line` is that of the first byte of `text`.
JsonPiece trimmedPiece(std::string_view text, std::size_t line) {
    const std::string_view inner = trimmed(text);
    return {.text = inner, .line = line + std::count(text.data(), inner.data(), '\n')};
}

JsonPiece asMember(const JsonPiece& whole) {
    if (!whole.text.starts_with('"')) return whole;
    const std::size_t keyEnd = endOfString(whole.text, 0);
    const std::size_t colon = whole.text.find_first_not_of(" \t\n", keyEnd + 1);
    if (colon == std::string_view::npos || whole.text[colon] != ':') return whole;
    JsonPiece piece = trimmedPiece(whole.text.substr(colon + 1), whole.line);
    piece.key = whole.text.substr(1, keyEnd - 1);
    return piece;
}

} // namespace

const JsonPiece* JsonOutline::find(std::string_view key) const {
    const auto found = std::ranges::find(pieces, key, &JsonPiece::key);
    return found == pieces.end() ? nullptr : &*found;
}

JsonOutline outlineJson(std::string_view text, const Location& start) {
    JsonOutline outline;
    const JsonPiece whole = trimmedPiece(text, start.line);
    text = whole.text;
    if (!text.starts_with('{') && !text.starts_with('[')) return outline;

    std::size_t line = whole.line;
    std::size_t pieceStart = 1;
    std::size_t pieceLine = line;
    const auto cut = [&](std::size_t end) {
        const JsonPiece piece = trimmedPiece(text.substr(pieceStart, end - pieceStart), pieceLine);
        if (!piece.text.empty()) {
            outline.pieces.push_back(text.front() == '{' ? asMember(piece) : piece);
            outline.pieces.back().isCutOff = end == text.size();
        }
        pieceStart = end + 1;
        pieceLine = line;
    };
    std::size_t depth = 1;
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == '"') at = endOfString(text, at);
        if (at == text.size()) break;
        const char byte = text[at];
        if (byte == '\n') ++line;
        if (byte == ',' && depth == 1) cut(at);
        if ((byte == '{' || byte == '[') && ++depth > limits::jsonDepth)
            throw InputError({start.file, line}, "the JSON is nested deeper than the limit of 256. Check the file.");
        if ((byte == '}' || byte == ']') && --depth == 0) {
            cut(at);
            outline.isClosed = true;
            outline.after = trimmedPiece(text.substr(at + 1), line);
            return outline;
        }
    }
    cut(text.size());
    return outline;
}

std::string_view firstMember(std::string_view head, std::string_view key) {
    try {
        const JsonOutline outline = outlineJson(afterComments(head), {});
        const JsonPiece* piece = outline.find(key);
        return piece ? piece->text : std::string_view();
    } catch (const InputError&) {
        return {};
    }
}

} // namespace core
