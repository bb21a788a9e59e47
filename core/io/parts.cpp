#include "core/io/parts.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {

FilePart choosePart(const std::string& kind, const Strings& choices, const std::string& wanted,
                    const std::string& path) {
    if (wanted.empty() && choices.size() == 1) return {kind, choices.front(), choices};
    const auto tryBy = [&](const auto& key) -> std::optional<std::size_t> {
        for (std::size_t index = 0; index < choices.size(); ++index)
            if (key(index)) return index;
        return std::nullopt;
    };
    std::optional<std::size_t> found = tryBy([&](std::size_t index) { return choices[index] == wanted; });
    if (!found) found = tryBy([&](std::size_t index) { return equalIgnoringCase(trimmed(choices[index]), wanted); });
    if (!found) found = tryBy([&](std::size_t index) { return std::to_string(index) == wanted; });
    if (found && !wanted.empty()) return {kind, choices[*found], choices};

    Strings quoted;
    for (const std::string& choice : choices) quoted.push_back(inQuotes(choice));
    const std::string cause =
        wanted.empty() ? fmt::format("it holds {}.", counted(choices.size(), kind, kind == "study" ? "studies" : ""))
                       : fmt::format("there is no {} {}.{}", kind, inQuotes(wanted), didYouMean(wanted, choices));
    throw PartError(
        {path}, fmt::format("{} Choose one (⟦{}⟧): {}.", cause, kind == "file" ? "table" : kind, listed(quoted, 20)),
        {kind, "", choices});
}

} // namespace core
