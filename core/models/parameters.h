#pragma once

#include "core/settings/descriptor.h"

#include <map>
#include <optional>
#include <string_view>

namespace core {

/// A learner's parameters as the user typed them, by name.
using Parameters = std::map<std::string, std::string>;

using ParameterRule = Descriptor;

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
