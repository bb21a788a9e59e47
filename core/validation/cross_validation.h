#pragma once

#include "core/validation/run.h"

namespace core {

/// Takes the Run so far. It is called on working threads, by one at a time.
using PartialRunHandler = std::function<void(const SharedRun& partial)>;

/// Runs an experiment, with its folds in parallel. The result does not depend on the number of threads.
/// Throws InputError, FindingsError, RunError, CheckFailure or Cancelled.
[[nodiscard]] SharedRun runExperiment(const SharedTable& table, const Experiment& experiment,
                                      const Control& control = {}, const PartialRunHandler& onPartial = {});

} // namespace core
