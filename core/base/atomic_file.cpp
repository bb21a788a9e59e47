#include "core/base/atomic_file.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

namespace core {
namespace {

namespace fs = std::filesystem;
using FileStatus = struct stat;

/// The drafts and lock files that this process has at present.
struct TemporaryFiles {
    std::mutex mutex;
    std::set<fs::path> paths;
};

TemporaryFiles& temporaryFiles() {
    static TemporaryFiles files;
    return files;
}

void removeTemporary(const fs::path& path, int descriptor) {
    const std::lock_guard lock(temporaryFiles().mutex);
    temporaryFiles().paths.erase(path);
    unlink(path.c_str());
    close(descriptor);
}

[[noreturn]] void failToWrite(const fs::path& path, int cause) {
    throw RunError(fmt::format("Cannot write {}: {}. Choose a folder that you may write to and that has room.",
                               path.string(), std::generic_category().message(cause)));
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path followLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code absent;
    for (int links = 0; links < mostLinks && fs::is_symlink(path, absent); ++links)
        path = path.parent_path() / fs::read_symlink(path, absent);
    return path;
}

/// Renaming over a folder fails late, and over a device or a pipe it would replace it.
void requireOrdinaryOrAbsent(const fs::path& path) {
    FileStatus file{};
    const bool exists = stat(path.c_str(), &file) == 0;
    if (!exists && errno != ENOENT) failToWrite(path, errno);
    if ((exists && !S_ISREG(file.st_mode)) || !path.has_filename())
        throw RunError(fmt::format("Cannot write {}: it is not an ordinary file. Choose another name.", path.string()));
}

/// Returns its path and descriptor. `output` is named if it fails.
std::pair<fs::path, int> createDraft(const fs::path& folder, mode_t mode, const fs::path& output) {
    static std::atomic<unsigned> drafts = 0;
    const std::lock_guard lock(temporaryFiles().mutex);
    for (;;) {
        const fs::path draft = folder / fmt::format(".foldsight-{}-{}.draft", getpid(), drafts++);
        if (const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode); descriptor >= 0)
            return {*temporaryFiles().paths.insert(draft).first, descriptor};
        // A process of the same id, killed earlier or on another machine, may have taken the name.
        if (errno != EEXIST) failToWrite(output, errno);
    }
}

/// Tries to make a file in `folder`, or in its nearest parent that exists. Permissions alone do not tell.
void probeFolder(fs::path folder, const fs::path& output) {
    std::error_code absent;
    while (folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, absent))) folder = folder.parent_path();
    const auto [draft, descriptor] = createDraft(folder, S_IRUSR, output);
    removeTemporary(draft, descriptor);
}

/// In a sticky folder, such as /tmp, only its owner may replace a file.
bool isKeptByStickyFolder(const fs::path& target) {
    FileStatus file{};
    FileStatus folder{};
    return stat(target.c_str(), &file) == 0 && stat((target.parent_path() / ".").c_str(), &folder) == 0 &&
           (folder.st_mode & S_ISVTX) != 0 && geteuid() != 0 && geteuid() != file.st_uid && geteuid() != folder.st_uid;
}

/// As far as the system allows: some file systems have no owners, modes or access control lists.
void copyPermissions(const fs::path& from, int descriptor) {
    FileStatus old{};
    if (stat(from.c_str(), &old) != 0) return;
    constexpr const char* aclName = "system.posix_acl_access";
    std::string acl(std::max<ssize_t>(getxattr(from.c_str(), aclName, nullptr, 0), 0), '\0');
    if (!acl.empty() && getxattr(from.c_str(), aclName, acl.data(), acl.size()) > 0)
        fsetxattr(descriptor, aclName, acl.data(), acl.size(), 0);
    else
        fremovexattr(descriptor, aclName); // The folder may have handed one down.
    mode_t mode = old.st_mode & ALLPERMS;
    const bool keepsGroup =
        fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, uid_t(-1), old.st_gid) == 0;
    // Another group gets no more than everyone had.
    if (!keepsGroup) mode &= ~mode_t{S_IRWXG} | (mode & S_IRWXO) << 3U;
    fchmod(descriptor, mode);
}

bool isFileAt(int descriptor, const fs::path& path) {
    FileStatus opened{};
    return fstat(descriptor, &opened) == 0 && opened.st_ino == FileStamp::of(path).inode;
}

} // namespace

