#include "app/mpi/watchdog.h"

#include "app/cli/program.h"

#include <fmt/core.h>

#include <iostream>

namespace mpi {
namespace {

constexpr int ticksPerSecond = 10;

double timeoutSeconds() {
    const char* text = std::getenv("FOLDSIGHT_MPI_TIMEOUT");
    const double seconds = core::parsePlainNumber(text ? text : "").value_or(0);
    return seconds >= 1 ? seconds : 60;
}

} // namespace

Watchdog::Watchdog(std::size_t rank)
    : m_thread([this, rank, timeout = timeoutSeconds()](const std::stop_token& stop) {
          // Rank 0 speaks first, and its end ends the job. Rank 1 speaks only if rank 0 is the silent one.
          const double patience = timeout + 5.0 * double(std::min<std::size_t>(rank, 2));
          // Ticks are counted, and no clock is read, so that the time for which a job is suspended does not count.
          while (!stop.stop_requested()) {
              std::this_thread::sleep_for(std::chrono::milliseconds(1000 / ticksPerSecond));
              if (double(++m_silentTicks) < patience * ticksPerSecond) continue;
              if (rank < 2)
                  std::cerr << fmt::format("foldsight: A rank has not answered for {} s, so the job ends. With "
                                           "--resume, cv goes on from the finished folds.\n",
                                           timeout);
              std::_Exit(cli::Failed);
          }
      }) {}

} // namespace mpi
