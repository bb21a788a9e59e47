#include "core/data/profile.h"

#include "core/base/cost_unit.h"
#include "core/data/measurements.h"
#include "core/data/speeds.h"
#include "core/data/trial_states.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t bins = 24;

void profileLevels(const Column& column, ColumnProfile& profile) {
    Numbers counts(column.levels.size());
    for (const double value : column.values)
        if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
    Indices order = allIndices(counts.size());
    const std::size_t shown = std::min(order.size(), bins);
    std::ranges::partial_sort(order, order.begin() + std::ptrdiff_t(shown), {},
                              [&](std::size_t level) { return std::pair(-counts[level], level); });
    order.resize(shown);
    profile.histogram = gather(counts, order);
    if (!order.empty())
        profile.summary = fmt::format("{}: {}", counted(counts.size(), "category", "categories"),
                                      joined(gather(column.levels, order), ", "));
}

void profileRange(const Column& column, ColumnProfile& profile) {
    double lowest = infinity;
    double highest = -infinity;
    for (const double value : column.values) {
        if (!std::isfinite(value)) continue;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    if (lowest > highest) return;
    std::tie(profile.lowest, profile.highest) = std::pair(lowest, highest);
    const double halfSpan = highest / 2 - lowest / 2; // The whole span can overflow.
    std::array<std::size_t, bins + 1> counts{};       // The last is for the highest value.
    for (const double value : column.values) {
        if (!std::isfinite(value)) continue;
        const double share = halfSpan > 0 ? (value / 2 - lowest / 2) / halfSpan : 0;
        ++counts[static_cast<unsigned>(share * bins)];
    }
    counts[bins - 1] += counts[bins];
    profile.histogram.assign(counts.begin(), counts.begin() + (halfSpan > 0 ? bins : 1));
    const auto show = [&](double v) { return column.isDateOrClock() ? column.spell(v) : formatRounded(v, 4); };
    profile.summary = halfSpan > 0 ? fmt::format("{} to {}", show(lowest), show(highest)) : "always " + show(lowest);
}

} // namespace

ColumnProfile profileColumn(const Column& column) {
    ColumnProfile profile{.missing = column.missing()};
    if (column.type == ColumnType::Text)
        profileLevels(column, profile);
    else
        profileRange(column, profile);
    return profile;
}

std::vector<TaskProfile> profileTasks(const Dataset& data) {
    const std::vector<TrialOutcome> outcomes = trialOutcomes(data);
    const Indices configurations = configurationIds(data);
    std::size_t distinct = 0;
    std::vector<TaskProfile> profiles(data.tasks.names.size());
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        const std::size_t task = data.tasks.of[sample];
        const double cost = data.targets[sample];
        TaskProfile& profile = profiles[task];
        if (profile.trials++ == 0) {
            profile.name = data.tasks.names[task];
            profile.inSeconds = data.isTrialLog() && costInSeconds(data, sample);
        }
        ++(configurations[sample] < distinct ? profile.repeats : distinct);
        if (const auto& [state, cause] = outcomes[sample]; state == TrialState::Failed) {
            ++profile.failed;
            ++profile.causes[cause];
        } else if (state != TrialState::Complete) {
            ++(state == TrialState::Pending ? profile.pending : profile.pruned);
        } else if (data.directions[task] == Direction::Minimize) {
            profile.best = std::fmin(profile.best, cost);
        } else if (data.directions[task] == Direction::Maximize) {
            profile.best = std::fmax(profile.best, cost);
        }
    }
    return profiles;
}

TaskProfile totalOf(const std::vector<TaskProfile>& tasks) {
    TaskProfile total{.name = "all tasks", .inSeconds = true};
    for (const TaskProfile& task : tasks) {
        total.trials += task.trials;
        total.failed += task.failed;
        total.pending += task.pending;
        total.pruned += task.pruned;
        total.repeats += task.repeats;
        for (const auto& [cause, count] : task.causes) total.causes[cause] += count;
        if (task.inSeconds) total.best = std::fmin(total.best, task.best);
    }
    return total;
}

Sheet taskProfileSheet(const std::vector<TaskProfile>& tasks) {
    const TaskProfile total = totalOf(tasks);
    const bool inSeconds = std::ranges::all_of(tasks, &TaskProfile::inSeconds);
    const CostUnit unit = CostUnit::suiting(total.best, inSeconds);
    Strings header{"index", "task", "trials", "repeats", unit.title("best"), "failed", "causes"};
    if (total.pending > 0) header.emplace_back("pending");
    if (total.pruned > 0) header.emplace_back("pruned");
    std::vector<std::vector<Cell>> rows;
    for (const TaskProfile& task : tasks) {
        Strings causes;
        for (const auto& [cause, count] : task.causes) causes.push_back(fmt::format("{}: {}", cause, count));
        rows.push_back({double(rows.size()), task.name, double(task.trials), double(task.repeats), unit.of(task.best),
                        double(task.failed), joined(causes, ", ")});
        if (total.pending > 0) rows.back().emplace_back(double(task.pending));
        if (total.pruned > 0) rows.back().emplace_back(double(task.pruned));
    }
    return Sheet::fromRows(std::move(header), std::move(rows));
}

Strings strayWarnings(const Table& table) {
    Strings warnings;
    for (const Column& column : table.columns) {
        if (column.strays.empty()) continue;
        const Column::Stray& first = column.strays.front();
        const std::string message = fmt::format("{} {}", inQuotes(first.text), column.strayAdvice);
        warnings.push_back(table.locate(first.row, column.name).describe(message));
    }
    return warnings;
}

} // namespace core
