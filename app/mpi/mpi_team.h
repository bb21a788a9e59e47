#pragma once

#include "core/cluster/team.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace mpi {

/// The ranks of MPI_COMM_WORLD. The thread that constructs it is the only one that calls MPI: it runs `serve` while
/// others do the work and use the Team.
///
/// Twenty times a second all ranks tell one another how they stand. A collective call is made only once every rank is
/// known to wait for it, so a rank that fails, at whatever point, leaves none of the others hanging in one.
class MpiTeam final : public core::Team {
public:
    struct Outcome {
        std::size_t speaker = 0; ///< The first rank that failed, or else the leader.
        int status = 0;          ///< Its exit status.
    };

    MpiTeam();
    MpiTeam(const MpiTeam&) = delete;
    MpiTeam& operator=(const MpiTeam&) = delete;
    ~MpiTeam() override = default;

    [[nodiscard]] std::size_t rank() const override { return m_rank; }
    [[nodiscard]] std::size_t size() const override { return m_size; }
    [[nodiscard]] std::size_t onThisMachine() const override { return m_onThisMachine; }
    void sum(std::span<std::int64_t> values) override;
    core::Strings exchange(const std::string& own) override;
    void post(std::string message) override;
    std::string receive(const std::stop_token& stop) override;

    /// Any thread may call these two.
    void setProgress(double fraction) { m_progress = fraction; }
    void finish(int status);

    /// Returns, on all ranks alike, when all have finished or one has failed. After each word from the others it calls
    /// `heard` with the progress of the slowest.
    [[nodiscard]] Outcome serve(const std::function<void(double fraction)>& heard);
    /// Ends the use of MPI.
    static void leave();

private:
    enum class State { Working, Waiting, Finished };
    struct Standing;

    void together(std::function<void()> call);
    [[nodiscard]] Standing nextStanding(std::string& mail);
    void deliver(const std::vector<Standing>& all, const std::string& mail);
    void resumeWork(bool cancelled);

    std::size_t m_rank = 0;
    std::size_t m_size = 1;
    std::size_t m_onThisMachine = 1;
    std::atomic<double> m_progress = 0;

    std::mutex m_mutex; ///< Guards all that follows.
    std::condition_variable_any m_changed;
    State m_state = State::Working;
    int m_status = 0;
    bool m_cancelled = false;
    std::function<void()> m_call; ///< What this rank waits to do together with the others.
    core::Strings m_outbox;
    std::deque<std::string> m_inbox;
};

} // namespace mpi
