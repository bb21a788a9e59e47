#include "app/cli/terminal.h"

#include "app/cli/program.h"
#include "core/base/atomic_file.h"
#include "core/base/spelling.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace cli {
namespace {

sigset_t stopSignals() {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    // Under nohup it is ignored, and must stay so.
    if (struct sigaction hangUp{}; sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

/// Bypasses the streams, which another thread may be stuck in, and gives up if the reader has stalled.
void printUnlessStalled(int descriptor, std::string_view text) {
    if (pollfd output{descriptor, POLLOUT, 0}; poll(&output, 1, 0) == 1 && output.revents == POLLOUT)
        std::ignore = write(descriptor, text.data(), text.size());
}

[[noreturn]] void exitInterrupted(std::string_view lastOutput) {
    core::removeTemporaryFiles();
    if (isatty(STDERR_FILENO) != 0) printUnlessStalled(STDERR_FILENO, "\r\033[K"); // Wipes the progress bar.
    printUnlessStalled(STDERR_FILENO, "foldsight: Interrupted.\n");
    printUnlessStalled(STDOUT_FILENO, lastOutput);
    std::_Exit(Interrupted);
}

/// In code points.
std::size_t widthOf(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

} // namespace

ProgressBar::ProgressBar() : m_onTerminal(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (m_drawn) std::cerr << "\r\033[K" << std::flush;
}

void ProgressBar::show(double fraction) {
    if (!m_onTerminal) return;
    const std::lock_guard lock(m_mutex);
    const Clock::time_point now = Clock::now();
    if (m_drawn && now - m_last < std::chrono::milliseconds(80)) return;
    m_last = now;
    m_drawn = true;
    constexpr std::size_t width = 32;
    const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width);
    std::cerr << fmt::format("\r[{}{}] {}%  {} s\033[K", std::string(filled, '#'), std::string(width - filled, '-'),
                             int(100 * fraction),
                             core::formatFixed(std::chrono::duration<double>(now - m_start).count(), 1))
              << std::flush;
}

Interruption::Interruption(std::chrono::milliseconds grace, std::string lastOutput) {
    // A signal handler may not touch a stop source, so a thread waits for the signals while all others block them.
    const sigset_t set = stopSignals();
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    const timespec patience{grace.count() / 1000, grace.count() % 1000 * 1'000'000};
    m_listener =
        std::jthread([this, set, patience, lastOutput = std::move(lastOutput)](const std::stop_token& finished) {
            if (int signal = 0; sigwait(&set, &signal) != 0 || finished.stop_requested()) return;
            m_stop.request_stop();
            sigtimedwait(&set, nullptr, &patience);
            if (!finished.stop_requested()) exitInterrupted(lastOutput);
        });
}

Interruption::~Interruption() {
    m_listener.request_stop();
    pthread_kill(m_listener.native_handle(), SIGINT);
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }, ' ');
    return text;
}

std::string layOut(const core::Sheet& sheet, std::size_t most) {
    std::vector<core::Strings> lines{sheet.header};
    for (std::size_t row = 0; row < std::min(sheet.rows, most); ++row) {
        lines.emplace_back();
        for (std::size_t column = 0; column < sheet.header.size(); ++column)
            lines.back().push_back(core::spell(sheet.cell(row, column)));
    }
    core::Indices widths(sheet.header.size());
    for (const core::Strings& line : lines)
        for (std::size_t column = 0; column < line.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(line[column]));

    std::string text;
    for (const core::Strings& line : lines) {
        for (std::size_t column = 0; column < line.size(); ++column)
            text += line[column] + std::string(widths[column] - widthOf(line[column]) + 2, ' ');
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return sheet.rows > most ? fmt::format("{}and {} more\n", text, sheet.rows - most) : text;
}

} // namespace cli
