#pragma once

#include <atomic>
#include <thread>

namespace mpi {

/// Ends this process, with status 1, when the other ranks have not been heard for FOLDSIGHT_MPI_TIMEOUT seconds (60).
/// That covers a machine that freezes, and a launcher that lets a job outlive one of its ranks.
class Watchdog {
public:
    explicit Watchdog(std::size_t rank);

    void heard() { m_silentTicks = 0; }

private:
    std::atomic<long> m_silentTicks = 0;
    std::jthread m_thread;
};

} // namespace mpi
