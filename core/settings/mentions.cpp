#include "core/settings/mentions.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::string_view opening = "⟦";
constexpr std::string_view closing = "⟧";

bool startsWord(std::string_view text, std::size_t at) {
    return at == 0 || std::string_view(" \n(").find(text[at - 1]) != std::string_view::npos;
}

/// Whether only punctuation stands between `at` and the next space.
bool endsWord(std::string_view text, std::size_t at) {
    const std::size_t next = text.find_first_not_of(").,;:?", at);
    return next == std::string_view::npos || text[next] == ' ' || text[next] == '\n';
}

/// The length of the quotation that starts at `at`, or 0.
std::size_t quotationAt(std::string_view text, std::size_t at) {
    if (text[at] != '"') return 0;
    for (std::size_t end = at + 1; end < text.size() && text[end] != '\n'; ++end)
        if (text[end] == '"' && endsWord(text, end + 1)) return end + 1 - at;
    return 0;
}

/// What stands between the brackets that open at `at`, or nothing if they are no mention.
std::string_view mentionAt(std::string_view text, std::size_t at) {
    if (!text.substr(at).starts_with(opening)) return {};
    const std::size_t start = at + opening.size();
    const std::size_t afterId = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", start);
    const std::size_t end = text.find(closing, start);
    if (end == std::string_view::npos || afterId == start || (afterId != end && text[afterId] != ' ')) return {};
    return endsWord(text, end + closing.size()) ? text.substr(start, end - start) : std::string_view();
}

} // namespace

std::string wordMentions(std::string_view message, const MentionWording& wording) {
    std::string worded;
    for (std::size_t at = 0; at < message.size();) {
        const bool isStart = startsWord(message, at);
        if (const std::string_view mention = isStart ? mentionAt(message, at) : ""; !mention.empty()) {
            const std::string_view id = mention.substr(0, mention.find(' '));
            worded += wording(id, id == mention ? "" : mention.substr(id.size() + 1));
            at += opening.size() + mention.size() + closing.size();
        } else {
            const std::size_t length = std::max<std::size_t>(1, isStart ? quotationAt(message, at) : 0);
            worded += message.substr(at, length);
            at += length;
        }
    }
    return worded;
}

std::string wordAsOptions(std::string_view message) {
    return wordMentions(message, [](std::string_view id, std::string_view value) {
        return fmt::format("--{}{}{}", id, value.empty() ? "" : " ", value);
    });
}

} // namespace core
