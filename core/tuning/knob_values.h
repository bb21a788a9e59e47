#pragma once

#include "core/base/json.h"
#include "core/tuning/trials.h"

/// A trial's configuration, for people and for scripts.
namespace core::tuning {

/// As the log spells it: "32", or "[4, 8, 1]". Empty if the trial does not use the knob.
[[nodiscard]] std::string spellKnob(const Trials& trials, const KnobLayout& knob, std::size_t trial);

/// Whether all the trials give it one value.
[[nodiscard]] bool isConstant(const Trials& trials, const KnobLayout& knob);
/// The knobs to show: without the constant ones, unless all are.
[[nodiscard]] std::vector<KnobLayout> shownKnobs(const Trials& trials);

/// "tile = 32, layout = rows", of the shown knobs.
[[nodiscard]] std::string describeKnobs(const Trials& trials, std::size_t trial);
/// Every knob that the trial uses. A split is a list.
[[nodiscard]] nlohmann::ordered_json knobsJson(const Trials& trials, std::size_t trial);

} // namespace core::tuning
