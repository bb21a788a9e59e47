#include "core/tuning/trials.h"

#include "core/data/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace core::tuning {
namespace {

constexpr std::array<std::string_view, 3> scheduleFormats{"ansor", "metaschedule", "cinn"};

Column cellsAt(const Column& whole, IndexSpan rows) {
    // A word among numbers, such as "auto", is one more value of a knob.
    if (!whole.strays.empty()) {
        Column words{whole.name, ColumnType::Text};
        LevelIndex index;
        for (const std::size_t row : rows) {
            const std::string cell = whole.text(row);
            words.values.push_back(cell.empty() ? undefined : index.valueOf(cell, words.levels));
        }
        return words;
    }
    Column part{whole.name, whole.type, gather(whole.values, rows), whole.levels};
    part.spellings = whole.spellings;
    if (!whole.isDateOrClock()) return part;
    part.type = ColumnType::Number;
    for (const double day : part.values)
        if (!std::isnan(day)) part.spellings.try_emplace(day, whole.spell(day));
    return part;
}

template <class Predicate> Trials trialsWhere(Trials trials, const Predicate& isKept) {
    Indices kept = allIndices(trials.size());
    std::erase_if(kept, std::not_fn(isKept));
    for (Column& column : trials.columns) column.values = gather(column.values, kept);
    trials.rows = gather(trials.rows, kept);
    trials.lines = gather(trials.lines, kept);
    if (!trials.costs.empty()) trials.costs = gather(trials.costs, kept);
    if (!trials.states.empty()) trials.states = gather(trials.states, kept);
    return trials;
}

bool drewAnyKnob(const Trials& trials, std::size_t trial) {
    return std::ranges::any_of(trials.columns, [&](const Column& knob) { return !std::isnan(knob.values[trial]); });
}

void addFingerprints(Trials& trials, const TrialLog& log) {
    Column column{.name = "schedule", .type = ColumnType::Text};
    LevelIndex index;
    for (const std::size_t row : trials.rows)
        column.values.push_back(index.valueOf(fmt::format("#{}", log.fingerprints[row]), column.levels));
    trials.hasOldFingerprints = std::ranges::max(log.fingerprints) > TrialLog::fingerprintBits;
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
        if (isNew) trials.knobs.push_back({.name = knob.name, .kind = knob.kind, .range = knob.range});
        trials.knobs[place->second].columns.push_back(column.name);
    }
}

