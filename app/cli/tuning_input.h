#pragma once

#include "app/cli/options.h"
#include "core/tuning/inputs.h"

namespace cli {

/// The log, the priors and the candidates, as `suggest` and `replay` name them.
class TuningInput {
public:
    InputOptions input;
    core::Strings priorFiles;
    std::string candidatesFile;
    std::string spaceFile;
    core::Strings warnings; ///< From reading.

    /// The priors, the roles and the reading options. The command declares the log itself.
    void declare(Arguments& arguments);
    /// Throws InputError if writing `path` would replace one of the files.
    void protectFrom(const std::string& path) const;

    /// Unless `needsLog`, a log that holds no trial yet counts as none if there are other files.
    [[nodiscard]] core::tuning::SuggestRequest read(const Context& context, bool needsLog);

private:
    [[nodiscard]] std::optional<core::Dataset> readLog(const Context& context, bool needsLog);

    std::optional<core::tuning::SpaceFile> m_space;
};

} // namespace cli
