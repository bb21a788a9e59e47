#pragma once

#include "core/base/types.h"

#include <map>
#include <optional>
#include <string_view>

namespace core {

/// A learner's parameters as the user typed them, by name.
using Parameters = std::map<std::string, std::string>;

/// The values that one parameter may take.
struct ParameterRule {
    enum class Type { Real, Whole, Word, Text };

    std::string_view name;
    Type type = Type::Real;
    double lowest = 0;
    double highest = infinity;
    Strings words; ///< The choices of a Word. A Text is for the learner to check.
};

/// Reads "name=value" items. Throws InputError.
[[nodiscard]] Parameters parseParameters(const Strings& assignments);
/// The reverse.
[[nodiscard]] Strings spellParameters(const Parameters& parameters);

/// Throws InputError for a name that has no rule, or a value that breaks its rule.
void checkParameters(const Parameters& given, const std::vector<ParameterRule>& rules, std::string_view learner);

/// Of a parameter that has passed checkParameters.
[[nodiscard]] double numberOr(const Parameters& given, const std::string& name, double fallback);
[[nodiscard]] std::string textOr(const Parameters& given, const std::string& name, std::string_view fallback);

} // namespace core
