#pragma once

#include "resources/tuner/kernel.h"

#include <filesystem>

namespace tuner {

/// Asks `foldsight suggest` what to measure next. It runs the program that lies beside this one.
class Adviser {
public:
    /// Lists the candidates in a temporary folder, which goes with the object.
    explicit Adviser(const std::vector<Configuration>& candidates);
    Adviser(const Adviser&) = delete;
    Adviser& operator=(const Adviser&) = delete;
    ~Adviser();

    /// At most `count` candidates that `log` does not hold yet. Throws std::runtime_error if the command fails.
    [[nodiscard]] std::vector<Configuration> next(const std::filesystem::path& log, std::size_t count) const;

private:
    std::filesystem::path m_folder;
};

} // namespace tuner
