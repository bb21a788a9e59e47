#include "app/cli/program.h"
#include "app/cli/terminal.h"
#include "app/mpi/mpi_team.h"
#include "app/mpi/watchdog.h"
#include "core/base/parallel.h"
#include "core/cluster/confinement.h"

#include <fmt/core.h>

#include <future>
#include <iostream>

namespace mpi {

cli::CommandEntry accuracyCommand();

namespace {

using namespace std::chrono_literals;

std::vector<cli::CommandEntry> makeCommands() {
    std::vector<cli::CommandEntry> commands = cli::makeCommands();
    std::erase_if(commands, [](const cli::CommandEntry& entry) {
        return entry.name != "cv" && entry.name != "replay" && entry.name != "tune";
    });
    commands.push_back(accuracyCommand());
    return commands;
}

cli::Services servicesOf(core::Team& team) {
    return {.team = &team,
            .program = {"foldsight-mpi", "Shares Foldsight's work among the ranks that mpirun or srun starts."}};
}

/// A launcher may or may not have bound the ranks of a machine to cores of their own.
int threadsPerRank(const core::Team& team) {
    const int share = int(std::thread::hardware_concurrency() / team.onThisMachine());
    return std::clamp(share, 1, core::availableThreads());
}

/// Launchers pass on lines, and a batch job's go to a file, so there is no bar: a line a second at most.
class ProgressLines {
public:
    void show(double fraction) {
        const int percent = int(100 * fraction);
        const auto now = std::chrono::steady_clock::now();
        if (percent <= m_shown || now < m_next) return;
        m_shown = percent;
        m_next = now + 1s;
        std::cerr << fmt::format("progress {}%\n", percent);
    }

private:
    int m_shown = 0;
    std::chrono::steady_clock::time_point m_next;
};

[[noreturn]] void runRank(const core::Strings& words) {
    const cli::Interruption interruption;
    MpiTeam team;
    Watchdog watchdog(team.rank());
    std::stop_source stop;
    const std::stop_callback forward(interruption.token(), [&] { stop.request_stop(); });
    std::future<cli::Ending> work = std::async(std::launch::async, [&] {
        const core::Control control{stop.get_token(), [&](double done) { team.setProgress(done); },
                                    threadsPerRank(team)};
        core::Strings warnings;
        cli::Services services = servicesOf(team);
        services.beforeWork = [&](std::optional<std::size_t> threads) { // A job of hours must not say so at its end.
            warnings = core::confinementWarnings(team, threads);
            if (team.leads()) std::ranges::for_each(warnings, cli::printWarning);
        };
        cli::Ending ending = cli::attempt(words, services, makeCommands(), control);
        ending.printedWarnings = warnings;
        team.finish(ending.status);
        return ending;
    });

    ProgressLines lines;
    auto [speaker, status] = team.serve([&](double fraction) {
        watchdog.heard();
        if (team.leads()) lines.show(fraction);
    });
    stop.request_stop();
    if (team.rank() == speaker) {
        cli::Ending ending = work.get();
        if (speaker != 0 && status != cli::Interrupted) ending.blame(fmt::format("Rank {}", speaker));
        status = cli::conclude(ending);
    } else {
        // Time to remove a draft. Work that is stuck, as in reading from a dead server, must not hold up the job.
        work.wait_for(3s);
    }
    MpiTeam::leave();
    std::_Exit(status);
}

} // namespace
} // namespace mpi

int main(int argc, char** argv) {
    const core::Strings words(argv + 1, argv + argc);
    const bool onlyAsks = words.empty() || std::ranges::any_of(words, [](const std::string& word) {
                              return word == "--help" || word == "-h" || word == "--version";
                          });
    if (onlyAsks) return cli::run(words, mpi::servicesOf(core::alone()), mpi::makeCommands());
    mpi::runRank(words);
}
