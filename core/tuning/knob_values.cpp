#include "core/tuning/knob_values.h"

#include "core/tuning/space.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

Strings partsOfKnob(const Trials& trials, const KnobLayout& knob, std::size_t trial) {
    Strings parts;
    for (const std::string& column : knob.columns) parts.push_back(trials.find(column)->text(trial));
    while (!parts.empty() && parts.back().empty()) parts.pop_back();
    return parts;
}

} // namespace

std::string spellKnob(const Trials& trials, const KnobLayout& knob, std::size_t trial) {
    const Strings parts = partsOfKnob(trials, knob, trial);
    return parts.empty() ? "" : spellSetting(parts);
}

bool isConstant(const Trials& trials, const KnobLayout& knob) {
    const auto differ = [](double a, double b) { return a != b && !(std::isnan(a) && std::isnan(b)); };
    return std::ranges::all_of(knob.columns, [&](const std::string& column) {
        const Numbers& values = trials.find(column)->values;
        return std::ranges::adjacent_find(values, differ) == values.end();
    });
}

std::vector<KnobLayout> shownKnobs(const Trials& trials) {
    std::vector<KnobLayout> all = trials.knobs;
    std::erase_if(all, [](const KnobLayout& knob) { return knob.isFingerprint; });
    std::vector<KnobLayout> varying = all;
    std::erase_if(varying, [&](const KnobLayout& knob) { return isConstant(trials, knob); });
    return varying.empty() ? all : varying;
}

std::string describeKnobs(const Trials& trials, std::size_t trial) {
    Strings parts;
    for (const KnobLayout& knob : shownKnobs(trials))
        if (const std::string value = spellKnob(trials, knob, trial); !value.empty())
            parts.push_back(knob.name + " = " + value);
    return joined(parts, ", ");
}

nlohmann::ordered_json knobsJson(const Trials& trials, std::size_t trial) {
    using Object = nlohmann::ordered_json;
    Object config = Object::object();
    for (const KnobLayout& knob : trials.knobs) {
        Object values = Object::array();
        for (const std::string& part : partsOfKnob(trials, knob, trial)) {
            const bool isLiteral = !part.starts_with('"') && !trials.isText(knob.name) && Object::accept(part);
            values.push_back(part.empty() ? Object() : isLiteral ? Object::parse(part) : Object(part));
        }
        if (!knob.isFingerprint && !values.empty())
            config[knob.name] = knob.kind == KnobKind::Value ? values.front() : values;
    }
    return config;
}

} // namespace core::tuning
