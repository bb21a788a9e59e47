#include "core/tuning/trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::array<std::string_view, 3> scheduleFormats{"ansor", "metaschedule", "cinn"};

Column cellsAt(const Column& whole, IndexSpan rows) {
    // A word among numbers, such as "auto", is one more value of a knob.
    if (!whole.strays.empty() || whole.type == ColumnType::Date) return cellsAt(whole.asText(), rows);
    return {whole.name, whole.type, gather(whole.values, rows), whole.levels};
}

void addFingerprints(Trials& trials, const TrialLog& log) {
    Column column{.name = "schedule", .type = ColumnType::Text};
    LevelIndex index;
    for (const std::size_t row : trials.rows)
        column.values.push_back(index.valueOf(fmt::format("#{}", log.fingerprints[row]), column.levels));
    trials.knobs.push_back({.name = column.name, .columns = {column.name}, .isFingerprint = true});
    trials.columns.push_back(std::move(column));
}

/// Columns that are no part of a tuner's knob are each a knob of their own.
void groupIntoKnobs(Trials& trials, const Task* task) {
    std::map<std::string, const Knob*> owners;
    if (task)
        for (const Knob& knob : task->knobs)
            for (std::size_t level = 0; level < knob.levels; ++level) owners.emplace(knob.column(level), &knob);
    std::map<std::string, std::size_t> places;
    for (const Column& column : trials.columns) {
        const auto owner = owners.find(column.name);
        const Knob knob = owner == owners.end() ? Knob{column.name} : *owner->second;
        const auto [place, isNew] = places.try_emplace(knob.name, trials.knobs.size());
        if (isNew) trials.knobs.push_back({knob.name, knob.kind});
        trials.knobs[place->second].columns.push_back(column.name);
    }
}

Trials configurationsAt(const Table& table, IndexSpan columns, Indices rows) {
    Trials trials{.source = table.location(), .rows = std::move(rows)};
    trials.lines = gather(table.lines, trials.rows);
    const auto isSet = [](double value) { return !std::isnan(value); };
    for (const std::size_t index : columns)
        if (Column column = cellsAt(table.columns[index], trials.rows); std::ranges::any_of(column.values, isSet))
            trials.columns.push_back(std::move(column));
        else
            trials.unusedKnobs.push_back(column.name);
    if (trials.columns.empty()) return trials;
    groupIntoKnobs(trials, table.taskOf(trials.rows.front()));
    if (table.log && std::ranges::count(scheduleFormats, table.format) > 0) addFingerprints(trials, *table.log);
    return trials;
}

InputError noKnobs(const Location& source) {
    return {source, "it has no knobs. Give a tuner's log, or a table with a column for each knob."};
}

std::vector<Indices> samplesByTask(const Dataset& data) {
    if (data.kind != Kind::Ranking)
        throw InputError(data.table->location(), "this is no trial log. Name the column of costs (⟦cost⟧).");
    if (data.hasBlocks())
        throw InputError(data.table->location(), "a trial to tune from is one row. Leave out the block (⟦block⟧).");
    std::vector<Indices> tasks = positionsByKey(data.tasks.of);
    std::ranges::stable_sort(tasks, std::greater{}, &Indices::size);
    return tasks;
}

Trials measuredTrials(const Dataset& data, const Indices& samples) {
    const Table& table = *data.table;
    const std::size_t task = data.tasks.of[samples.front()];
    Trials trials = configurationsAt(table, data.features, data.rowsOf(samples));
    trials.task = data.tasks.names[task];
    trials.costs = gather(data.targets, samples);
    trials.costName = data.targetName();
    trials.direction = data.directions[task];
    trials.inSeconds =
        table.log && data.roles.cost == table.impliedRoles.cost && table.taskOf(trials.rows.front())->inSeconds;
    if (trials.direction == Direction::Unknown)
        throw InputError(
            table.location(trials.costName),
            "the log does not say whether lower or higher is better. Say which (⟦minimize⟧ or ⟦maximize⟧).");
    return trials;
}

std::string tookLargest(const Trials& trials, std::size_t tasks) {
    return trials.source.describe(
        fmt::format("of its {} tasks only the largest is used, {}.", tasks, inQuotes(trials.task)));
}

bool hasRole(const Roles& roles, const std::string& column) {
    const auto isColumn = [&](const std::string& name) { return equalIgnoringCase(name, column); };
    return std::ranges::any_of(columnRoles, [&](const ColumnRole& role) { return isColumn(roles.*role.column); }) ||
           std::ranges::any_of(roles.ignore, isColumn);
}

} // namespace

const Column* Trials::find(std::string_view name) const {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end())
        found = std::ranges::find_if(columns, [&](const Column& own) { return equalIgnoringCase(own.name, name); });
    return found == columns.end() ? nullptr : &*found;
}

bool Trials::areSchedules() const {
    return std::ranges::any_of(knobs, &KnobLayout::isFingerprint);
}

std::vector<Trials> trialsByTask(const Dataset& data) {
    std::vector<Trials> tasks;
    for (const Indices& samples : samplesByTask(data))
        if (Trials trials = measuredTrials(data, samples); !trials.knobs.empty()) tasks.push_back(std::move(trials));
    if (tasks.empty()) throw noKnobs(data.table->location());
    return tasks;
}

Trials trialsOf(const Dataset& data, const std::string& task) {
    const std::vector<Indices> tasks = samplesByTask(data);
    const auto named = std::ranges::find(
        tasks, task, [&](const Indices& samples) { return data.tasks.names[data.tasks.of[samples.front()]]; });
    Trials trials = measuredTrials(data, named == tasks.end() ? tasks.front() : *named);
    if (trials.knobs.empty()) throw noKnobs(trials.source);
    if (named == tasks.end() && tasks.size() > 1)
        trials.warnings.push_back(tookLargest(trials, tasks.size()) + " Choose another (⟦task⟧).");
    return trials;
}

Trials candidatesOf(const SharedTable& table, const Roles& roles, const std::string& task) {
    if (table->rows() == 0) throw InputError(table->location(), "it lists no candidate. Add a row for each.");
    Indices columns = allIndices(table->columns.size());
    std::erase_if(columns, [&](std::size_t index) {
        return (table->log && index <= TrialLog::failureColumn) || hasRole(roles, table->columns[index].name);
    });
    const std::string& taskColumn = table->log ? table->impliedRoles.task : roles.task;
    Partition tasks{Indices(table->rows(), 0), {task}};
    if (!taskColumn.empty() && table->find(taskColumn))
        tasks = partitionRows(*table, taskColumn, allIndices(table->rows()));
    const std::vector<Indices> members = positionsByKey(tasks.of);
    std::size_t chosen = std::ranges::find(tasks.names, task) - tasks.names.begin();
    const bool isNamed = chosen < members.size();
    if (!isNamed) chosen = std::ranges::max_element(members, {}, &Indices::size) - members.begin();

    Trials trials = configurationsAt(*table, columns, members[chosen]);
    if (trials.knobs.empty()) throw noKnobs(trials.source);
    trials.task = tasks.names[chosen];
    if (!isNamed && members.size() > 1) trials.warnings.push_back(tookLargest(trials, members.size()));
    return trials;
}

} // namespace core::tuning
