#include "core/base/cost_unit.h"
#include "core/report/answers/answers.h"
#include "core/tuning/knob_values.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

using tuning::Convergence;
using tuning::TaskProgress;
using tuning::TunedTask;

/// Its trials as points, then its best so far.
std::array<Series, 2> searchSeries(const TunedTask& task, const CostUnit& unit, const std::string& name,
                                   ColourIndex colour) {
    Series trials{.style = Series::Style::Points, .x = countingFrom(1, task.trials.size()), .faint = true};
    trials.colour = colour;
    Series best{name, Series::Style::Steps, colour};
    for (std::size_t trial = 0; trial < task.trials.size(); ++trial) {
        trials.y.push_back(unit.of(task.trials.costs[trial]));
        const double record = unit.of(task.bestSoFar[trial]);
        if (std::isnan(record) || (!best.y.empty() && record == best.y.back() && trial + 1 < task.trials.size()))
            continue;
        best.x.push_back(double(trial + 1));
        best.y.push_back(record);
    }
    return {std::move(trials), std::move(best)};
}

} // namespace

std::string summaryOf(const tuning::TunedLog& log, const tuning::Overview& overview) {
    if (std::isnan(log.leastBest())) return "No trial has succeeded.";
    if (const TunedTask& task = log.tasks.front(); log.tasks.size() == 1 && !overview.isWeighted)
        return fmt::format("After {} the best {} is {}: {}.", counted(task.profile.trials, "trial"),
                           task.trials.costName, task.spell(task.best()),
                           tuning::convergenceNames(overview.tasks.front().verdict));
    Strings counts;
    for (std::size_t verdict = 0; verdict < tuning::convergenceNames.words.size(); ++verdict)
        if (const auto count = std::ranges::count(overview.tasks, Convergence(verdict), &TaskProgress::verdict))
            counts.push_back(fmt::format("{} {}{}", count, Convergence(verdict) == Convergence::TooFew ? "with " : "",
                                         tuning::convergenceNames.words[verdict]));
    const std::string total = std::isnan(overview.total)
                                  ? ""
                                  : fmt::format(", {} in all{}", log.tasks.front().spell(overview.total),
                                                overview.isWeighted ? " by their weights" : "");
    return fmt::format("{}{}: {}.", counted(log.tasks.size(), "task"), total, joined(counts, ", "));
}

Sheet overviewSheet(const tuning::TunedLog& log, const tuning::Overview& overview) {
    const CostUnit unit = CostUnit::suiting(log.leastBest(), log.inSeconds());
    const bool hasShares = log.tasks.size() > 1 && overview.total > 0;
    const bool hasMore =
        std::ranges::any_of(overview.tasks, [](const TaskProgress& task) { return task.moreTrials > 0; });
    Strings header;
    std::vector<std::vector<Cell>> rows;
    for (const TunedTask& task : log.tasks) {
        const TaskProgress& progress = overview.tasks[rows.size()];
        std::vector<Cell>& row = rows.emplace_back();
        const auto add = [&](std::string name, Cell cell) {
            if (rows.size() == 1) header.push_back(std::move(name));
            row.push_back(std::move(cell));
        };
        add("task", task.name());
        add(unit.title("best"), unit.of(task.best()));
        if (overview.isWeighted) add("weight", progress.weight);
        if (hasShares) add("share (%)", std::round(1000 * progress.weight * task.best() / overview.total) / 10);
        add("verdict", std::string(tuning::convergenceNames(progress.verdict)));
        if (hasMore) add("next trials", double(progress.moreTrials));
        add("trials", double(task.profile.trials));
        add("failed", double(task.profile.failed));
        add("gain (×)", progress.gain);
        add("late gain (%)", std::round(1000 * progress.lateGain) / 10);
        add("configuration", task.hasWinner() ? describeKnobs(task.trials, task.ranking.front()) : "");
    }
    return Sheet::fromRows(std::move(header), std::move(rows));
}

nlohmann::ordered_json overviewJson(const tuning::TunedLog& log, const tuning::Overview& overview) {
    using Object = nlohmann::ordered_json;
    Object tasks = Object::array();
    for (const TunedTask& task : log.tasks) {
        const TaskProgress& progress = overview.tasks[tasks.size()];
        tasks.push_back({{"name", task.name()},
                         {"best_seconds", task.trials.inSeconds ? task.best() : undefined},
                         {"best", task.best()},
                         {"config", task.hasWinner() ? knobsJson(task.trials, task.ranking.front()) : Object()},
                         {"line", task.hasWinner() ? Object(task.trials.lines[task.ranking.front()]) : Object()},
                         {"converged", progress.verdict == Convergence::Converged},
                         {"verdict", tuning::convergenceNames(progress.verdict)},
                         {"trials", task.profile.trials},
                         {"failed", task.profile.failed},
                         {"gain", progress.gain},
                         {"late_gain", progress.lateGain},
                         {"weight", progress.weight},
                         {"next_trials", progress.moreTrials}});
    }
    return {{"tasks", std::move(tasks)},
            {"total_seconds", log.inSeconds() ? overview.total : undefined},
            {"total", overview.total},
            {"caution", overview.caution}};
}

Figure searchFigure(const TunedTask& task, const TunedTask* before) {
    const double least = std::fmin(task.best(), before ? before->best() : undefined);
    const CostUnit unit = CostUnit::suiting(least, task.trials.inSeconds);
    Figure figure{.name = before ? "searches" : "search",
                  .title = task.name(),
                  .caption = std::isnan(least) ? "No trial of this task has succeeded." : "",
                  .x = {.title = "Trial", .whole = true},
                  .y = {.title = unit.title(task.trials.inSeconds ? "Time" : task.trials.costName)}};
    if (std::isnan(least)) return figure;
    if (before) append(figure.series, searchSeries(*before, unit, "Before", 1));
    std::array<Series, 2> own = searchSeries(task, unit, before ? "After" : "Best so far", 0);
    own.front().rows = task.trials.rows;
    figure.series.insert(figure.series.begin() + (before ? 1 : 0), std::move(own.front()));
    figure.series.push_back(std::move(own.back()));
    figure.y.logarithmic = least > 0 && task.trials.direction == Direction::Minimize &&
                           std::ranges::any_of(task.trials.costs, [&](double cost) { return cost > 10 * least; });
    return figure;
}

Numbers convergenceCurve(const TunedTask& task, std::size_t count) {
    if (!task.hasWinner()) return {};
    const auto gap = [&](double cost) {
        const double slowdown = task.slowdown(cost, task.best());
        return task.best() > 0 && task.trials.direction == Direction::Minimize ? std::log(slowdown)
                                                                               : std::abs(cost - task.best());
    };
    const double first = gap(definedValues(task.bestSoFar).front());
    Numbers curve;
    for (std::size_t step = 0; step < count; ++step) {
        const double cost = task.bestSoFar[step * (task.bestSoFar.size() - 1) / (count - 1)];
        curve.push_back(first > 0 ? gap(cost) / first : gap(cost));
    }
    return curve;
}

} // namespace core
