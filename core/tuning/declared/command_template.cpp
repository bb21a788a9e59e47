#include "core/tuning/declared/space_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace core::tuning {
namespace {

using Replacements = std::map<std::string, std::string, std::less<>>;

bool isIdentifier(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::ranges::all_of(text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

/// Braces that hold no name stay, as do those of a shell's ${HOME}. {{name}} becomes {name}.
std::string substituted(std::string_view word, const Replacements& replacements, const Location& where) {
    std::string result;
    for (std::size_t close = 0; (close = word.find('}')) != std::string_view::npos;) {
        const std::size_t open = word.rfind('{', close);
        const std::string_view before = word.substr(0, std::min(open, close));
        const std::string_view name = open < close ? word.substr(open + 1, close - open - 1) : "";
        const auto found = replacements.find(name);
        if (isIdentifier(name) && before.ends_with('{') && word.substr(close).starts_with("}}")) {
            result += fmt::format("{}{}}}", before, name);
            ++close;
        } else if (found != replacements.end()) {
            result += fmt::format("{}{}", before, found->second);
        } else if (!isIdentifier(name) || before.ends_with('$')) {
            result += word.substr(0, close + 1);
        } else {
            Strings names;
            for (const auto& entry : replacements) names.push_back(entry.first);
            throw InputError(where, fmt::format("{{{0}}} is no knob.{1} For the braces themselves, write {{{{{0}}}}}.",
                                                name, didYouMean(name, names)));
        }
        word.remove_prefix(close + 1);
    }
    return result += word;
}

Replacements blanksFor(const Space& space) {
    Replacements replacements{{"dir", ""}, {"config", ""}};
    for (const Axis& axis : space.axes) replacements[axis.knob.name];
    return replacements;
}

} // namespace

CommandTemplate::CommandTemplate(Strings words, const Space& space, const Location& where) : m_words(std::move(words)) {
    for (const std::string& word : m_words) (void)substituted(word, blanksFor(space), where);
}

Strings CommandTemplate::fill(const Space& space, const Configuration& configuration, const std::string& dir) const {
    Replacements replacements = blanksFor(space);
    replacements["dir"] = dir;
    replacements["config"] = configJson(space, configuration);
    for (const auto& [name, value] : valuesInUse(space, configuration)) replacements[name] = value.spelling;
    Strings filled;
    for (const std::string& word : m_words) filled.push_back(substituted(word, replacements, {}));
    return filled;
}

} // namespace core::tuning
