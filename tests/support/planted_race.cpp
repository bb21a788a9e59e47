// ThreadSanitizer must report this race. Like most tests, it has had a child process by then.

#include <QProcess>

#include <atomic>
#include <thread>

int main() {
    std::atomic<int> step = 0; // Relaxed, which orders the writes in time without making them safe.
    int contested = 0;
    const std::jthread first([&] {
        while (step.load(std::memory_order_relaxed) < 1) std::this_thread::yield();
        ++contested;
        step.store(2, std::memory_order_relaxed);
    });
    QProcess::execute("true", {});
    const std::jthread second([&] { step.store(1, std::memory_order_relaxed); });
    while (step.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
    return ++contested;
}