Trials configurationsAt(const Table& table, IndexSpan columns, Indices rows) {
    Trials trials{.source = table.location(), .rows = std::move(rows)};
    trials.lines = gather(table.lines, trials.rows);
    trials.hasDecimalComma = std::ranges::count(table.detected, "decimal comma") > 0 &&
                             std::ranges::count(table.detected, "separated by \",\"") == 0;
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

/// Those with at least three times as many timings as a trial gets at first.
Indices confirmedAmong(const Table& table, Indices rows) {
    if (!table.log || table.format != "foldsight") return {};
    const auto countOf = [&](std::size_t row) { return table.log->timings[row].size(); };
    std::erase_if(rows, [&](std::size_t row) { return countOf(row) == 0; });
    const std::size_t fewest = rows.empty() ? 0 : countOf(std::ranges::min(rows, {}, countOf));
    std::erase_if(rows, [&](std::size_t row) { return countOf(row) < 3 * fewest; });
    return rows;
}

Trials measuredTrials(const Dataset& data, const std::vector<TrialOutcome>& outcomes, const Indices& samples) {
    const Table& table = *data.table;
    const std::size_t task = data.tasks.of[samples.front()];
    Trials trials = configurationsAt(table, data.features, data.rowsOf(samples));
    trials.task = data.tasks.names[task];
    trials.costs = gather(data.targets, samples);
    for (const std::size_t sample : samples) trials.states.push_back(outcomes[sample].state);
    trials.areRunTimes = holdsRunTimes(data, samples.front());
    trials.confirmedRows = confirmedAmong(table, trials.rows);
    trials.costName = data.targetName();
    trials.direction = data.directions[task];
    trials.inSeconds = costInSeconds(data, samples.front());
    if (trials.direction == Direction::Unknown)
        throw InputError(
            table.location(trials.costName),
            "the log does not say whether lower or higher is better. Choose a direction (⟦minimize⟧ or ⟦maximize⟧).");
    return trialsWhere(trials,
                       [&](std::size_t at) { return !std::isnan(trials.costs[at]) || drewAnyKnob(trials, at); });
}

std::string tookLargest(const Trials& trials, std::size_t tasks) {
    return trials.source.describe(
        fmt::format("of its {} tasks only the largest is used, {}.", tasks, inQuotes(trials.task)));
}

bool hasRole(const Roles& roles, const std::string& column) {
    const auto isColumn = [&](const std::string& name) { return equalIgnoringCase(name, column); };
    return std::ranges::any_of(columnRoles, [&](const ColumnRole& role) { return isColumn(roles.*role.column); }) ||
           std::ranges::any_of(roles.ignore, isColumn) || std::ranges::any_of(roles.measurements, isColumn) ||
           (!roles.knobs.empty() && std::ranges::none_of(roles.knobs, isColumn));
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

bool Trials::isText(std::string_view column) const {
    return std::ranges::any_of(textColumns, [&](const std::string& name) {
        return equalIgnoringCase(name, column) || name == fmt::format("params_{}", column);
    });
}

Trials Trials::finished() const {
    return trialsWhere(*this, [&](std::size_t trial) {
        return states.empty() || states[trial] == TrialState::Complete || states[trial] == TrialState::Failed;
    });
}

Trials Trials::fullyDrawn() const {
    const Trials complete = trialsWhere(*this, [&](std::size_t trial) { return !std::isnan(costs[trial]); });
    Indices needed = allIndices(complete.size() > 0 ? columns.size() : 0);
    std::erase_if(needed, [&](std::size_t knob) { return complete.columns[knob].missing() > 0; });
    return trialsWhere(*this, [&](std::size_t trial) {
        return std::ranges::none_of(needed, [&](std::size_t knob) { return std::isnan(columns[knob].values[trial]); });
    });
}

std::vector<Trials> trialsByTask(const Dataset& data) {
    const std::vector<TrialOutcome> outcomes = trialOutcomes(data);
    std::vector<Trials> tasks;
    for (const Indices& samples : samplesByTask(data))
        if (const Trials trials = measuredTrials(data, outcomes, samples); !trials.knobs.empty())
            tasks.push_back(trials.finished());
    if (tasks.empty()) throw noKnobs(data.table->location());
    return tasks;
}

std::vector<Trials> trialsOfEveryTask(const Dataset& data) {
    const std::vector<TrialOutcome> outcomes = trialOutcomes(data);
    std::vector<Indices> members = samplesByTask(data);
    std::ranges::sort(members, {}, [&](const Indices& samples) { return data.tasks.of[samples.front()]; });
    std::vector<Trials> tasks;
    tasks.reserve(members.size());
    for (const Indices& samples : members) tasks.push_back(measuredTrials(data, outcomes, samples).finished());
    return tasks;
}

Trials trialsOf(const Dataset& data, const std::string& task) {
    const std::vector<Indices> tasks = samplesByTask(data);
    const auto named = std::ranges::find(
        tasks, task, [&](const Indices& samples) { return data.tasks.names[data.tasks.of[samples.front()]]; });
    Trials trials = measuredTrials(data, trialOutcomes(data), named == tasks.end() ? tasks.front() : *named);
    if (trials.knobs.empty() && trials.size() > 0) throw noKnobs(trials.source);
    if (named == tasks.end() && tasks.size() > 1)
        trials.warnings.push_back(tookLargest(trials, tasks.size()) + " Choose another (⟦task⟧).");
    return trials;
}

Trials candidatesOf(const SharedTable& table, const Roles& roles, const std::string& task) {
    if (table->rows() == 0) throw InputError(table->location(), "it lists no candidate. Add a row for each.");
    Indices columns = allIndices(table->firstMeasurement());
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
    return table->log ? trialsWhere(trials, [&](std::size_t trial) { return drewAnyKnob(trials, trial); }) : trials;
}

} // namespace core::tuning
