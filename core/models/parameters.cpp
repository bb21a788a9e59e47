#include "core/models/parameters.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

using Type = ParameterRule::Type;

bool obeys(const std::string& value, const ParameterRule& rule) {
    if (rule.type == Type::Text) return true;
    if (rule.type == Type::Word) return std::ranges::count(rule.words, value) > 0;
    const double number = parsePlainNumber(value).value_or(undefined);
    const double largest = rule.type == Type::Whole ? std::numeric_limits<int>::max() : 3e38;
    return number >= rule.lowest && number <= rule.highest && std::abs(number) <= largest &&
           (rule.type == Type::Real || number == std::trunc(number));
}

std::string describe(const ParameterRule& rule) {
    if (rule.type == Type::Word) return "one of: " + listed(rule.words);
    const std::string number = rule.type == Type::Whole ? "a whole number" : "a number, with a decimal point,";
    if (std::isinf(rule.lowest)) return number + " that is finite";
    if (std::isinf(rule.highest)) return fmt::format("{} of at least {}", number, rule.lowest);
    return fmt::format("{} from {} to {}", number, rule.lowest, rule.highest);
}

} // namespace

Parameters parseParameters(const Strings& assignments) {
    Parameters parameters;
    for (const std::string_view assignment : assignments) {
        const std::size_t mark = assignment.find('=');
        if (mark == 0 || mark == std::string_view::npos)
            throw InputError(fmt::format("The parameter {} is incomplete. Write it as name=value, such as max_depth=4.",
                                         inQuotes(assignment)));
        parameters[std::string(trimmed(assignment.substr(0, mark)))] = trimmed(assignment.substr(mark + 1));
    }
    return parameters;
}

Strings spellParameters(const Parameters& parameters) {
    Strings assignments;
    for (const auto& [name, value] : parameters) assignments.push_back(fmt::format("{}={}", name, value));
    return assignments;
}

const ParameterRule* findRule(std::span<const ParameterRule> rules, std::string_view name) {
    for (const ParameterRule& rule : rules)
        if (rule.name == name || std::ranges::count(rule.aliases, name) > 0) return &rule;
    return nullptr;
}

Parameters canonicalParameters(const Parameters& given, std::span<const ParameterRule> rules) {
    Parameters canonical;
    for (const auto& [name, value] : given) {
        const ParameterRule* rule = findRule(rules, name);
        const std::string main = rule ? std::string(rule->name) : name;
        if (main != name && (given.contains(main) || canonical.contains(main)))
            throw InputError(fmt::format("{} and {} are two names of one parameter. Give only one.", name, main));
        canonical[main] = value;
    }
    return canonical;
}

Parameters withDefaults(const Parameters& given, std::span<const ParameterRule> rules) {
    Parameters all = canonicalParameters(given, rules);
    for (const ParameterRule& rule : rules)
        if (!rule.defaultValue.empty()) all.emplace(rule.name, rule.defaultValue);
    return all;
}

std::vector<ParameterRule> replacingDefaults(std::vector<ParameterRule> rules, const Parameters& defaults) {
    for (ParameterRule& rule : rules) rule.defaultValue = textOr(defaults, std::string(rule.name), rule.defaultValue);
    return rules;
}

void checkParameters(const Parameters& given, const std::vector<ParameterRule>& rules, std::string_view learner) {
    const std::map<std::string_view, std::string_view> settings{
        {"n_estimators", "⟦rounds⟧"}, {"num_round", "⟦rounds⟧"}, {"num_boost_round", "⟦rounds⟧"},
        {"rounds", "⟦rounds⟧"},       {"epochs", "⟦rounds⟧"},    {"nthread", "⟦threads⟧"},
        {"n_jobs", "⟦threads⟧"},      {"random_state", "⟦seed⟧"}};
    for (const auto& [name, value] : given) {
        if (const ParameterRule* rule = findRule(rules, name)) {
            if (obeys(value, *rule)) continue;
            throw InputError(
                fmt::format("The parameter {} cannot be {}. Give {}.", name, inQuotes(value), describe(*rule)));
        }
        const std::string problem = fmt::format("The model {} has no parameter {}.", learner, inQuotes(name));
        if (settings.contains(name))
            throw InputError(fmt::format("{} That is a setting of its own ({}).", problem, settings.at(name)));
        Strings names;
        Strings spellings;
        for (const ParameterRule& known : rules) {
            spellings.push_back(names.emplace_back(known.name));
            append(spellings, known.aliases);
        }
        throw InputError(
            fmt::format("{}{} Its parameters are: {}.", problem, didYouMean(name, spellings), listed(names, 40)));
    }
    (void)canonicalParameters(given, rules);
}

double numberOr(const Parameters& given, const std::string& name, double fallback) {
    return parsePlainNumber(textOr(given, name, "")).value_or(fallback);
}

std::string textOr(const Parameters& given, const std::string& name, std::string_view fallback) {
    const auto found = given.find(name);
    return found == given.end() ? std::string(fallback) : found->second;
}

} // namespace core
