#pragma once

#include "core/validation/experiment.h"

namespace core {

/// Fits the learner of `training`, with the threshold or the intervals that `decision` asks for in its card. A
/// threshold from costs and intervals come from more fits, on inner folds of the training samples; the model itself is
/// the same with or without them. Throws as the learner does, and InputError if the samples are too few.
[[nodiscard]] SharedModel fitWithDecision(Training training, const DecisionSettings& decision);

} // namespace core
