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

/// The rule that has this name or alias, or null.
[[nodiscard]] const ParameterRule* findRule(std::span<const ParameterRule> rules, std::string_view name);
/// The parameters with each alias replaced by the main name. Throws InputError if one is given under two names.
[[nodiscard]] Parameters canonicalParameters(const Parameters& given, std::span<const ParameterRule> rules);
/// The same, and the rules' defaults for those that are not given.
[[nodiscard]] Parameters withDefaults(const Parameters& given, std::span<const ParameterRule> rules);
/// The rules with other defaults for some. An empty one depends on the data.
[[nodiscard]] std::vector<ParameterRule> replacingDefaults(std::vector<ParameterRule> rules,
                                                           const Parameters& defaults);

/// Throws InputError for a name that has no rule, a value that breaks its rule, or two names of one parameter.
void checkParameters(const Parameters& given, const std::vector<ParameterRule>& rules, std::string_view learner);

/// Of a parameter that has passed checkParameters.
[[nodiscard]] double numberOr(const Parameters& given, const std::string& name, double fallback);
[[nodiscard]] std::string textOr(const Parameters& given, const std::string& name, std::string_view fallback);

} // namespace core
