#include "core/base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace core {
namespace {

class Loop {
public:
    using Work = std::function<void(std::size_t, const Control&)>;

    Loop(std::size_t count, const Control& control, const Work& work)
        : m_control(control), m_work(work), m_stops(count), m_failedIndex(count) {}

    void drain(int threadsEach) {
        for (std::size_t index = m_next++; index < m_stops.size(); index = m_next++) {
            try {
                runOne(index, threadsEach);
            } catch (...) {
                fail(index);
                return;
            }
        }
    }

    void rethrow() const {
        if (m_failure) std::rethrow_exception(m_failure);
    }

private:
    void runOne(std::size_t index, int threads) {
        const std::stop_callback forward(m_control.stop, [&] { m_stops[index].request_stop(); });
        std::atomic<double> reported = 0;
        const auto progress = [&](double fraction) {
            const double step = fraction - reported.exchange(fraction);
            if (m_control.progress)
                m_control.progress(std::min(1.0, (m_done.fetch_add(step) + step) / double(m_stops.size())));
        };
        const Control own{m_stops[index].get_token(), progress, threads};
        own.check();
        m_work(index, own);
        progress(1);
    }

    void fail(std::size_t index) {
        const std::lock_guard lock(m_mutex);
        if (index > m_failedIndex) return;
        m_failedIndex = index;
        m_failure = std::current_exception();
        for (std::size_t later = index + 1; later < m_stops.size(); ++later) m_stops[later].request_stop();
    }

    const Control& m_control;
    const Work& m_work;
    std::vector<std::stop_source> m_stops;
    std::atomic<std::size_t> m_next = 0;
    std::atomic<double> m_done = 0;
    std::mutex m_mutex;
    std::size_t m_failedIndex;
    std::exception_ptr m_failure;
};

} // namespace

int availableThreads() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(1, CPU_COUNT(&cores)) : 1;
}

void parallelFor(std::size_t count, const Control& control,
                 const std::function<void(std::size_t, const Control&)>& work) {
    if (count == 0) return;
    const int threads = std::max(1, control.threads);
    const int workers = static_cast<int>(std::min<std::size_t>(count, threads));
    Loop loop(count, control, work);
    {
        std::vector<std::jthread> helpers;
        helpers.reserve(workers - 1);
        for (int helper = 1; helper < workers; ++helper) helpers.emplace_back([&] { loop.drain(threads / workers); });
        loop.drain(threads / workers);
    }
    loop.rethrow();
}

} // namespace core
