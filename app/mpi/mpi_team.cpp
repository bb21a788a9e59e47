#include "app/mpi/mpi_team.h"

#include "core/base/packing.h"

#include <mpi.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace mpi {
namespace {

using namespace std::chrono_literals;

/// MPI counts in int.
constexpr std::size_t largestMessage = std::size_t{1} << 30U;

/// MPI's own waiting spins, which would take a core from the folds.
template <class Start> void await(const Start& start) {
    MPI_Request request = MPI_REQUEST_NULL;
    start(&request);
    constexpr int looksBetweenNaps = 16;
    for (int done = 0, looks = 1; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0; ++looks)
        if (looks % looksBetweenNaps == 0) std::this_thread::sleep_for(2ms);
}

template <class Move> void inParts(std::size_t size, const Move& move) {
    for (std::size_t done = 0; done < size; done += largestMessage)
        move(done, static_cast<int>(std::min(largestMessage, size - done)));
}

std::size_t sizeOf(MPI_Comm ranks) {
    int size = 0;
    MPI_Comm_size(ranks, &size);
    return size;
}

} // namespace

struct MpiTeam::Standing {
    State state = State::Working;
    int status = 0;
    double progress = 0;
    std::size_t mailBytes = 0;
};

MpiTeam::MpiTeam() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    int own = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    m_rank = own;
    m_size = sizeOf(MPI_COMM_WORLD);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    m_onThisMachine = sizeOf(machine);
    MPI_Comm_free(&machine);
}

void MpiTeam::leave() {
    MPI_Finalize();
}

void MpiTeam::sum(std::span<std::int64_t> values) {
    together(
        [&] { MPI_Allreduce(MPI_IN_PLACE, values.data(), int(values.size()), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD); });
}

core::Strings MpiTeam::exchange(const std::string& own) {
    core::Strings all;
    together([&] {
        const int size = int(own.size());
        std::vector<int> sizes(m_size);
        MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
        std::vector<int> starts(m_size);
        std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
        std::string bytes(starts.back() + sizes.back(), '\0');
        MPI_Allgatherv(own.data(), size, MPI_BYTE, bytes.data(), sizes.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD);
        for (std::size_t from = 0; from < m_size; ++from) all.push_back(bytes.substr(starts[from], sizes[from]));
    });
    return all;
}

void MpiTeam::post(std::string message) {
    const std::lock_guard lock(m_mutex);
    m_outbox.push_back(std::move(message));
    m_changed.notify_all();
}

std::string MpiTeam::receive(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    if (!m_changed.wait(lock, stop, [&] { return !m_inbox.empty(); })) throw core::Cancelled{};
    std::string message = std::move(m_inbox.front());
    m_inbox.pop_front();
    return message;
}

void MpiTeam::finish(int status) {
    const std::lock_guard lock(m_mutex);
    m_state = State::Finished;
    m_status = status;
    m_changed.notify_all();
}

MpiTeam::Outcome MpiTeam::serve(const std::function<void(double)>& heard) {
    std::vector<Standing> all(m_size);
    const auto everyRankIs = [&](State state) {
        return std::ranges::count(all, state, &Standing::state) == std::ssize(all);
    };
    while (!everyRankIs(State::Finished)) {
        std::string mail;
        const Standing own = nextStanding(mail);
        await([&](MPI_Request* request) {
            MPI_Iallgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD, request);
        });
        heard(std::ranges::min(all, {}, &Standing::progress).progress);
        deliver(all, mail);
        if (const auto failed = std::ranges::find_if(all, &Standing::status); failed != all.end()) {
            resumeWork(true);
            return {std::size_t(failed - all.begin()), failed->status};
        }
        if (!everyRankIs(State::Waiting)) continue;
        m_call();
        resumeWork(false);
    }
    return {};
}

void MpiTeam::together(std::function<void()> call) {
    std::unique_lock lock(m_mutex);
    m_call = std::move(call);
    m_state = State::Waiting;
    m_changed.notify_all();
    m_changed.wait(lock, [&] { return m_cancelled || m_state != State::Waiting; });
    if (m_cancelled) throw core::Cancelled{};
}

MpiTeam::Standing MpiTeam::nextStanding(std::string& mail) {
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, 50ms, [&] { return m_state != State::Working || !m_outbox.empty(); });
    if (!m_outbox.empty()) mail = core::pack(std::exchange(m_outbox, {}));
    return {m_state, m_status, m_progress, mail.size()};
}

void MpiTeam::deliver(const std::vector<Standing>& all, const std::string& mail) {
    inParts(mail.size(),
            [&](std::size_t start, int size) { MPI_Send(mail.data() + start, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD); });
    for (std::size_t from = 1; leads() && from < m_size; ++from) {
        if (all[from].mailBytes == 0) continue;
        std::string bytes(all[from].mailBytes, '\0');
        inParts(bytes.size(), [&](std::size_t start, int size) {
            MPI_Recv(bytes.data() + start, size, MPI_BYTE, int(from), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        });
        core::Strings messages;
        core::unpack(bytes, messages);
        const std::lock_guard lock(m_mutex);
        std::ranges::move(messages, std::back_inserter(m_inbox));
        m_changed.notify_all();
    }
}

void MpiTeam::resumeWork(bool cancelled) {
    const std::lock_guard lock(m_mutex);
    m_cancelled = cancelled;
    m_state = State::Working;
    m_changed.notify_all();
}

} // namespace mpi
