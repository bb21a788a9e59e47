#pragma once

#include "core/study/study.h"

/// Running the usual models on the same folds.
namespace core {

/// Those of them that suit the kind of target, simplest first, with `chosen` if it is not among them.
[[nodiscard]] Strings modelsToCompare(Kind kind, const std::string& chosen = {});

/// Whether a user who cannot tell two learners' scores apart would rather keep the first.
[[nodiscard]] bool isSimpler(std::string_view learner, std::string_view other);

/// Runs `base` with each of modelsToCompare, and hands each run to `onRun` as it finishes, on the caller's thread. The
/// model of `base` keeps its rounds and parameters, and the others have their defaults. What `earlier` already holds
/// is not run again. Returns a warning for each of the others that failed. Throws as runExperiment does.
Strings compareModels(const SharedTable& table, const Experiment& base, const std::vector<StudyRun>& earlier,
                      const Control& control, const std::function<void(const SharedRun&)>& onRun);

} // namespace core
