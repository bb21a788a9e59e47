#pragma once

#include <filesystem>
#include <string_view>

namespace core {

/// Writes a file so that readers see either the old one or the whole new one. Every failure throws RunError.
class AtomicFile {
public:
    /// Creates the missing parent folders.
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    /// Without a commit, the old file stays and nothing else is left behind.
    ~AtomicFile();

    void write(std::string_view bytes);
    /// Where the new file is until the commit, for a library that writes by name.
    [[nodiscard]] const std::filesystem::path& draftPath() const { return m_draft; }
    void commit();

private:
    [[noreturn]] void fail(const std::error_code& cause) const;
    void check(bool succeeded) const;

    std::filesystem::path m_path;
    std::filesystem::path m_draft;
    int m_descriptor = -1;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace core
