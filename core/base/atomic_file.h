#pragma once

#include "core/base/control.h"
#include "core/base/types.h"

#include <filesystem>
#include <string_view>

namespace core {

/// Writes a file so that readers see either the old one or the whole new one. A symbolic link is written through. A
/// replaced file keeps its permissions and, where the system allows, its owner and group. Every failure throws
/// RunError.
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
    /// The file that the commit replaces, with symbolic links followed.
    [[nodiscard]] const std::filesystem::path& targetPath() const { return m_target; }
    void commit();

private:
    std::filesystem::path m_path; ///< As the user gave it, for messages.
    std::filesystem::path m_target;
    std::filesystem::path m_draft;
    int m_descriptor = -1;
};

void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Throws InputError if the name says that the file is packed, as x.gz does. No output is.
void requireUnpackedName(const std::filesystem::path& path);

/// Call it before long work. Throws the RunError that writing one of these files would, or InputError if two of them
/// are the same file, or as requireUnpackedName does. It skips empty paths, and leaves nothing behind.
void requireWritable(const std::vector<std::filesystem::path>& outputs);
/// The same for a folder of files whose names are not yet known, but end in one of `extensions`, such as "png".
void requireWritableFolder(const std::filesystem::path& folder, const Strings& extensions = {});

/// Differs once the file has been written to or replaced. An absent file has the default value.
struct FileStamp {
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified = 0; ///< In nanoseconds since 1970.

    [[nodiscard]] static FileStamp of(const std::filesystem::path& path);
    bool operator==(const FileStamp&) const = default;
};

/// The sole right to replace a file, among all threads and processes that ask for it. It locks a hidden file beside
/// that one, and ends with the process at the latest. Where the file system has no locks, it is granted at once.
class FileLock {
public:
    /// Waits for its turn, and calls `onWait` once if it must. Throws Cancelled.
    FileLock(const std::filesystem::path& path, const Control& control, const std::function<void()>& onWait = {});
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    std::filesystem::path m_lockFile;
    int m_descriptor = -1;
};

/// Removes all drafts and lock files, for a process that is about to exit without unwinding. A thread that then
/// begins or ends writing a file blocks for good.
void removeTemporaryFiles();

} // namespace core
