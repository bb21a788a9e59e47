#include "core/tuning/live/log_file.h"

#include "core/base/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

namespace core::tuning {
namespace {

RunError cannotLog(const std::filesystem::path& path) {
    return RunError(fmt::format("Cannot write {}: {}. Choose another log (⟦log⟧).", path.string(),
                                std::generic_category().message(errno)));
}

} // namespace

std::vector<LoggedTrial> trialsInLog(const std::filesystem::path& path, const Control& control) {
    if (!std::filesystem::exists(path)) return {};
    std::string start(tuneLogStart.size(), '\0');
    std::ifstream file;
    if (std::filesystem::is_regular_file(path)) file.open(path);
    start.resize(std::size_t(file.read(start.data(), std::ssize(start)).gcount()));
    if (!file.is_open() || !tuneLogStart.starts_with(start))
        throw InputError({path}, "this is no log that tuning has written, so nothing is added to it. Choose another "
                                 "name (⟦log⟧), and give another tuner's trials as a prior (⟦prior⟧).");
    if (start.size() < tuneLogStart.size()) return {};
    ByteSource bytes(path, control.quiet());
    Input input(bytes, control.quiet());
    return readTuneLog(input);
}

LogFile::LogFile(std::filesystem::path path, const Control& control) : m_path(std::move(path)) {
    requireUnpackedName(m_path);
    (void)trialsInLog(m_path, control); // Refuses another kind of file before it is opened for writing.
    std::error_code ignored;
    std::filesystem::create_directories(m_path.parent_path(), ignored);
    m_descriptor = open(m_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (m_descriptor < 0) throw cannotLog(m_path);
    try {
        // A search that has just been stopped takes a moment to let go.
        for (int waits = 0; flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++waits) {
            control.check();
            if (waits == 100)
                throw InputError({m_path},
                                 "another search is writing this log. Wait for it, or choose another (⟦log⟧).");
            usleep(20'000);
        }
        m_trials = trialsInLog(m_path, control);
        mendLastLine(control);
    } catch (...) {
        close(m_descriptor);
        throw;
    }
}

LogFile::~LogFile() {
    close(m_descriptor);
}

void LogFile::add(const LoggedTrial& trial) {
    write(trial.serialise());
    m_trials.push_back(trial);
}

void LogFile::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_descriptor, bytes.data(), bytes.size());
        if (count < 0) throw cannotLog(m_path);
        bytes.remove_prefix(std::size_t(count));
    }
    fdatasync(m_descriptor);
}

void LogFile::mendLastLine(const Control& control) const {
    std::ifstream file(m_path);
    std::string last;
    while (std::getline(file, last) && !file.eof()) control.check();
    if (last.empty()) return;
    if (nlohmann::json::accept(last))
        write("\n");
    else
        std::filesystem::resize_file(m_path, std::filesystem::file_size(m_path) - last.size());
}

} // namespace core::tuning
