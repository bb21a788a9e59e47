#include "core/settings/mentions.h"

#include <fmt/core.h>

namespace core {

std::string wordMentions(std::string_view message, const MentionWording& wording) {
    constexpr std::string_view opening = "⟦";
    constexpr std::string_view closing = "⟧";
    std::string worded;
    for (;;) {
        const std::size_t start = message.find(opening);
        const std::size_t end = message.find(closing, start);
        if (end == std::string_view::npos) return worded.append(message);
        const std::string_view mention = message.substr(0, end).substr(start + opening.size());
        const std::string_view id = mention.substr(0, mention.find(' '));
        worded.append(message.substr(0, start)).append(wording(id, id == mention ? "" : mention.substr(id.size() + 1)));
        message.remove_prefix(end + closing.size());
    }
}

std::string wordAsOptions(std::string_view message) {
    return wordMentions(message, [](std::string_view id, std::string_view value) {
        return fmt::format("--{}{}{}", id, value.empty() ? "" : " ", value);
    });
}

} // namespace core
