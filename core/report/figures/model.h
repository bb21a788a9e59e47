#pragma once

#include "core/report/figures/figures.h"

/// What a run's models have learnt, such as their coefficients.
namespace core {

/// Whether its learner makes models that have a summary. It takes no time.
[[nodiscard]] bool hasModelSummary(const Run& run);
/// The mean over its folds. Empty if the models have none, or were not read.
[[nodiscard]] ModelSummary modelSummaryOf(const Run& run);
/// The rows of that summary that matter most.
[[nodiscard]] Figure modelFigure(const Scene& scene);

} // namespace core
