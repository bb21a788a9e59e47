#include "core/tuning/declared/declared_space.h"

#include "core/tuning/declared/expression.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace core::tuning {
namespace {

constexpr std::size_t longestListedRange = 64;
constexpr std::size_t wantedWitnesses = 512;
/// The search for valid configurations checks about this many.
constexpr std::size_t mostChecks = 3'000'000;

using SharedAxes = std::shared_ptr<const std::vector<Axis>>;

void checkRange(const DeclaredKnob& knob) {
    const KnobRange& range = *knob.range;
    const auto require = [&](bool holds, std::string_view remedy) {
        if (!holds) throw InputError(knob.where, fmt::format("for the knob {}, {}.", inQuotes(knob.name), remedy));
    };
    require(std::isfinite(range.high - range.low) && range.low <= range.high, "give a low that is below its high");
    require(!range.isLog || (range.low > 0 && std::isfinite(range.high / range.low)),
            "a log scale needs a low above 0. Raise it, or leave out log");
    require(range.step == 0 || (range.step > 0 && (range.high - range.low) / range.step < 4e9),
            "give a step above 0 that leaves fewer than 4 billion values, or real bounds such as 1.0");
}

Axis declareAxis(const DeclaredKnob& knob) {
    Axis axis{.knob = {.name = knob.name, .columns = {knob.name}}, .vocabularies = {Vocabulary(knob.name)}};
    std::vector<KnobValue> values = knob.values;
    if (const std::optional<KnobRange>& range = knob.range) {
        checkRange(knob);
        const std::uint32_t count = range->low == range->high ? 1 : range->size();
        if (count > longestListedRange) axis.range = range;
        for (std::uint32_t index = 0; !axis.range && index < count; ++index)
            values.push_back(declaredNumber(range->valueAt(index), range->spell(index)));
    } else if (values.empty()) {
        throw InputError(knob.where, fmt::format("the knob {} has no value. List some.", inQuotes(knob.name)));
    }
    if (!knob.when.empty()) values.push_back({"", "", ""});
    std::set<Setting> settings;
    for (const KnobValue& value : values)
        if (settings.insert({value.meaning}).second) axis.vocabularies.front().declare(value);
    axis.settings.assign(settings.begin(), settings.end());
    return axis;
}

Operand operandOf(const Axis& axis, std::uint32_t setting) {
    if (setting < axis.rangeSize()) return axis.range->valueAt(setting);
    const Cell& meaning = axis.settings[setting - axis.rangeSize()].front();
    if (const double* number = std::get_if<double>(&meaning)) return *number;
    return isEmpty(meaning) ? Operand{} : axis.vocabularies.front().valueOf(meaning).spelling;
}

Restriction restrictionOf(const Expression& expression, const SharedAxes& axes, bool ifUnknown) {
    return {expression.used(), [expression, axes, ifUnknown](const Configuration& configuration) {
                const Operand answer = expression.evaluate(
                    [&](std::size_t axis) { return operandOf((*axes)[axis], configuration[axis]); });
                return answer.isUnknown() ? ifUnknown : answer.isTrue();
            }};
}

std::vector<Condition> inDependencyOrder(std::vector<Condition> left, const std::vector<DeclaredKnob>& knobs) {
    std::vector<Condition> ordered;
    const auto isReady = [&](const Condition& condition) {
        return std::ranges::none_of(
            left, [&](const Condition& other) { return std::ranges::binary_search(condition.when.axes, other.axis); });
    };
    while (!left.empty()) {
        const auto next = std::ranges::find_if(left, isReady);
        if (const DeclaredKnob& first = knobs[left.front().axis]; next == left.end())
            throw InputError(first.where, fmt::format("the \"when\" of {} leads to a knob that depends on itself. "
                                                      "Break the circle.",
                                                      inQuotes(first.name)));
        ordered.push_back(std::move(*next));
        left.erase(next);
    }
    return ordered;
}

/// Redrawing only the knobs of a broken constraint finds what many loose constraints make rare (Moser and Tardos).
Configurations findValid(const Space& space, std::size_t wanted, const Control& control) {
    Random random(0);
    if (space.combinations() <= mostCheckedCombinations) return random.sample(space.list(), wanted);
    constexpr std::size_t attempts = 500;
    Configurations found;
    for (std::size_t checks = 0; checks < mostChecks && found.size() < wanted;) {
        control.check();
        Configuration drawn = space.drawFreely(random);
        if (space.repair(drawn, random, attempts)) found.push_back(std::move(drawn));
        // Once some are known, their neighbours are a quicker way to more.
        checks += attempts * (1 + found.size() / 32);
    }
    return found;
}

[[noreturn]] void blameConstraint(Space space, const std::vector<DeclaredConstraint>& constraints,
                                  const Control& control) {
    const std::vector<Restriction> all = std::exchange(space.constraints, {});
    do space.constraints.push_back(all[space.constraints.size()]);
    while (space.constraints.size() < all.size() && !findValid(space, 1, control).empty());
    const std::size_t last = space.constraints.size() - 1;
    space.constraints = {all[last]};
    const bool alone = last == 0 || findValid(space, 1, control).empty();
    throw InputError(constraints[last].where,
                     fmt::format("no configuration {} the constraint {}{}. Loosen it, or widen its knobs.",
                                 space.combinations() <= mostCheckedCombinations ? "meets" : "was found that meets",
                                 inQuotes(constraints[last].text), alone ? "" : " together with those before it"));
}

} // namespace

