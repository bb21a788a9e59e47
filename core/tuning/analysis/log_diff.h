#pragma once

#include "core/metrics/statistics.h"
#include "core/tuning/analysis/tuned_log.h"

/// Whether the best of each task is faster than it was in an earlier log.
namespace core::tuning {

enum class Change { Faster, Slower, Unclear };
inline constexpr Names<Change, 3> changeNames{"verdict", {"faster", "slower", "unclear"}};

struct TaskChange {
    std::size_t before = 0; ///< The task in each log.
    std::size_t after = 0;
    double costBefore = undefined;
    double costAfter = undefined;
    double ratio = undefined; ///< After over before.
    Interval interval;        ///< 95%, of the ratio. Undefined unless both winners were timed repeatedly.
    Change verdict = Change::Unclear;
    /// It is slower, or has neither repeats nor a tolerance to be judged by and is more than 5% worse.
    bool failsCheck = false;
    std::string note; ///< Why it is unclear, or has no interval.
};

struct LogDiff {
    std::vector<TaskChange> tasks; ///< In the order of the later log.
    Strings onlyBefore;
    Strings onlyAfter;
    Strings warnings;

    [[nodiscard]] std::size_t count(Change verdict) const;
};

/// A change within `tolerance`, a share of the cost, is unclear. Without repeats a task has a verdict only if there is
/// a tolerance to judge it by. Throws InputError if no task matches, or the logs measure different things.
[[nodiscard]] LogDiff diffLogs(const TunedLog& before, const TunedLog& after, std::optional<double> tolerance = {});

} // namespace core::tuning
