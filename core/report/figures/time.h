#pragma once

#include "core/report/figures/figures.h"

/// Runs whose data has a time role. Without one, the figures are empty.
namespace core {

/// The truth, the prediction and its interval; with classes, the share of the positive one and its probability.
[[nodiscard]] Figure overTimeFigure(const Scene& scene);
/// The mean of sampleErrors in each stretch: the folds of a rolling split, or else up to eight of about equal size.
[[nodiscard]] Figure stretchesFigure(const Scene& scene);
/// The same stretches, with their times, error and bias, and the coverage of any intervals.
[[nodiscard]] Sheet stretchesSheet(const Run& run);

} // namespace core
