#include "core/base/turns.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace core {
namespace {

using Clock = std::chrono::steady_clock;

/// Long enough that refilling the caches after a change of turns costs next to nothing.
constexpr std::chrono::milliseconds shortestTurn{10};

/// Lets so many threads in at a time, in the order in which they came.
class Gate {
public:
    explicit Gate(std::size_t places) : m_admitted(places) {}

    void enter() {
        std::unique_lock lock(m_mutex);
        const std::size_t ticket = m_tickets++;
        m_changed.wait(lock, [&] { return ticket < m_admitted; });
    }

    void leave() {
        const std::lock_guard lock(m_mutex);
        ++m_admitted;
        m_changed.notify_all();
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::size_t m_tickets = 0;
    std::size_t m_admitted;
};

/// A place behind the gate.
class Turn {
public:
    explicit Turn(Gate& gate) : m_gate(gate) { begin(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { m_gate.leave(); }

    void passIfDue() {
        if (Clock::now() - m_start < shortestTurn) return;
        m_gate.leave();
        begin();
    }

private:
    void begin() {
        m_gate.enter();
        m_start = Clock::now();
    }

    Gate& m_gate;
    Clock::time_point m_start;
};

} // namespace

void parallelInTurns(std::size_t count, std::size_t mostUnderWay, const Control& control,
                     const std::function<void(std::size_t, const Control&)>& work) {
    const std::size_t threads = std::max(1, control.threads);
    const std::size_t lastTogether = threads + count % threads;
    const bool takeTurns = count > threads && lastTogether > threads && lastTogether <= mostUnderWay;
    const std::size_t underWay =
        takeTurns ? lastTogether : std::max<std::size_t>(1, std::min({count, threads, mostUnderWay}));
    const int threadsEach = int(std::max<std::size_t>(1, threads / underWay));

    Gate gate(threads);
    parallelFor(count, {control.stop, control.progress, int(underWay)}, [&](std::size_t index, const Control& own) {
        Turn turn(gate);
        const auto progress = [&](double fraction) {
            own.progress(fraction);
            if (takeTurns && count - index <= lastTogether) turn.passIfDue();
        };
        own.check();
        work(index, {own.stop, progress, threadsEach});
    });
}

} // namespace core
