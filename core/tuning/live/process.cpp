#include "core/tuning/live/process.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace core::tuning {
namespace {

constexpr std::size_t keptOutput = 1U << 16U;
constexpr std::size_t keptTail = 2000;

class OwnedFile {
public:
    OwnedFile() = default;
    explicit OwnedFile(int descriptor) : m_descriptor(descriptor) {}
    OwnedFile(const OwnedFile&) = delete;
    OwnedFile& operator=(const OwnedFile&) = delete;
    ~OwnedFile() { reset(); }

    [[nodiscard]] int get() const { return m_descriptor; }
    void reset(int descriptor = -1) {
        if (const int old = std::exchange(m_descriptor, descriptor); old >= 0) close(old);
    }

private:
    int m_descriptor = -1;
};

struct Pipe {
    OwnedFile reading;
    OwnedFile writing;

    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw RunError("No more files can be opened. Use fewer jobs (⟦jobs⟧).");
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    }
};

/// `streams` become its standard input, output and error, with -1 for none. A `group` of 0 makes it the leader of a
/// new one. Throws std::system_error.
pid_t spawn(Strings words, const std::filesystem::path& folder, const std::array<int, 3>& streams, pid_t group,
            bool blocksSignals) {
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < 3; ++target)
        if (streams[target] < 0)
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, streams[target], target);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    sigset_t all{};
    sigset_t none{};
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, blocksSignals ? &all : &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category());
    return child;
}

/// A command and all that it starts. The leader is not reaped until the group has been killed, so the group's number
/// cannot have passed to another process by then.
class ProcessGroup {
public:
    ProcessGroup(const Strings& words, const std::filesystem::path& folder, int output, int errors)
        : m_leader(spawn(words, folder, {-1, output, errors}, 0, false)) {
        try {
            // Its input ends when this process does, by whatever cause.
            m_guard = spawn({"/bin/sh", "-c", "read line; kill -9 0"}, "/", {m_lifeline.reading.get(), -1, -1},
                            m_leader, true);
        } catch (const std::system_error&) {
            end();
            throw;
        }
    }
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    ~ProcessGroup() { end(); }

    [[nodiscard]] pid_t leader() const { return m_leader; }

    /// Nothing while the leader runs. Then its failure, which may be empty.
    [[nodiscard]] std::optional<std::string> ending() const {
        siginfo_t info{};
        if (waitid(P_PID, id_t(m_leader), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return "its exit status was lost";
        if (info.si_pid == 0) return std::nullopt;
        if (info.si_code != CLD_EXITED)
            return fmt::format("signal {} ({})", info.si_status,
                               sigdescr_np(info.si_status) ? sigdescr_np(info.si_status) : "real-time");
        return info.si_status == 0 ? "" : fmt::format("exit status {}", info.si_status);
    }

private:
    void end() const {
        kill(-m_leader, SIGKILL);
        kill(m_leader, SIGKILL); // It may have left the group.
        for (const pid_t child : {m_leader, m_guard})
            if (child > 0) waitpid(child, nullptr, 0);
    }

    Pipe m_lifeline;
    pid_t m_leader;
    pid_t m_guard = 0;
};

void keepEnd(std::string& text, std::string_view more, std::size_t most) {
    text += more;
    if (text.size() <= most) return;
    // A line that has lost its start could read as another number.
    const std::size_t line = text.find('\n', text.size() - most);
    if (line < text.size() - 1)
        text.erase(0, line + 1);
    else
        text.replace(0, text.size() - most + 3, "...");
}

/// Reads what is there, up to a pipe's capacity, so that a flood cannot put off the timeout.
void drain(OwnedFile& stream, bool isOutput, ProcessResult& result) {
    std::array<char, keptOutput> buffer;
    for (int round = 0; round < 16 && stream.get() >= 0; ++round) {
        const ssize_t count = read(stream.get(), buffer.data(), buffer.size());
        if (count == 0) stream.reset();
        if (count <= 0) return;
        if (isOutput) keepEnd(result.output, {buffer.data(), std::size_t(count)}, keptOutput);
        keepEnd(result.tail, {buffer.data(), std::size_t(count)}, keptTail);
    }
}

} // namespace

ProcessResult runProcess(const Strings& words, const std::filesystem::path& folder, double timeoutSeconds,
                         const Control& control) try {
    using Clock = std::chrono::steady_clock;
    control.check();
    std::array<Pipe, 2> pipes;
    const Clock::time_point start = Clock::now();
    const ProcessGroup group(words, folder, pipes[0].writing.get(), pipes[1].writing.get());
    // It wakes the wait below at the moment of the exit. An older kernel has none, and is asked more often.
    const OwnedFile exited(int(syscall(SYS_pidfd_open, group.leader(), 0)));
    for (Pipe& pipe : pipes) {
        pipe.writing.reset();
        fcntl(pipe.reading.get(), F_SETFL, O_NONBLOCK);
    }
    ProcessResult result;
    for (std::optional<std::string> ending; !ending;) {
        control.check();
        std::array<pollfd, 3> watched{
            {{pipes[0].reading.get(), POLLIN}, {pipes[1].reading.get(), POLLIN}, {exited.get(), POLLIN}}};
        poll(watched.data(), watched.size(), exited.get() < 0 ? 1 : 20);
        ending = group.ending();
        result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        if (!ending && result.seconds > timeoutSeconds)
            ending = fmt::format("timeout after {} s", formatNumber(timeoutSeconds));
        drain(pipes[0].reading, true, result);
        drain(pipes[1].reading, false, result);
        result.failure = ending.value_or("");
    }
    return result;
} catch (const std::system_error& error) {
    return {.failure =
                fmt::format("cannot start {}: {}", inQuotes(std::filesystem::path(words.front()).filename().string()),
                            error.code().message())};
}

} // namespace core::tuning
