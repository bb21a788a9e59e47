#include "core/tuning/declared/expression.h"
#include "core/tuning/declared/space_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

std::size_t lineAt(std::string_view text, std::size_t offset) {
    return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::vector<KnobValue> t1Values(const nlohmann::json& parameter, const Location& where) {
    const nlohmann::json& source = parameter.at("Values");
    const std::string type = parameter.value("Type", "");
    const Operand all =
        Expression(source.is_string() ? source.get<std::string>() : source.dump(), {}, where).evaluate({});
    const auto* items = std::get_if<std::vector<Operand>>(&all);
    std::vector<KnobValue> values;
    for (const Operand& item : items ? std::span(*items) : std::span(&all, 1)) {
        const double* number = std::get_if<double>(&item);
        if (const std::string* word = std::get_if<std::string>(&item))
            values.push_back(declaredWord(*word));
        else if (!number || !std::isfinite(*number))
            throw InputError(where, "a value is neither a number nor a word. Correct the Values.");
        else if (type == "bool")
            values.push_back(declaredNumber(*number != 0, *number != 0 ? "true" : "false"));
        else
            values.push_back(
                declaredNumber(*number, spellNumber(*number, type != "float" && *number == std::trunc(*number))));
    }
    return values;
}

} // namespace

Space parseT1(std::string_view text, const std::string& path, const Control& control) {
    // The parser keeps no places, so an entry is found again by its text.
    const auto placeOf = [&](const nlohmann::json& value, std::string_view section) {
        const std::size_t offset = text.find(value.dump(), text.find(section));
        return Location{path, offset == std::string_view::npos ? 0 : lineAt(text, offset)};
    };
    std::vector<DeclaredKnob> knobs;
    std::vector<DeclaredConstraint> constraints;
    try {
        const auto isShallow = [&](int depth, auto&&...) {
            return depth < 64 ? true
                              : throw InputError({path}, "it is nested too deeply for a T1 file. Choose another.");
        };
        const nlohmann::json space = nlohmann::json::parse(text, isShallow).at("ConfigurationSpace");
        for (const nlohmann::json& parameter : space.at("TuningParameters")) {
            DeclaredKnob& knob = knobs.emplace_back();
            knob.name = parameter.at("Name").get<std::string>();
            knob.where = placeOf(parameter.at("Name"), "TuningParameters");
            const Location values = placeOf(parameter.at("Values"), parameter.at("Name").dump());
            knob.values = t1Values(parameter, values.line > 0 ? values : knob.where);
        }
        for (const nlohmann::json& condition : space.value("Conditions", nlohmann::json::array())) {
            const std::string expression = condition.at("Expression").get<std::string>();
            constraints.push_back({expression, placeOf(expression, "Conditions")});
        }
    } catch (const nlohmann::json::parse_error& error) {
        throw InputError({path, lineAt(text, error.byte)}, "this is no valid JSON. Correct the line.");
    } catch (const nlohmann::json::exception&) {
        knobs.clear();
    }
    if (knobs.empty())
        throw InputError({path}, "this is no T1 file. Its ConfigurationSpace needs TuningParameters, each with a Name "
                                 "and Values, and each of its Conditions an Expression.");
    return declareSpace(knobs, constraints, control);
}

} // namespace core::tuning
