#include "core/validation/time_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

Numbers presentTimes(const Dataset& data, const Column& column) {
    Numbers times = gather(column.values, data.rows);
    std::erase_if(times, [](double time) { return std::isnan(time); });
    return times;
}

} // namespace

const Column* likelyTime(const Dataset& data) {
    if (data.hasTime()) return &data.table->columns[*data.timeColumn];
    if (data.isTrialLog()) return nullptr; // A tuner writes its trials in order.
    const Column* best = nullptr;
    std::pair<std::size_t, bool> bestMerit;
    for (const Column& column : data.table->columns) {
        if (column.type != ColumnType::Date || column.name == data.targetName()) continue;
        // A date of birth or of leaving is less often complete, and the file is seldom sorted by it.
        const Numbers times = presentTimes(data, column);
        const std::pair merit(times.size(),
                              std::ranges::is_sorted(times) || std::ranges::is_sorted(times, std::greater{}));
        if (distinctValues(times, 1) || merit <= bestMerit) continue;
        best = &column;
        bestMerit = merit;
    }
    return best;
}

std::optional<Experiment> inTimeOrder(const Dataset& data, Experiment experiment) {
    const Column* times = likelyTime(data);
    if (!times) return std::nullopt;
    if (experiment.split == Split::Shuffled) {
        experiment.split = Split::Rolling;
        experiment.repeats = 1;
    } else if (!followsTime(experiment.split) || std::ranges::is_sorted(presentTimes(data, *times))) {
        return std::nullopt;
    }
    experiment.roles.time = times->name;
    std::erase(experiment.roles.ignore, times->name);
    return experiment;
}

Roles orderedWithSameFeatures(const Dataset& data) {
    const Calendar calendar = Calendar::of(*likelyTime(data));
    const bool wasFeature = std::ranges::count(data.features, data.table->require(calendar.column)) > 0;
    Roles roles = data.roles;
    roles.time = calendar.column;
    for (const Calendar::Part part : calendar.parts)
        if (part != Calendar::Part::Trend || !wasFeature) roles.ignore.push_back(calendar.nameOf(part));
    return roles;
}

Strings timeWarnings(const Plan& plan) {
    const Dataset& data = *plan.data;
    const std::optional<Experiment> ordered = inTimeOrder(data, plan.experiment);
    if (!ordered && plan.experiment.split == Split::Rolling && !data.hasTime() && !data.isTrialLog())
        return {"No column has the time role (⟦time⟧), so the file's order stands for time."};
    if (!ordered) return {};
    const Location where = data.table->location(ordered->roles.time);
    if (plan.experiment.split != Split::Shuffled)
        return {where.describe("the file is not in the order of these dates, so the model trains on rows that come "
                               "after those it is tested on. Give the column the time role (⟦time⟧).")};
    return {where.describe(fmt::format(
        "the rows have times but the folds are shuffled, so the model trains on the future "
        "of the rows it is tested on. If it is to predict later rows, {}.",
        data.hasTime() ? "validate in their order (⟦split rolling⟧)" : "give the column the time role (⟦time⟧)"))};
}

} // namespace core
