#include "core/base/turns.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <set>

namespace core {
namespace {

using Clock = std::chrono::steady_clock;

/// A change of turns costs a few milliseconds, to wake a thread and to refill the caches. So a call gives way only to
/// one with this many times as much work left: seldom at first, and often enough at the end that all finish together.
constexpr double leadToGiveWay = 1.5;
constexpr std::chrono::milliseconds shortestTurn{10};
/// Progress may be a guess that stands still, so after this long a call gives way to its equals too.
constexpr std::chrono::milliseconds longestTurn{500};

/// A call may prepare for long before it first reports, so one that has not begun comes before all others.
constexpr double notBegun = std::numeric_limits<double>::infinity();

/// Lets so many threads in at a time: first those with the most work left, and equals in the order in which they came.
class Gate {
public:
    explicit Gate(std::size_t places) : m_free(places) {}

    /// Returns the time of entry.
    Clock::time_point enter(double workLeft) {
        std::unique_lock lock(m_mutex);
        const auto place = m_waiting.insert(workLeft);
        m_changed.wait(lock, [&] { return m_free > 0 && place == m_waiting.begin(); });
        m_waiting.erase(place);
        if (--m_free > 0) m_changed.notify_all();
        return Clock::now();
    }

    [[nodiscard]] bool isAwaitedWith(double leastWorkLeft) {
        const std::lock_guard lock(m_mutex);
        return !m_waiting.empty() && *m_waiting.begin() >= leastWorkLeft;
    }

    void leave() {
        const std::lock_guard lock(m_mutex);
        ++m_free;
        m_changed.notify_all();
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::multiset<double, std::greater<>> m_waiting;
    std::size_t m_free;
};

/// A place behind the gate.
class Turn {
public:
    explicit Turn(Gate& gate) : m_gate(gate), m_start(gate.enter(notBegun)) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { m_gate.leave(); }

    void passIfDue(double workLeft) {
        const Clock::duration held = Clock::now() - m_start;
        if (held < shortestTurn || !m_gate.isAwaitedWith(workLeft * (held < longestTurn ? leadToGiveWay : 1))) return;
        m_gate.leave();
        m_start = m_gate.enter(workLeft);
    }

private:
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
            if (takeTurns && count - index <= lastTogether) turn.passIfDue(1 - fraction);
        };
        own.check();
        work(index, {own.stop, progress, threadsEach});
    });
}

} // namespace core
