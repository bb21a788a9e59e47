#pragma once

#include "core/base/control.h"

namespace core {

/// The cores that this process may run on.
[[nodiscard]] int availableThreads();

/// Calls `work` for 0 to count - 1 on up to `control.threads` threads, the caller's among them. Each call gets a
/// Control of its own, and their mean progress is reported to `control`. If a call throws, those with higher indices
/// are stopped and the exception with the lowest index is rethrown, so the error does not depend on timing.
void parallelFor(std::size_t count, const Control& control,
                 const std::function<void(std::size_t index, const Control&)>& work);

} // namespace core
