#pragma once

#include "core/validation/run.h"

/// A threshold or intervals, summed up and in plain words. A note is empty if there is neither.
namespace core {

/// The one that its folds share or, where costs chose one in each, their mean. Without one, 0.5 for the second class.
[[nodiscard]] Threshold thresholdOf(const Run& run);

/// Per tested sample. Empty without intervals.
[[nodiscard]] Numbers intervalWidths(const Run& run);

/// Such as "90%" or "99.5%".
[[nodiscard]] std::string formatLevel(double level);

/// What the run's threshold is and where it came from, or how its intervals fared.
[[nodiscard]] std::string decisionNote(const Run& run);
/// What a model does beyond predicting.
[[nodiscard]] std::string decisionNote(const ModelCard& card);

} // namespace core