AtomicFile::AtomicFile(std::filesystem::path path) : m_path(std::move(path)), m_target(followLinks(m_path)) {
    requireOrdinaryOrAbsent(m_path);
    std::error_code cause;
    if (m_target.has_parent_path()) fs::create_directories(m_target.parent_path(), cause);
    if (cause) failToWrite(m_path, cause.value());
    // The old file may be private, so its draft is until the commit.
    const mode_t mode = fs::exists(m_target, cause) ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    std::tie(m_draft, m_descriptor) = createDraft(m_target.parent_path(), mode, m_path);
}

AtomicFile::~AtomicFile() {
    removeTemporary(m_draft, m_descriptor);
}

void AtomicFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) failToWrite(m_path, errno);
        if (written > 0) bytes.remove_prefix(written);
    }
}

void AtomicFile::commit() {
    copyPermissions(m_target, m_descriptor);
    if (fdatasync(m_descriptor) != 0 || rename(m_draft.c_str(), m_target.c_str()) != 0) failToWrite(m_path, errno);
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void requireUnpackedName(const std::filesystem::path& path) {
    const std::string ending = path.extension();
    for (const char* packed : {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zstd", ".lz4", ".lzma", ".zip", ".7z", ".tar"})
        if (equalIgnoringCase(ending, packed))
            throw InputError(
                {path},
                fmt::format(
                    "packed files are read but not written. Leave {} off the name, and pack the file afterwards.",
                    ending));
}

void requireWritable(const std::vector<std::filesystem::path>& outputs) {
    std::set<fs::path> targets;
    for (const fs::path& path : outputs) {
        if (path.empty()) continue;
        requireUnpackedName(path);
        requireOrdinaryOrAbsent(path);
        const fs::path target = followLinks(path);
        if (isKeptByStickyFolder(target)) failToWrite(path, EPERM);
        probeFolder(target.parent_path(), path);
        if (!targets.insert(fs::weakly_canonical(fs::absolute(target))).second)
            throw InputError({path}, "two outputs would be written to this one file. Give each a name of its own.");
    }
}

void requireWritableFolder(const std::filesystem::path& folder, const Strings& extensions) {
    std::error_code absent;
    if (fs::exists(folder, absent) && !fs::is_directory(folder, absent))
        throw RunError(folder.string() + " is a file, not a folder. Choose another place (⟦out⟧).");
    probeFolder(folder, folder);
    for (const fs::path& path : fs::directory_iterator(folder, absent))
        if (std::ranges::any_of(extensions, [&](const std::string& own) { return path.extension() == '.' + own; }))
            requireWritable({path});
}

FileStamp FileStamp::of(const std::filesystem::path& path) {
    FileStatus file{};
    if (stat(path.c_str(), &file) != 0) return {};
    return {file.st_ino, file.st_size, file.st_mtim.tv_sec * std::nano::den + file.st_mtim.tv_nsec};
}

FileLock::FileLock(const std::filesystem::path& path, const Control& control, const std::function<void()>& onWait) {
    const fs::path target = followLinks(path);
    m_lockFile = target.parent_path() / fmt::format(".{}.lock", target.filename().string());
    for (bool hasWaited = false;;) {
        control.check();
        // NFS locks only what is open for writing, but another user's lock file may be closed to that.
        int descriptor = open(m_lockFile.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
        if (descriptor < 0) descriptor = open(m_lockFile.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
        if (descriptor < 0) return;
        const bool isTaken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        // The last holder removes the file, and may have done so since it was opened here.
        if (!isTaken && isFileAt(descriptor, m_lockFile)) {
            const std::lock_guard lock(temporaryFiles().mutex);
            temporaryFiles().paths.insert(m_lockFile);
            m_descriptor = descriptor;
            return;
        }
        close(descriptor);
        if (!std::exchange(hasWaited, true) && onWait) onWait();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

FileLock::~FileLock() {
    if (m_descriptor >= 0) removeTemporary(m_lockFile, m_descriptor);
}

void removeTemporaryFiles() {
    temporaryFiles().mutex.lock();
    for (const fs::path& path : temporaryFiles().paths) unlink(path.c_str());
}

} // namespace core
