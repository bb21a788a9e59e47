#pragma once

#include "core/base/control.h"
#include "core/base/types.h"

#include <filesystem>

namespace core::tuning {

struct ProcessResult {
    std::string failure; ///< Such as "exit status 3". Empty if it ended in time with status 0.
    std::string output;  ///< The last 64 KiB of its standard output.
    std::string tail;    ///< The last lines of both its outputs.
    double seconds = 0;  ///< By the clock.
};

/// Runs a command in `folder`, without a shell and without input, in a process group of its own. That whole group ends
/// when the command does, at the timeout, on a stop, which throws Cancelled, and when this process is killed.
[[nodiscard]] ProcessResult runProcess(const Strings& words, const std::filesystem::path& folder, double timeoutSeconds,
                                       const Control& control);

} // namespace core::tuning
