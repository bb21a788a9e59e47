#pragma once

#include "tests/support/support.h"

#include <QProcess>
#include <QThread>

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace test {

/// Only a hang takes so long, even on a busy machine under a sanitizer.
inline constexpr int patienceMs = 180'000;

/// The command that runs foldsight-mpi on this machine alone.
inline core::Strings onRanks(std::size_t ranks, const core::Strings& arguments) {
    core::Strings words{"mpirun", "--oversubscribe", "--bind-to", "none"};
    core::append(words, core::Strings{"--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"});
    if (geteuid() == 0) words.emplace_back("--allow-run-as-root");
    core::append(words, core::Strings{"-n", fmt::format("{}", ranks), programPath("foldsight-mpi")});
    core::append(words, arguments);
    return words;
}

inline void waitUntil(const std::function<bool()>& holds) {
    for (const QDeadlineTimer deadline(patienceMs); !holds(); QThread::msleep(5))
        if (deadline.hasExpired()) throw std::runtime_error("What was waited for never happened.");
}

/// A process that has ended and has not been waited for has no command line.
inline bool isAlive(int process) {
    return std::ifstream(fmt::format("/proc/{}/cmdline", process)).peek() != EOF;
}

/// A command that runs while the test goes on.
class Process {
public:
    explicit Process(const core::Strings& words) {
        QStringList command;
        for (const std::string& word : words) command << QString::fromStdString(word);
        m_process.start(command.first(), command.mid(1));
        if (!m_process.waitForStarted(patienceMs)) throw std::runtime_error("Cannot start " + words.front());
    }

    /// Asked politely, mpirun takes its ranks along.
    ~Process() {
        m_process.terminate();
        m_process.waitForFinished();
    }

    [[nodiscard]] int id() const { return int(m_process.processId()); }

    /// Among the children of this mpirun.
    [[nodiscard]] int rankProcess(int rank) const {
        const std::string mark = fmt::format("{}OMPI_COMM_WORLD_RANK={}{}", '\0', rank, '\0');
        for (const auto& thread : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", id()))) {
            std::ifstream children(thread.path() / "children");
            for (int child = 0; children >> child;)
                if (readFile(fmt::format("/proc/{}/environ", child)).find(mark) != std::string::npos) return child;
        }
        throw std::runtime_error("The rank is not running.");
    }

    /// Throws if it hangs.
    [[nodiscard]] Outcome finish() {
        if (!m_process.waitForFinished(patienceMs)) throw std::runtime_error("The process hangs.");
        return {m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
                m_process.readAllStandardOutput().toStdString(), m_process.readAllStandardError().toStdString()};
    }

private:
    QProcess m_process;
};

} // namespace test
