#pragma once

#include "core/lessons/lesson.h"
#include "core/validation/faults.h"
#include "core/validation/settings.h"

namespace core {

/// A lesson's settings, understood.
struct LessonSetup : Settings {
    // Changes to a copy of the data.
    bool shufflesLabels = false;
    std::optional<double> targetCopyNoise; ///< Adds the target as a feature, with noise of so many standard deviations.
    std::size_t copies = 0;                ///< If any, each row occurs so often, and its copies are one group.
    /// If either is set, no model is trained: the true percentiles, with this much noise, stand in as predictions.
    std::optional<double> fastNoise; ///< Among the best tenth.
    std::optional<double> slowNoise; ///< Among the rest.

    std::optional<InjectedFault> fault;
    std::size_t trials = 0; ///< If any, a search with so many is replayed in place of cross-validation.
    std::size_t devices = 1;
    std::size_t batchSize = 8;
    ModelSettings partner; ///< If it names a learner, that is run on the same folds, to be blended with the first.
};

/// Throws InputError for an unknown name or an unusable value.
[[nodiscard]] LessonSetup readSetup(const LessonSettings& settings);

/// The table with the setup's changes. The setup's experiment gets the roles that they need.
[[nodiscard]] SharedTable applyChanges(const SharedTable& table, LessonSetup& setup);

} // namespace core
