#include "core/cluster/confinement.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace core {
namespace {

/// The cores that this process could use if it were not bound. Those that a container or a scheduler keeps for others
/// do not count: a thread that asks for all cores is granted the rest.
std::size_t coresIfUnbound() {
    int granted = 1;
    std::thread([&] {
        cpu_set_t all;
        std::memset(&all, 0xFF, sizeof all);
        sched_setaffinity(0, sizeof all, &all);
        granted = availableThreads();
    }).join();
    return granted;
}

std::size_t shareOfMachine(const Team& team) {
    const char* const allotted = std::getenv("SLURM_CPUS_PER_TASK");
    const double bySlurm = parsePlainNumber(allotted ? allotted : "").value_or(0);
    if (bySlurm >= 1 && bySlurm <= CPU_SETSIZE) return std::size_t(bySlurm);
    return coresIfUnbound() / team.onThisMachine();
}

/// Empty if this member has the cores that it should.
std::string ownConfinement(const Team& team, std::optional<std::size_t> threads) {
    const std::size_t cores = availableThreads();
    const std::size_t wanted = threads ? *threads : shareOfMachine(team);
    if (cores >= std::min<std::size_t>(wanted, std::thread::hardware_concurrency())) return {};
    return fmt::format("Rank {} is confined to {}, though {} {}.", team.rank(), counted(cores, "core"),
                       threads ? "--threads asks for" : "its share of the machine is", wanted);
}

} // namespace

Strings confinementWarnings(Team& team, std::optional<std::size_t> threads) {
    Strings confined = team.exchange(ownConfinement(team, threads));
    std::erase(confined, std::string());
    if (confined.empty()) return {};
    const std::string others =
        confined.size() == 1 ? "" : fmt::format(" In all, {} ranks are confined.", confined.size());
    return {fmt::format("{}{} {}", confined.front(), others, confinementRemedy)};
}

} // namespace core
