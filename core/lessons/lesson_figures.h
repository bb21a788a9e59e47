#pragma once

#include "core/report/figure.h"
#include "core/tuning/replay.h"
#include "core/validation/run.h"

/// Figures that explain a method, where the others judge a model.
namespace core {

/// Which rows each fold holds out.
[[nodiscard]] Figure heldOutFigure(const Run& run);
/// The run's headline score beside its counterpart's and the baseline.
[[nodiscard]] Figure splitsFigure(const Run& run);
/// The speed of each trial of every strategy's first search.
[[nodiscard]] Figure searchFigure(const tuning::Replay& replay, const Dataset& log);

/// The held-out RMSE of a weighted mean of two regressions on the same folds. `share` is the second's weight.
[[nodiscard]] double blendError(const Run& first, const Run& second, double share);
/// That error against the share, beside the members' errors weighed in the same way.
[[nodiscard]] Figure blendFigure(const Run& first, const Run& second);
/// Each row's error under one model against that under the other.
[[nodiscard]] Figure memberErrorsFigure(const Run& first, const Run& second);

/// The accuracy of a run's rows when they are dealt out to devices in batches.
struct DeviceAccuracy {
    double counted = 0; ///< Over the real rows, by the distributed metric.
    double assumed = 0; ///< Over steps × batch size × devices, as if every batch were full.
};
[[nodiscard]] DeviceAccuracy accuracyOnDevices(const Run& run, std::size_t devices, std::size_t batchSize);
/// How many real rows each device gets in each step.
[[nodiscard]] Figure batchesFigure(const Run& run, std::size_t devices, std::size_t batchSize);
/// Both accuracies against the batch size.
[[nodiscard]] Figure deviceAccuracyFigure(const Run& run, std::size_t devices, std::size_t batchSize);

} // namespace core
