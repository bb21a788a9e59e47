#include "core/tuning/analysis/log_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr double unjudgedTolerance = 0.05;
/// Their knobs are often sizes, of which the smallest is always the best.
constexpr std::array<std::string_view, 3> benchmarkFormats{"gbench", "hyperfine", "nvbench"};

const Task* workloadOf(const TunedLog& log, const TunedTask& task) {
    return task.trials.rows.empty() ? nullptr : log.table().taskOf(task.trials.rows.front());
}

/// What a task computes: its name without its file, its device and the numbers that come from its place in the log,
/// and its sizes.
std::string workloadKey(const TunedLog& log, const TunedTask& task) {
    std::string name = task.name();
    const Task* workload = workloadOf(log, task);
    if (!workload) return name;
    if (const std::size_t colon = name.find(": "); log.table().sources.size() > 1 && colon != std::string::npos)
        name.erase(0, colon + 2);
    name = name.substr(0, name.rfind(" on "));
    if (const std::size_t mark = name.find(" #"); mark != std::string::npos)
        name.erase(mark, name.find_first_not_of("0123456789", mark + 2) - mark);
    for (const double size : workload->sizes) name += '\n' + formatNumber(size);
    return name;
}

/// Per task of `after`, its task in `before`.
std::vector<std::optional<std::size_t>> matchTasks(const TunedLog& before, const TunedLog& after, Strings& warnings) {
    const auto keysOf = [](const TunedLog& log) {
        Strings keys;
        for (const TunedTask& task : log.tasks) keys.push_back(workloadKey(log, task));
        return keys;
    };
    const Strings earlier = keysOf(before);
    const Strings later = keysOf(after);
    std::vector<std::optional<std::size_t>> matches(later.size());
    Strings alike;
    for (std::size_t task = 0; task < later.size(); ++task) {
        const bool isUnique =
            std::ranges::count(earlier, later[task]) == 1 && std::ranges::count(later, later[task]) == 1;
        for (std::size_t other = 0; other < earlier.size(); ++other)
            if (earlier[other] == later[task] && (isUnique || before.tasks[other].name() == after.tasks[task].name()))
                matches[task] = other;
        if (matches[task] && !isUnique && after.table().sources.size() == 1)
            alike.push_back(inQuotes(after.tasks[task].name()));
    }
    if (!alike.empty())
        warnings.push_back(
            fmt::format("Only their names tell {} apart, so they are matched by those.", listed(alike, 3)));
    if (earlier.size() == 1 && later.size() == 1 && !matches.front()) {
        matches.front() = 0;
        warnings.push_back(fmt::format("{} is compared with {}, since each log has only that task.",
                                       inQuotes(after.tasks.front().name()), inQuotes(before.tasks.front().name())));
    }
    return matches;
}

/// A winner's cost, and what its repeats say about the noise in it.
struct RepeatedCost {
    double cost = undefined;
    double variance = undefined; ///< Of the cost's logarithm.
    double degrees = 0;

    /// The repeats are the timings in the winner's record or, failing those, all the trials of its configuration.
    [[nodiscard]] static RepeatedCost of(const TunedLog& log, const TunedTask& task) {
        if (!task.hasWinner()) return {};
        const Table& table = log.table();
        const std::size_t winner = task.ranking.front();
        RepeatedCost result{task.best()};
        Numbers repeats;
        if (table.log && log.data->roles.cost == table.impliedRoles.cost)
            repeats = table.log->timings[task.trials.rows[winner]];
        if (repeats.size() < 2) {
            repeats.clear();
            for (std::size_t trial = 0; trial < task.trials.size(); ++trial)
                if (task.configurations[trial] == task.configurations[winner] && !std::isnan(task.trials.costs[trial]))
                    repeats.push_back(task.trials.costs[trial]);
            result.cost = mean(repeats);
        }
        result.degrees = double(repeats.size()) - 1;
        if (repeats.size() > 1) result.variance = std::pow(spread(repeats) / mean(repeats), 2) / result.degrees;
        return result;
    }
};

/// Welch's interval, on the logarithm of the ratio.
Interval ratioInterval(const RepeatedCost& before, const RepeatedCost& after) {
    const double variance = before.variance + after.variance;
    if (!std::isfinite(variance)) return {};
    const double parts = std::pow(before.variance, 2) / before.degrees + std::pow(after.variance, 2) / after.degrees;
    const double degrees = parts > 0 ? std::max(1.0, variance * variance / parts) : 1;
    const double reach = std::exp(studentCritical(degrees) * std::sqrt(variance));
    return {after.cost / before.cost / reach, after.cost / before.cost * reach};
}

