#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>

namespace core {

/// What long work needs from its caller: when to stop, where to report, and how many threads it may use.
struct Control {
    std::stop_token stop;
    /// Takes 0 to 1. It is called on working threads, by several at once.
    std::function<void(double fraction)> progress;
    int threads = 1;

    /// Throws Cancelled if a stop was requested.
    void check() const {
        if (stop.stop_requested()) throw Cancelled{};
    }

    /// Checks for a stop, then reports progress.
    void report(double fraction) const {
        check();
        if (progress) progress(fraction);
    }

    /// For a step whose own 0 to 1 is `from` to `to` of this work.
    [[nodiscard]] Control part(double from, double to) const {
        if (!progress) return *this;
        return {stop, [whole = progress, from, to](double done) { whole(from + (to - from) * done); }, threads};
    }

    /// For a step that can be stopped but reports nothing.
    [[nodiscard]] Control quiet() const { return {stop, {}, threads}; }
};

} // namespace core
