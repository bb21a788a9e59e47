#include "core/base/strict_json.h"

#include <algorithm>

namespace core {
namespace {

bool endsJsonWord(char letter) {
    return letter <= ' ' || letter == ',' || letter == ':' || letter == '"' || letter == '[' || letter == ']' ||
           letter == '{' || letter == '}';
}

/// The first token: a string with its quotes, a word or number, or one other character.
std::string_view firstJsonToken(std::string_view text) {
    if (text.front() != '"')
        return text.substr(0, std::max<std::size_t>(1, std::ranges::find_if(text, endsJsonWord) - text.begin()));
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return text.substr(0, end + 1);
}

bool isLongInteger(std::string_view token) {
    return token.size() > 18 && token.find_first_not_of("-0123456789") == std::string_view::npos;
}

} // namespace

std::string strictJson(std::string_view text, std::string_view forNan) {
    std::string strict;
    strict.reserve(text.size());
    while (!text.empty()) {
        const std::string_view token = firstJsonToken(text);
        text.remove_prefix(token.size());
        if (token == "NaN")
            strict += forNan;
        else
            strict += token == "Infinity" || token == "-Infinity" ? "null" : token;
        if (isLongInteger(token)) strict += ".0";
    }
    return strict;
}

std::string withOddNumbersQuoted(std::string_view text) {
    std::string strict;
    for (std::string_view token; !text.empty(); text.remove_prefix(token.size())) {
        token = firstJsonToken(text);
        const bool isOdd = token == "NaN" || token == "Infinity" || token == "-Infinity" || isLongInteger(token);
        strict.append(isOdd ? 1 : 0, '"').append(token).append(isOdd ? 1 : 0, '"');
    }
    return strict;
}

} // namespace core