TaskChange changeBetween(const RepeatedCost& before, const RepeatedCost& after, Direction direction,
                         std::optional<double> tolerance) {
    TaskChange change{.costBefore = before.cost, .costAfter = after.cost};
    if (std::isnan(before.cost) || std::isnan(after.cost)) {
        std::tie(change.verdict, change.note) = !std::isnan(before.cost) ? std::pair(Change::Slower, "only fails now")
                                                : !std::isnan(after.cost)
                                                    ? std::pair(Change::Faster, "only failed before")
                                                    : std::pair(Change::Unclear, "only fails in both");
        return change;
    }
    if (before.cost <= 0 || after.cost <= 0) {
        change.note = "no ratio of costs at or below 0";
        const double rise = after.cost - before.cost;
        const Change plain = (rise > 0) == (direction == Direction::Minimize) ? Change::Slower : Change::Faster;
        const bool isLarge = std::abs(rise) > tolerance.value_or(unjudgedTolerance) * std::abs(before.cost);
        if (isLarge && tolerance) change.verdict = plain;
        change.failsCheck = isLarge && plain == Change::Slower;
        return change;
    }
    change.ratio = after.cost / before.cost;
    change.interval = ratioInterval(before, after);
    const bool hasRepeats = !std::isnan(change.interval.low);
    if (!hasRepeats)
        change.note = before.degrees > 0 ? "no repeats after" : after.degrees > 0 ? "no repeats before" : "no repeats";
    if (!hasRepeats && !tolerance) return change;
    const auto [low, high] = hasRepeats ? change.interval : Interval{change.ratio, change.ratio};
    const bool hasRisen = low > 1 + tolerance.value_or(0);
    if (hasRisen || high < 1 - tolerance.value_or(0))
        change.verdict = hasRisen == (direction == Direction::Minimize) ? Change::Slower : Change::Faster;
    else if (hasRepeats)
        change.note = low > 1 || high < 1 ? "within the tolerance" : "within the noise";
    return change;
}

} // namespace

std::size_t LogDiff::count(Change verdict) const {
    return std::ranges::count(tasks, verdict, &TaskChange::verdict);
}

LogDiff diffLogs(const TunedLog& before, const TunedLog& after, std::optional<double> tolerance) {
    LogDiff diff;
    const std::vector<std::optional<std::size_t>> matches = matchTasks(before, after, diff.warnings);
    for (std::size_t task = 0; task < matches.size(); ++task) {
        const TunedTask& now = after.tasks[task];
        if (!matches[task]) {
            diff.onlyAfter.push_back(now.name());
            continue;
        }
        const TunedTask& then = before.tasks[*matches[task]];
        if (then.trials.inSeconds != now.trials.inSeconds || then.trials.direction != now.trials.direction ||
            (!now.trials.inSeconds && !equalIgnoringCase(then.trials.costName, now.trials.costName)))
            throw InputError(after.table().location(now.trials.costName),
                             fmt::format("it may not be the same quantity and unit as {} in {}. Compare logs of one "
                                         "kind, or name a cost that both have (⟦cost⟧).",
                                         inQuotes(then.trials.costName), before.table().location().file));
        TaskChange& change = diff.tasks.emplace_back(changeBetween(
            RepeatedCost::of(before, then), RepeatedCost::of(after, now), now.trials.direction, tolerance));
        const bool isUnjudged = !tolerance && std::isnan(change.interval.low);
        change.failsCheck = change.failsCheck || change.verdict == Change::Slower ||
                            (isUnjudged && now.slowdown(change.costAfter, change.costBefore) > 1 + unjudgedTolerance);
        std::tie(change.before, change.after) = std::pair(*matches[task], task);
    }
    for (std::size_t task = 0; task < before.tasks.size(); ++task)
        if (std::ranges::count(diff.tasks, task, &TaskChange::before) == 0)
            diff.onlyBefore.push_back(before.tasks[task].name());
    if (diff.tasks.empty())
        throw InputError(after.table().location(),
                         fmt::format("none of its tasks ({}) is in {} ({}). Compare logs of the same workloads.",
                                     listed(diff.onlyAfter, 2), before.table().location().file,
                                     listed(diff.onlyBefore, 2)));
    for (const auto& [names, log] : {std::pair(&diff.onlyBefore, "earlier"), std::pair(&diff.onlyAfter, "later")})
        if (!names->empty())
            diff.warnings.push_back(
                fmt::format("Only the {} log has {}: {}.", log, counted(names->size(), "task"), listed(*names, 3)));
    if (std::ranges::count(benchmarkFormats, after.table().format) > 0 &&
        std::ranges::any_of(after.tasks, [](const TunedTask& task) { return task.ranking.size() > 1; }))
        diff.warnings.emplace_back("Only the fastest case of each task is compared. To compare each value of a "
                                   "parameter, make that the task (⟦task-column⟧).");
    const auto unrepeated = std::ranges::count_if(diff.tasks, [](const TaskChange& change) {
        return !std::isnan(change.ratio) && std::isnan(change.interval.low);
    });
    if (unrepeated > 0)
        diff.warnings.push_back(fmt::format(
            "There are no repeated timings for {}, so the noise is unknown. {}", counted(unrepeated, "task"),
            tolerance ? "The tolerance alone decides there." : "Give a tolerance to judge by (⟦tolerance⟧)."));
    return diff;
}

} // namespace core::tuning
