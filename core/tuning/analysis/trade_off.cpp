#include "core/tuning/analysis/trade_off.h"

#include "core/tuning/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

Direction statedDirection(const Measurement& objective) {
    return objective.direction == Direction::Unknown ? directionOf(objective.name) : objective.direction;
}

Measurement completeObjective(const TunedLog& log, const Measurement& asked, Strings& warnings) {
    const std::vector<Measurement> known = measurementsOf(*log.data);
    const auto found = std::ranges::find_if(
        known, [&](const Measurement& each) { return log.table().find(each.name) == log.table().find(asked.name); });
    if (found == known.end()) {
        Strings names;
        for (const Measurement& each : known) names.push_back(each.name);
        throw InputError(log.table().location(),
                         fmt::format("it does not measure {}.{} Choose from: {}.", inQuotes(asked.name),
                                     didYouMean(asked.name, names), listed(names, 20)));
    }
    Measurement objective = *found;
    // That a table's cost is minimized is only a default.
    if (found == known.begin() && !log.table().log) objective.direction = log.data->roles.direction;
    objective.direction = asked.direction == Direction::Unknown ? statedDirection(objective) : asked.direction;
    if (objective.direction == Direction::Unknown) {
        objective.direction = Direction::Minimize;
        warnings.push_back(
            fmt::format("The log does not say which way {} is better, so lower is taken (or else ⟦objective {}:max⟧).",
                        inQuotes(objective.name), objective.name));
    }
    return objective;
}

} // namespace

Measurement parseObjective(const std::string& text) {
    for (const auto& [ending, direction] :
         {std::pair(":min", Direction::Minimize), std::pair(":minimize", Direction::Minimize),
          std::pair(":max", Direction::Maximize), std::pair(":maximize", Direction::Maximize)})
        if (text.ends_with(ending)) return {.name = text.substr(0, text.rfind(':')), .direction = direction};
    return {.name = text};
}

std::vector<Measurement> usualObjectives(const Dataset& data) {
    std::vector<Measurement> known = measurementsOf(data);
    if (known.size() <= 2) return known;
    const auto energy = std::find_if(known.begin() + 1, known.end(), [](const Measurement& each) {
        return caseKey(each.name).find("energy") != std::string::npos;
    });
    return {known.front(), energy == known.end() ? known[1] : *energy};
}

Roles rolesForObjectives(const Table& table, Roles roles, const std::vector<Measurement>& objectives) {
    if (objectives.empty()) return roles;
    if (table.log) {
        if (roles.direction != Direction::Unknown || table.log->tasks.front().direction != Direction::Unknown)
            return roles;
        // A cost that is no objective only tells the failures, so any direction will do.
        const auto cost = std::ranges::find_if(objectives, [&](const Measurement& objective) {
            return table.find(objective.name) == TrialLog::costColumn;
        });
        roles.direction = cost == objectives.end() ? Direction::Minimize : statedDirection(*cost);
        return roles;
    }
    if (const Measurement& first = objectives.front(); roles.cost.empty() && roles.target.empty()) {
        roles.cost = first.name;
        if (roles.direction == Direction::Unknown) roles.direction = statedDirection(first);
    }
    for (const Measurement& objective : objectives)
        if (!equalIgnoringCase(objective.name, roles.cost) &&
            std::ranges::count(roles.measurements, objective.name) == 0)
            roles.measurements.push_back(objective.name);
    return roles;
}

TradeOff tradeOffOf(const TunedLog& log, std::size_t task, const std::vector<Measurement>& objectives) {
    TradeOff result{.task = task};
    std::vector<Direction> directions;
    std::vector<const Column*> columns;
    for (const Measurement& asked : objectives) {
        const Measurement& objective = result.objectives.emplace_back(completeObjective(log, asked, result.warnings));
        if (std::ranges::count(result.objectives, objective.name, &Measurement::name) > 1)
            throw InputError(fmt::format("{} cannot be traded against itself. Choose another measurement.",
                                         inQuotes(objective.name)));
        directions.push_back(objective.direction);
        columns.push_back(&log.table().columns[log.table().require(objective.name)]);
    }
    const Trials& trials = log.tasks[task].trials;
    std::size_t lacking = 0;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        Numbers& values = result.results.emplace_back();
        if (std::isnan(trials.costs[trial])) continue;
        for (const Column* column : columns)
            values.push_back(column->name == trials.costName ? trials.costs[trial]
                                                             : column->values[trials.rows[trial]]);
        if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) continue;
        values.clear();
        ++lacking;
    }
    if (lacking > 0)
        result.warnings.push_back(
            fmt::format("Left out for lacking one of the measurements: {}.", counted(lacking, "trial")));
    result.front = paretoFront(result.results, directions);
    return result;
}

} // namespace core::tuning
