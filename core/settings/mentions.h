#pragma once

#include <functional>
#include <string>
#include <string_view>

/// A message of core names a setting by its id in double brackets, with a value after a space if it needs one:
/// "Choose fewer (⟦folds⟧)", "⟦kind regression⟧". Each front end puts its own words in their place.
namespace core {

using MentionWording = std::function<std::string(std::string_view id, std::string_view value)>;

/// Brackets in the user's own text are left alone: those in double quotes, in a longer word, or around no id.
[[nodiscard]] std::string wordMentions(std::string_view message, const MentionWording& wording);
/// As the command line's options: "--kind regression".
[[nodiscard]] std::string wordAsOptions(std::string_view message);

} // namespace core
