#pragma once

#include "core/base/error.h"

#include <string_view>
#include <vector>

namespace core {

/// One member of an object or one item of an array, not yet parsed.
struct JsonPiece {
    std::string_view key; ///< Without its quotes; empty in an array.
    std::string_view text;
    std::size_t line = 0;
    bool isCutOff = false; ///< The text ended before a comma or a closing bracket followed it.
};

struct JsonOutline {
    std::vector<JsonPiece> pieces;
    bool isClosed = false;
    JsonPiece after; ///< What follows the closing bracket.

    [[nodiscard]] const JsonPiece* find(std::string_view key) const;
};

/// Cuts the object or array that `text` starts with at its own commas. This is what a parser does not give us: the
/// line of each trial, both entries of a repeated key, and the finished part of a document that is still being written.
/// `start` is where the text begins. Throws InputError past the limit on nesting, and checks nothing else.
[[nodiscard]] JsonOutline outlineJson(std::string_view text, const Location& start);

/// The member `key` of the first JSON object in the head of a file, for recognising formats; empty if it has none.
[[nodiscard]] std::string_view firstMember(std::string_view head, std::string_view key);

} // namespace core
