#pragma once

#include "core/base/control.h"
#include "core/base/types.h"

#include <filesystem>

namespace core {

/// The finished folds of an unfinished run, in the folder `.resume` among its outputs. Each is a file of its own that
/// appears whole or not at all, and is named after the run's data and settings. Any thread may call it.
class KeptFolds {
public:
    /// Touches no file.
    KeptFolds(const std::filesystem::path& outputFolder, std::uint64_t fingerprint);

    /// Whether folds of any run are kept there.
    [[nodiscard]] static bool anyIn(const std::filesystem::path& outputFolder);

    /// Throws RunError.
    void keep(std::size_t index, const std::string& fold) const;
    /// By index, with no bytes for a fold that is absent or damaged. Adds to `warnings`, and throws InputError if all
    /// that is kept belongs to other runs.
    [[nodiscard]] Strings load(std::size_t count, Strings& warnings, const Control& control) const;
    /// Removes the folder, with whatever earlier runs left in it.
    void discard() const;

private:
    [[nodiscard]] std::filesystem::path pathOf(std::size_t index) const;

    std::filesystem::path m_folder;
    std::uint64_t m_fingerprint;
};

} // namespace core
