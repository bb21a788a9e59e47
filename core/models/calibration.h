#pragma once

#include "core/metrics/predictions.h"

/// Temperature scaling: a classifier's logits are divided by one number, so that its confidence matches how often it is
/// right. Logits have one column for each class, even if there are two.
namespace core {

[[nodiscard]] Predictions logitsOf(const Predictions& probabilities);
/// The softmax of logits / temperature. Of two classes, only the second's probability is kept.
[[nodiscard]] Predictions probabilitiesOf(const Predictions& logits, double temperature = 1);

/// The temperature with the least log loss. A weak pull towards 1 keeps it above 0 where every row is right. From
/// below, the pull is the stronger the fewer the rows, since a few may all be right by luck. `weights` has a mean of
/// about 1, or is empty.
[[nodiscard]] double fitTemperature(const Predictions& logits, NumberSpan labels, NumberSpan weights);

} // namespace core
