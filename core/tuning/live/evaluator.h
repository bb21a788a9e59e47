#pragma once

#include "core/tuning/declared/space_file.h"

namespace core::tuning {

/// One configuration of a space file, built in a temporary folder that goes with the object. The file must outlive it.
class BuiltTrial {
public:
    /// Runs the build command, if there is one. Throws InputError if the file has no run command, or Cancelled.
    BuiltTrial(const SpaceFile& file, Configuration configuration, const Control& control);
    BuiltTrial(const BuiltTrial&) = delete;
    BuiltTrial& operator=(const BuiltTrial&) = delete;
    ~BuiltTrial();

    /// Runs it as often as the file says. If the build or any run fails, the trial has failed. Throws Cancelled.
    [[nodiscard]] LoggedTrial measure(const Control& control) const;

private:
    const SpaceFile& m_file;
    Configuration m_configuration;
    std::filesystem::path m_folder;
    LoggedTrial m_blank; ///< With the build's failure, if it had one.
};

/// Throws InputError unless the file says how to run a trial.
void requireRunCommand(const SpaceFile& file);
/// What LoggedTrial::commands holds for this file.
[[nodiscard]] std::string commandsHash(const SpaceFile& file);

} // namespace core::tuning
