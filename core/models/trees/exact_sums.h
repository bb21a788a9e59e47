#pragma once

#include "core/models/trees/training_matrix.h"

/// XGBoost's threads each add up the gradients of some rows, so their number decides the order of the sums. It has no
/// bearing on a round in which no sum is rounded. That is the usual case, since the terms are floats and the sums
/// doubles.
namespace core {

/// Whether sumsAreExact can judge this training: squared error or logistic loss on histograms, without weights.
[[nodiscard]] bool hasKnownGradients(const Parameters& parameters, const Targets& targets);

/// Whether every sum of the next round's gradients or Hessians fits into a double without rounding.
[[nodiscard]] bool sumsAreExact(const Parameters& parameters, NumberSpan predictions, NumberSpan labels);

} // namespace core
