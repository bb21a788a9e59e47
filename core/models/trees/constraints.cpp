#include "core/models/trees/constraints.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

constexpr const char* monotoneName = "monotone_constraints";
constexpr const char* interactionName = "interaction_constraints";

Strings itemsOf(std::string_view text, std::string_view separators) {
    Strings items;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of(separators, start), text.size());
        if (const std::string_view item = trimmed(text.substr(start, end - start)); !item.empty())
            items.emplace_back(item);
    }
    return items;
}

/// Nothing for a numbered sparse column that the training rows do not use.
std::optional<std::size_t> constrainedColumn(const std::string& name, const Encoder& encoder, const Strings& names,
                                             std::string_view parameter) {
    auto found = std::ranges::find(names, name);
    if (found == names.end())
        found = std::ranges::find_if(names, [&](const std::string& own) { return equalIgnoringCase(own, name); });
    if (found != names.end()) return found - names.begin();
    if (!encoder.sparseColumns.empty() && parsePlainNumber(name)) return std::nullopt;
    throw InputError(fmt::format("{} names {}, which is no feature.{} The features are: {}.", parameter, inQuotes(name),
                                 didYouMean(name, names), listed(names)));
}

/// Reads "age:+1,price:-1", or {"age": 1, "price": -1} as in Python.
Parameters directionsIn(const std::string& text) {
    Parameters directions;
    if (const JsonValue json = JsonValue::parse(text.starts_with('{') ? text : "", nullptr, false); json.is_object()) {
        for (const auto& item : json.items()) directions[item.key()] = item.value().dump();
        return directions;
    }
    for (const std::string_view item : itemsOf(text, ",")) {
        const std::size_t colon = std::min(item.rfind(':'), item.size());
        directions[std::string(trimmed(item.substr(0, colon)))] =
            trimmed(item.substr(std::min(colon + 1, item.size())));
    }
    return directions;
}

std::string monotoneFor(const std::string& text, const Encoder& encoder) {
    const Parameters signOf{{"+1", "1"}, {"1", "1"}, {"+", "1"}, {"-1", "-1"}, {"-", "-1"}, {"0", "0"}};
    const Strings names = encoder.names();
    const std::size_t sparse = encoder.sparseColumns.size();
    Strings signs(names.size(), "0");
    for (const auto& [name, direction] : directionsIn(text)) {
        if (!signOf.contains(direction))
            throw InputError(
                fmt::format("{} cannot be {}. Give each column with +1 if the prediction may only rise with "
                            "it, or -1 if it may only fall, as in age:+1,price:-1.",
                            monotoneName, inQuotes(text)));
        const std::optional<std::size_t> column = constrainedColumn(name, encoder, names, monotoneName);
        if (!column) continue;
        if (*column >= sparse && encoder.features[*column - sparse].categories)
            throw InputError(fmt::format("{} names {}, whose categories have no order. Name only columns of numbers.",
                                         monotoneName, inQuotes(name)));
        signs[*column] = signOf.at(direction);
    }
    return fmt::format("({})", joined(signs, ","));
}

/// Reads "age,income;region", or [["age", "income"], ["region"]] as in Python.
std::vector<Strings> groupsIn(const std::string& text) {
    std::vector<Strings> groups;
    if (!text.starts_with("[[")) {
        for (const std::string& group : itemsOf(text, ";|")) groups.push_back(itemsOf(group, ","));
        return groups;
    }
    try {
        return JsonValue::parse(text).get<std::vector<Strings>>();
    } catch (const JsonValue::exception&) {
        throw InputError(fmt::format("{} cannot be {}. Give groups of columns' names, as in age,income;region,price.",
                                     interactionName, inQuotes(text)));
    }
}

std::string interactionsFor(const std::string& text, const Encoder& encoder) {
    const Strings names = encoder.names();
    std::vector<Indices> groups;
    for (const Strings& group : groupsIn(text)) {
        Indices& columns = groups.emplace_back();
        for (const std::string& name : group)
            if (const auto column = constrainedColumn(name, encoder, names, interactionName))
                columns.push_back(*column);
    }
    return JsonValue(groups).dump();
}

} // namespace

std::vector<ParameterRule> constraintRules(Kind kind) {
    using enum ParameterRule::Type;
    std::vector<ParameterRule> rules{{interactionName,
                                      Text,
                                      0,
                                      0,
                                      {},
                                      "",
                                      "Groups of columns that may act together, such as age,income;region,price"}};
    if (kind != Kind::Multiclass)
        rules.push_back({monotoneName,
                         Text,
                         0,
                         0,
                         {},
                         "",
                         "Columns with which the prediction only rises or only falls, such as age:+1,price:-1"});
    return rules;
}

Parameters constraintsFor(const Parameters& given, const Encoder& encoder) {
    Parameters constraints;
    if (const std::string text = textOr(given, monotoneName, ""); !text.empty())
        constraints[monotoneName] = monotoneFor(text, encoder);
    if (const std::string text = textOr(given, interactionName, ""); !text.empty())
        constraints[interactionName] = interactionsFor(text, encoder);
    return constraints;
}

} // namespace core
