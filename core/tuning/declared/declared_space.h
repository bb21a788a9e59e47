#pragma once

#include "core/tuning/space.h"

/// A space that the user states, with its conditions and constraints as expressions.
namespace core::tuning {

/// For the lists of declared knobs. A number keeps its spelling, which is valid JSON, so true is the number 1.
[[nodiscard]] KnobValue declaredNumber(double value, std::string spelling);
[[nodiscard]] KnobValue declaredWord(const std::string& word);

struct DeclaredKnob {
    std::string name;
    Location where;
    std::vector<KnobValue> values; ///< Unless it has a range.
    std::optional<KnobRange> range;
    std::string when; ///< Empty if it is always in use.
};

struct DeclaredConstraint {
    std::string text;
    Location where;
};

/// A short range of whole numbers or of steps becomes a list. A constraint whose answer depends on a knob that is
/// switched off does not apply. Throws InputError for a mistake, and for constraints that leave nothing.
[[nodiscard]] Space declareSpace(const std::vector<DeclaredKnob>& knobs,
                                 const std::vector<DeclaredConstraint>& constraints, const Control& control = {});

/// Of a declared space: each knob that is in use, with its value.
[[nodiscard]] std::vector<std::pair<std::string, KnobValue>> valuesInUse(const Space& space,
                                                                         const Configuration& configuration);
/// The same as one JSON object.
[[nodiscard]] std::string configJson(const Space& space, const Configuration& configuration);
/// The reverse. Nothing, unless it names exactly the knobs in use, and is valid.
[[nodiscard]] std::optional<Configuration> parseConfigJson(const Space& space, std::string_view json);

} // namespace core::tuning
