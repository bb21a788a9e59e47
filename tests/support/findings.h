#pragma once

#include "core/base/finding.h"

#include <functional>

namespace test {

/// Of the check that `work` fails. Throws if it fails none.
inline core::Finding findingOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const core::CheckFailure& failure) {
        return failure.finding;
    }
    throw std::logic_error("No check failed.");
}

} // namespace test
