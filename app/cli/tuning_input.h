#pragma once

#include "app/cli/options.h"
#include "core/tuning/trials.h"

namespace cli {

/// The log and the priors, as `suggest` and `replay` read them. Each step adds to `warnings`.
struct TuningInput {
    InputOptions input;
    core::Strings priorFiles;
    core::Strings warnings;

    /// The priors, the roles and the reading options. The command declares the log itself.
    void declare(Arguments& arguments);
    /// Throws InputError if writing `path` would replace the log or a prior.
    void protectFrom(const std::string& path) const;

    /// Throws NoRowsError if it holds no trial yet.
    [[nodiscard]] core::tuning::Trials readLog(const Context& context);
    /// After the log, if there is one. Each task of a file is a prior.
    [[nodiscard]] std::vector<core::tuning::Trials> readPriors(const Context& context);
};

} // namespace cli
