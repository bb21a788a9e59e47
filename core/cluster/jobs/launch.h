#pragma once

#include "core/study/study.h"

#include <filesystem>

namespace core {

/// What another process needs to run a study's experiment. The data and the settings travel in a file, so only one
/// folder need be shared, and no name from the user's data becomes a word of a command.
struct Launch {
    std::filesystem::path folder;
    std::filesystem::path result; ///< The study that the run will write.
    Strings arguments;            ///< For foldsight or foldsight-mpi.
};

/// Checks the experiment, and saves it with the data in a folder of its own under `parent`. If the same run was begun
/// there and not finished, the launch resumes it. Throws InputError, RunError or Cancelled.
[[nodiscard]] Launch prepareLaunch(const Study& study, const std::filesystem::path& parent,
                                   const Control& control = {});

/// Reads what a launched run prints, in parts of any length.
class LaunchLog {
public:
    void add(std::string_view text);
    /// 0 to 1.
    [[nodiscard]] double progress() const { return m_progress; }
    /// The warning that ranks have too few cores, if there was one. The run's other warnings are in its study.
    [[nodiscard]] const std::string& confinement() const { return m_confinement; }
    /// Foldsight's own error or, without one, the first that the launcher said.
    [[nodiscard]] std::string complaint() const;

private:
    void addLine(std::string_view line);

    std::string m_unfinishedLine;
    double m_progress = 0;
    std::string m_error;
    std::string m_confinement;
    Strings m_otherLines;
};

} // namespace core
