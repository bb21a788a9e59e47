#pragma once

#include "core/base/sheet.h"

#include <chrono>
#include <mutex>
#include <thread>

namespace cli {

/// Draws on standard error if that is a terminal, and wipes itself when it is destroyed. Any thread may call it.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    void show(double fraction);

private:
    using Clock = std::chrono::steady_clock;

    bool m_onTerminal;
    bool m_drawn = false;
    std::mutex m_mutex;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_last = m_start;
};

/// While it lives, Ctrl-C, SIGTERM and a hang-up request a stop. Work that waits, as on a pipe, cannot heed that. So
/// after `grace`, or at a second signal, the process removes its drafts, prints `lastOutput` and exits.
class Interruption {
public:
    explicit Interruption(std::chrono::milliseconds grace = std::chrono::seconds(10), std::string lastOutput = {});
    ~Interruption();
    [[nodiscard]] std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_listener;
};

/// With control characters replaced, so that text from a file cannot steer the terminal.
[[nodiscard]] std::string printable(std::string text);

/// The first `most` rows in aligned columns, with numbers rounded.
[[nodiscard]] std::string layOut(const core::Sheet& sheet, std::size_t most = 50);

} // namespace cli
