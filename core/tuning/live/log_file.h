#pragma once

#include "core/io/logs/tune_log.h"

#include <filesystem>

namespace core::tuning {

/// The trials in a log of `tune`; none if the file is absent or empty. Throws InputError for any other file.
[[nodiscard]] std::vector<LoggedTrial> trialsInLog(const std::filesystem::path& path, const Control& control);

/// A log that is open for appending, by this object alone.
class LogFile {
public:
    /// Makes the file if it is absent, and cuts off a half-written last line. Throws InputError or RunError.
    LogFile(std::filesystem::path path, const Control& control);
    LogFile(const LogFile&) = delete;
    LogFile& operator=(const LogFile&) = delete;
    ~LogFile();

    [[nodiscard]] const std::vector<LoggedTrial>& trials() const { return m_trials; }
    /// The trial is on the disk when this returns. Throws RunError.
    void add(const LoggedTrial& trial);

private:
    void write(std::string_view bytes) const;
    void mendLastLine(const Control& control) const;

    std::filesystem::path m_path;
    int m_descriptor = -1;
    std::vector<LoggedTrial> m_trials;
};

} // namespace core::tuning
