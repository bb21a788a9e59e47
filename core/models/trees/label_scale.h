#pragma once

#include "core/base/json.h"
#include "core/models/scale.h"
#include "core/models/trees/booster.h"

/// XGBoost works in float32 and ignores gains below 1e-6, so it learns nothing from labels that are tiny, huge or far
/// from 0. It is given such labels standardised. Ordinary ones stay as they are, so that results equal Python's.
namespace core {

/// unitScale for ordinary labels. Otherwise their mean, and the power of two nearest below their standard deviation.
[[nodiscard]] Scale labelScaleFor(const Targets& targets);

/// Converts those of XGBoost's parameters that are in the labels' unit, and lets the trees start from the centre.
void standardiseParameters(Parameters& parameters, const Scale& scale);

/// The JSON of a booster that was fitted to standardised labels, changed to predict in the labels' own unit, as anyone
/// expects who opens it in XGBoost. `notes` gets what readInLabelUnit needs.
[[nodiscard]] std::string writeInLabelUnit(const Booster& booster, const Scale& scale, JsonValue& notes);
/// Undoes that to `booster`, which has been read from such a file, and returns the scale.
[[nodiscard]] Scale readInLabelUnit(Booster& booster, const JsonValue& notes);

} // namespace core
