#include "core/tuning/analysis/overview.h"

#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <queue>

namespace core::tuning {
namespace {

constexpr std::size_t firstSuccesses = 10;
constexpr std::size_t leastTrialsToJudge = 12;
constexpr std::size_t trialsOfALongSearch = 500; ///< See docs/best.md.
constexpr double negligibleGain = 0.01;

TaskProgress progressOf(const TunedTask& task) {
    if (!task.hasWinner()) return {.verdict = task.profile.failed > 0 ? Convergence::Failed : Convergence::TooFew};
    const Numbers successes = definedValues(task.trials.costs);
    const double first = quantile(NumberSpan(successes).first(std::min(firstSuccesses, successes.size())), 0.5);
    TaskProgress progress{.verdict = Convergence::TooFew, .gain = task.slowdown(first, task.best())};
    if (task.trials.size() < leastTrialsToJudge) return progress;
    // Such a log has lost the order of its search.
    if (successes.front() == task.best() &&
        (std::ranges::is_sorted(successes) || std::ranges::is_sorted(successes, std::greater{})) &&
        !distinctValues(successes, leastTrialsToJudge))
        return {.verdict = Convergence::Sorted};
    const double earlier = task.bestSoFar[task.trials.size() / 2 - 1];
    const double scale = std::max(std::abs(earlier), std::abs(task.best()));
    progress.lateGain = std::isnan(earlier) ? 1 : scale > 0 ? std::abs(earlier - task.best()) / scale : 0;
    progress.verdict = progress.lateGain < negligibleGain ? Convergence::Converged : Convergence::Improving;
    return progress;
}

/// A search gains about as much from each doubling of its trials, so one more trial after n saves rate × cost / n.
/// Records are rare events, so a task's rate is taken halfway between its own late gain and the mean of all tasks'.
void shareTrials(const TunedLog& log, Overview& overview, std::size_t count) {
    Numbers gains;
    for (const TaskProgress& task : overview.tasks) gains.push_back(task.lateGain);
    const double usual = std::fmax(mean(gains), negligibleGain);
    const auto saving = [&](std::size_t index) {
        const TunedTask& task = log.tasks[index];
        const TaskProgress& own = overview.tasks[index];
        const double rate = std::isnan(own.lateGain) ? usual : (own.lateGain + usual) / 2;
        const double stake = own.weight * (std::isnan(overview.total) ? 1 : task.best());
        return rate * stake / double(task.trials.size() + own.moreTrials);
    };
    std::priority_queue<std::pair<double, std::size_t>> next;
    for (std::size_t index = 0; index < log.tasks.size(); ++index)
        if (log.tasks[index].hasWinner() && overview.tasks[index].weight > 0) next.emplace(saving(index), index);
    while (count > 0 && !next.empty()) {
        const std::size_t index = next.top().second;
        const std::size_t step = 1 + count / 10'000;
        next.pop();
        overview.tasks[index].moreTrials += step;
        count -= step;
        next.emplace(saving(index), index);
    }
}

std::string alertOn(const TunedTask& task, bool isInTotal) {
    Strings causes;
    for (const auto& [cause, count] : task.profile.causes) causes.push_back(cause);
    return fmt::format("The task {} only failed: {} of {} ({}).{}", inQuotes(task.name()), task.profile.failed,
                       counted(task.profile.trials, "trial"), listed(causes, 3),
                       isInTotal ? " The total lacks it." : "");
}

} // namespace

Overview overviewOf(const TunedLog& log, NumberSpan weights, std::size_t moreTrials) {
    Overview overview{.isWeighted = !weights.empty()};
    // Times add up only in one unit: seconds, or that of a table's one column.
    const bool addsUp =
        log.inSeconds() || std::ranges::all_of(log.tasks, [](const TunedTask& task) {
            return task.trials.areRunTimes && !task.trials.inSeconds && task.trials.direction == Direction::Minimize;
        });
    if (addsUp && !std::isnan(log.leastBest())) overview.total = 0;
    for (const TunedTask& task : log.tasks) {
        TaskProgress& progress = overview.tasks.emplace_back(progressOf(task));
        if (overview.isWeighted) progress.weight = weights[overview.tasks.size() - 1];
        if (task.hasWinner()) overview.total += progress.weight * task.best();
        if (progress.verdict == Convergence::Converged && task.trials.size() < trialsOfALongSearch)
            overview.caution = fmt::format(
                "Under {} trials, converged is often only a pause, unless the space is small.", trialsOfALongSearch);
        if (progress.verdict == Convergence::Failed)
            overview.alerts.push_back(alertOn(task, !std::isnan(overview.total)));
    }
    shareTrials(log, overview, moreTrials);
    return overview;
}

} // namespace core::tuning