KnobValue declaredNumber(double value, std::string spelling) {
    return {value + 0.0, value, std::move(spelling)};
}

KnobValue declaredWord(const std::string& word) {
    return {word.empty() ? "''" : word, word, word}; // The empty meaning is a knob that is not in use.
}

Space declareSpace(const std::vector<DeclaredKnob>& knobs, const std::vector<DeclaredConstraint>& constraints,
                   const Control& control) {
    Space space;
    Strings names;
    for (const DeclaredKnob& knob : knobs) {
        if (std::ranges::any_of(names, [&](const std::string& name) { return equalIgnoringCase(name, knob.name); }))
            throw InputError(knob.where, fmt::format("two knobs are called {}. Rename one.", inQuotes(knob.name)));
        names.push_back(knob.name);
        space.axes.push_back(declareAxis(knob));
    }
    const auto axes = std::make_shared<const std::vector<Axis>>(space.axes);
    std::vector<Condition> conditions;
    for (std::size_t axis = 0; axis < knobs.size(); ++axis)
        if (const DeclaredKnob& knob = knobs[axis]; !knob.when.empty()) {
            Restriction when = restrictionOf(Expression(knob.when, names, knob.where), axes, false);
            conditions.push_back({axis, *space.axes[axis].find({""}), std::move(when)});
        }
    space.conditions = inDependencyOrder(std::move(conditions), knobs);
    for (const DeclaredConstraint& constraint : constraints)
        space.constraints.push_back(restrictionOf(Expression(constraint.text, names, constraint.where), axes, true));
    space.witnesses = findValid(space, wantedWitnesses, control);
    if (space.witnesses.empty()) blameConstraint(std::move(space), constraints, control);
    return space;
}

std::vector<std::pair<std::string, KnobValue>> valuesInUse(const Space& space, const Configuration& configuration) {
    std::vector<std::pair<std::string, KnobValue>> values;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis)
        if (KnobValue value = space.axes[axis].valuesAt(configuration[axis]).front(); !isEmpty(value.meaning))
            values.emplace_back(space.axes[axis].knob.name, std::move(value));
    return values;
}

std::string configJson(const Space& space, const Configuration& configuration) {
    Strings members;
    for (const auto& [name, value] : valuesInUse(space, configuration)) {
        const bool isNumber = std::holds_alternative<double>(value.typed);
        members.push_back(nlohmann::json(name).dump() + ':' +
                          (isNumber ? value.spelling : nlohmann::json(value.spelling).dump()));
    }
    return '{' + joined(members, ",") + '}';
}

std::optional<Configuration> parseConfigJson(const Space& space, std::string_view json) {
    const nlohmann::json config = nlohmann::json::parse(json, nullptr, false);
    Configuration configuration;
    std::size_t named = 0;
    for (const Axis& axis : space.axes) {
        Cell meaning = "";
        if (const auto value = config.find(axis.knob.name); value != config.end()) {
            ++named;
            if (value->is_string()) meaning = declaredWord(value->get<std::string>()).meaning;
            if (value->is_boolean()) meaning = double(value->get<bool>());
            if (value->is_number()) meaning = value->get<double>();
        }
        const std::optional<std::uint32_t> setting = axis.find({meaning});
        if (!setting) return std::nullopt;
        configuration.push_back(*setting);
    }
    Configuration settled = configuration;
    if (named != config.size() || !space.switchOff(settled) || settled != configuration || space.broken(settled))
        return std::nullopt;
    return configuration;
}

} // namespace core::tuning
