#include "core/base/atomic_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>

namespace core {

AtomicFile::AtomicFile(std::filesystem::path path) : m_path(std::move(path)) {
    static std::atomic<unsigned> drafts = 0;
    std::error_code cause;
    if (m_path.has_parent_path()) std::filesystem::create_directories(m_path.parent_path(), cause);
    if (cause) fail(cause);
    // Renaming over a folder fails late, and over a device or a pipe it would replace it.
    if (std::filesystem::exists(m_path, cause) && !std::filesystem::is_regular_file(m_path, cause))
        throw RunError(
            fmt::format("Cannot write {}: it is not an ordinary file. Choose another name.", m_path.string()));
    m_draft = m_path.parent_path() / fmt::format(".foldsight-{}-{}.draft", getpid(), drafts++);
    m_descriptor = open(m_draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    check(m_descriptor >= 0);
}

AtomicFile::~AtomicFile() {
    close(m_descriptor);
    unlink(m_draft.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        check(written >= 0 || errno == EINTR);
        if (written > 0) bytes.remove_prefix(written);
    }
}

void AtomicFile::commit() {
    check(fdatasync(m_descriptor) == 0);
    check(rename(m_draft.c_str(), m_path.c_str()) == 0);
}

void AtomicFile::fail(const std::error_code& cause) const {
    throw RunError(fmt::format("Cannot write {}: {}. Choose a folder that you may write to and that has room.",
                               m_path.string(), cause.message()));
}

void AtomicFile::check(bool succeeded) const {
    if (!succeeded) fail({errno, std::generic_category()});
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace core
