#include "core/data/dataset.h"

#include "core/base/limits.h"
#include "core/data/checks.h"
#include "core/data/measurements.h"
#include "core/data/suspect_features.h"
#include "core/data/trial_states.h"
#include "core/data/working_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace core {
namespace {

/// A numeric target with at most this many distinct whole values is taken for classes.
constexpr std::size_t mostNumberedClasses = 20;

bool hasRole(const Roles& roles, const std::string& column) {
    return std::ranges::any_of(columnRoles, [&](const ColumnRole& role) { return roles.*role.column == column; }) ||
           std::ranges::count(roles.ignore, column) > 0;
}

/// The last column without a role.
std::string defaultTarget(const Table& table, const Roles& roles) {
    const auto last = std::find_if(
        table.columns.rbegin() + std::ssize(table.calendar.parts), table.columns.rend(), [&](const Column& column) {
            return !hasRole(roles, column.name) && std::ranges::count(roles.knobs, column.name) == 0;
        });
    if (last != table.columns.rend()) return last->name;
    throw InputError(table.location(), "no column is left to predict. Choose a target (⟦target⟧).");
}

std::size_t pickTask(const Table& table, const Partition& tasks, const std::string& choice) {
    auto named = std::ranges::find(tasks.names, choice);
    if (named == tasks.names.end()) named = std::ranges::find(tasks.names, caseKey(choice), caseKey);
    if (named != tasks.names.end()) return named - tasks.names.begin();
    for (std::size_t row = 0; table.log && row < table.rows(); ++row)
        if (equalIgnoringCase(table.taskOf(row)->formerName, choice)) return tasks.of[row];
    if (equalIgnoringCase(choice, "largest")) {
        const std::vector<Indices> members = positionsByKey(tasks.of);
        return std::ranges::max_element(members, {}, &Indices::size) - members.begin();
    }
    for (std::size_t index = 0; index < tasks.names.size(); ++index)
        if (fmt::format("{}", index) == choice) return index;
    throw InputError(table.location(),
                     fmt::format(R"(there is no task {}. Give an index from 0 to {}, "largest", or one of: {}.)",
                                 inQuotes(choice), tasks.names.size() - 1, listed(tasks.names, 5)));
}

Indices rowsOfChosenTask(const Table& table, const Roles& roles) {
    Indices rows = allIndices(table.rows());
    if (roles.onlyTask.empty()) return rows;
    if (roles.task.empty())
        throw InputError(table.location(), "it has no tasks to choose from. Name their column (⟦task-column⟧).");
    const Partition tasks = partitionRows(table, roles.task, rows);
    const std::size_t chosen = pickTask(table, tasks, roles.onlyTask);
    std::erase_if(rows, [&](std::size_t row) { return tasks.of[row] != chosen; });
    return rows;
}

void dropUnlabelled(Dataset& data, const Column& target) {
    Indices unlabelled;
    std::erase_if(data.rows, [&](std::size_t row) {
        if (std::isnan(target.values[row])) unlabelled.push_back(row);
        return std::isnan(target.values[row]);
    });
    const Location where = data.table->location(target.name);
    if (data.rows.empty()) throw InputError(where, "every label is missing. Choose another target (⟦target⟧).");
    if (unlabelled.empty()) return;
    std::string message = fmt::format("left out {} without a label ({}).", counted(unlabelled.size(), "row"),
                                      data.table->describeLines(unlabelled));
    if (Strings words = target.wordsTakenForMissing; !words.empty()) {
        std::ranges::transform(words, words.begin(), inQuotes);
        message +=
            fmt::format(" The label {} is read as missing. If it is a class, read the column as text (⟦text {}⟧).",
                        joined(words, " or "), target.name);
    }
    data.warnings.push_back(where.describe(message));
}

void orderByTime(Dataset& data) {
    const Table& table = *data.table;
    const Column& times = timesIn(table, data.roles.time);
    data.timeColumn = table.require(times.name);
    Indices timeless;
    std::erase_if(data.rows, [&](std::size_t row) {
        if (std::isnan(times.values[row])) timeless.push_back(row);
        return std::isnan(times.values[row]);
    });
    const Location where = table.location(times.name);
    if (data.rows.empty()) throw InputError(where, "every time is missing. Choose another column (⟦time⟧).");
    if (!timeless.empty())
        data.warnings.push_back(where.describe(fmt::format(
            "left out {} without a time ({}).", counted(timeless.size(), "row"), table.describeLines(timeless))));
    std::ranges::stable_sort(data.rows, {},
                             [&](std::size_t row) { return std::pair(table.isTestRow(row), times.values[row]); });
}

void formSamples(Dataset& data) {
    if (!data.hasBlocks()) {
        data.rowStarts = allIndices(data.rows.size() + 1);
        return;
    }
    // Blocks may be numbered afresh in each task, and in a test file.
    const Table& table = *data.table;
    Indices keys = partitionRows(table, data.roles.block, data.rows).of;
    const Indices tasks =
        data.roles.task.empty() ? Indices(keys.size()) : partitionRows(table, data.roles.task, data.rows).of;
    std::map<std::tuple<bool, std::size_t, std::size_t>, std::size_t> blocks;
    for (std::size_t at = 0; at < keys.size(); ++at)
        keys[at] =
            blocks.try_emplace({table.isTestRow(data.rows[at]), tasks[at], keys[at]}, blocks.size()).first->second;
    const Indices ungrouped = std::exchange(data.rows, {});
    data.rowStarts = {0};
    for (const Indices& block : positionsByKey(keys)) {
        append(data.rows, gather(ungrouped, block));
        data.rowStarts.push_back(data.rows.size());
    }
}

/// The first row of each sample, after checking that its other rows agree with it in `column`.
Indices leadingRows(const Dataset& data, const Column& column) {
    Indices leaders;
    for (std::size_t sample = 0; sample + 1 < data.rowStarts.size(); ++sample) {
        const std::size_t first = leaders.emplace_back(data.firstRow(sample));
        for (const std::size_t row : data.rowsOf(sample).subspan(1))
            if (column.text(row) != column.text(first))
                throw InputError(
                    data.table->locate(row, column.name),
                    fmt::format(
                        "{} differs from {} on line {}, in the same block. Give all rows of a block one value here.",
                        inQuotes(column.text(row)), inQuotes(column.text(first)), data.table->lines[first]));
    }
    return leaders;
}

Partition partitionSamples(const Dataset& data, const std::string& name) {
    if (name.empty()) return {};
    return partitionRows(*data.table, name, leadingRows(data, data.table->columns[data.table->require(name)]));
}

Kind inferKind(const Dataset& data, const Column& target) {
    if (data.isTrialLog() || !data.roles.task.empty() || data.roles.direction != Direction::Unknown)
        return Kind::Ranking;
    if (target.type == ColumnType::Text) return Kind::Multiclass;
    const std::optional<Numbers> values = distinctValues(data.targets, mostNumberedClasses);
    const bool whole = values && std::ranges::all_of(*values, [](double value) { return value == std::trunc(value); });
    return whole ? Kind::Multiclass : Kind::Regression;
}

void numberClasses(Dataset& data, const Column& target) {
    const Location where = data.table->location(target.name);
    std::optional<Numbers> values = distinctValues(data.targets, limits::classes);
    if (!values)
        throw InputError(
            where,
            fmt::format("it has more than the limit of {}. Choose another target (⟦target⟧), or regression (⟦kind⟧).",
                        counted(limits::classes, "class", "classes")));
    if (data.roles.kind == Kind::Binary && values->size() > 2)
        throw InputError(where, fmt::format("it has {} classes, not two. Choose multiclass (⟦kind⟧).", values->size()));
    if (target.type == ColumnType::Text) std::ranges::sort(*values, {}, [&](double v) { return target.spell(v); });
    std::map<double, double> indexOf;
    for (const double value : *values) {
        indexOf.emplace(value, double(data.classes.size()));
        data.classes.push_back(target.spell(value));
    }
    for (double& value : data.targets) value = indexOf.at(value);
    if (!data.roles.kind && data.classes.size() == 2) data.kind = Kind::Binary;
}

void setUpRanking(Dataset& data, bool costWasNamed) {
    if (!data.tasks.isSet()) data.tasks = {Indices(data.size(), 0), {"all rows"}};
    const Table& table = *data.table;
    for (const Indices& samples : positionsByKey(data.tasks.of)) {
        Direction direction = data.isTrialLog() ? Direction::Minimize : Direction::Maximize;
        const auto declared = declaredMeasurement(table, data.targetName(), data.firstRow(samples.front()));
        if (declared && (data.isTrialLog() || declared->direction != Direction::Unknown))
            direction = declared->direction;
        if (direction == Direction::Unknown && costWasNamed) direction = Direction::Minimize;
        data.directions.push_back(data.roles.direction == Direction::Unknown ? direction : data.roles.direction);
    }
}

/// Measurements are ignored, and knobs are kept. Once knobs are named, no other column is a feature.
void separateKnobsFromMeasurements(const Table& table, Roles& roles) {
    const auto has = [](const Strings& names, const std::string& name) { return std::ranges::count(names, name) > 0; };
    const Strings marked = std::exchange(roles.measurements, {});
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const std::string& name = table.columns[index].name;
        const bool isDeclared = table.log && (index == TrialLog::costColumn || index >= table.firstMeasurement());
        const bool isMeasured = isDeclared || has(marked, name);
        if (has(roles.knobs, name)) {
            if (isMeasured || hasRole(roles, name))
                throw InputError(table.location(name),
                                 "it cannot be a knob, as it is a measurement or has another role. "
                                 "Leave it out of the knobs (⟦knob⟧).");
            if (!has(roles.keep, name)) roles.keep.push_back(name);
        } else if (isMeasured || (!roles.knobs.empty() && !hasRole(roles, name))) {
            if (!hasRole(roles, name)) roles.ignore.push_back(name);
            const bool couldBe = !table.log && table.columns[index].type == ColumnType::Number;
            if ((isMeasured || couldBe) && name != roles.cost && has(roles.ignore, name))
                roles.measurements.push_back(name);
        }
    }
}

void readWeights(Dataset& data) {
    if (data.roles.weight.empty()) return;
    const Column weight = data.table->columns[data.table->require(data.roles.weight)].asNumbers();
    for (const std::size_t row : leadingRows(data, weight)) {
        const double value = data.table->isTestRow(row) ? 1 : weight.values[row]; // Only training is weighted.
        if (!fitsFloat(value) || value < 0)
            throw InputError(
                data.table->locate(row, weight.name),
                fmt::format("{} is no weight. Give a number that is 0 or more.", inQuotes(weight.text(row))));
        data.weights.push_back(value);
    }
}

} // namespace

const SharedTable& Dataset::source() const {
    return asRead(table);
}

std::size_t Dataset::ownSize() const {
    const auto firstTestRow =
        std::ranges::partition_point(rows, [&](std::size_t row) { return !table->isTestRow(row); });
    return std::ranges::lower_bound(rowStarts, std::size_t(firstTestRow - rows.begin())) - rowStarts.begin();
}

IndexSpan Dataset::rowsOf(std::size_t sample) const {
    return IndexSpan(rows).subspan(rowStarts[sample], rowStarts[sample + 1] - rowStarts[sample]);
}

Indices Dataset::rowsOf(IndexSpan samples) const {
    if (!hasBlocks()) return gather(rows, samples);
    Indices all;
    for (const std::size_t sample : samples) append(all, rowsOf(sample));
    return all;
}

std::vector<Indices> Dataset::positionsByTask(IndexSpan samples) const {
    return positionsByKey(gather(tasks.of, samples));
}

Roles resolveRoles(const Table& table, const Roles& given) {
    if (!given.target.empty() && !given.cost.empty())
        throw InputError("Choose a target (⟦target⟧) or a cost (⟦cost⟧), not both.");
    Roles roles = given;
    std::map<std::string, std::string_view> taken;
    for (const ColumnRole& role : columnRoles) {
        std::string& name = roles.*role.column;
        if (name.empty()) continue;
        name = table.columns[table.require(name)].name;
        const auto [earlier, isNew] = taken.emplace(name, role.name);
        if (!isNew && (earlier->second == "target" || earlier->second == "cost"))
            throw InputError(table.location(name),
                             fmt::format("it cannot be both the {} and the {}. Choose another column for one of them.",
                                         earlier->second, role.name));
    }
    for (Strings* names : {&roles.ignore, &roles.keep, &roles.measurements, &roles.knobs})
        for (std::string& name : *names) name = table.columns[table.require(name)].name;

    const Roles& implied = table.impliedRoles;
    if (roles.target.empty() && roles.cost.empty()) {
        if (!hasRole(roles, implied.target)) roles.target = implied.target;
        roles.cost = implied.cost;
    } else if (table.log && !hasRole(roles, implied.cost)) {
        roles.ignore.push_back(implied.cost); // A measurement is never a feature.
    }
    if (roles.task.empty() && std::ranges::count(roles.ignore, implied.task) == 0) roles.task = implied.task;
    if (roles.weight.empty() && !hasRole(roles, implied.weight)) roles.weight = implied.weight;
    for (const std::string& name : implied.ignore)
        if (!hasRole(roles, name) && (table.log || std::ranges::count(roles.keep, name) == 0))
            roles.ignore.push_back(name);
    if (roles.target.empty() && roles.cost.empty()) roles.target = defaultTarget(table, roles);
    if (table.log || !roles.knobs.empty() || !roles.measurements.empty()) separateKnobsFromMeasurements(table, roles);
    return roles;
}

Dataset makeDataset(const SharedTable& table, const Roles& roles, bool nanLabelsAreFindings) {
    Dataset data = applyRoles(table, roles, nanLabelsAreFindings);
    leaveOutStateColumns(data);
    leaveOutSuspects(data);
    return data;
}

Dataset applyRoles(const SharedTable& table, const Roles& roles, bool nanLabelsAreFindings, const SharedTable& test) {
    Dataset data{.table = workingTable(table, roles, test)};
    const Table& source = *data.table;
    if (source.rows() == 0) throw InputError(source.location(), "it has no rows of data. Choose another file.");
    data.roles = resolveRoles(source, roles);
    if (data.isTrialLog() && roles.kind.value_or(Kind::Ranking) != Kind::Ranking)
        throw InputError(source.location(), "a trial log is ranked. For another kind, choose a target (⟦target⟧).");
    for (std::size_t index = 0; index < source.columns.size(); ++index)
        if (!hasRole(data.roles, source.columns[index].name)) data.features.push_back(index);
    data.rows = rowsOfChosenTask(source, data.roles);

    Column target = source.columns[source.require(data.targetName())];
    const bool ranksByDefault = !roles.kind && (!data.roles.task.empty() || roles.direction != Direction::Unknown);
    if (data.isTrialLog() || ranksByDefault || (roles.kind && !hasClasses(*roles.kind))) target = target.asNumbers();
    if (!data.isTrialLog()) {
        checkLabels(data, target, nanLabelsAreFindings);
        dropUnlabelled(data, target);
    }
    if (!data.roles.time.empty()) orderByTime(data);
    formSamples(data);
    if (data.hasTime()) (void)leadingRows(data, source.columns[*data.timeColumn]); // A block has one time.
    data.targets = gather(target.values, leadingRows(data, target));
    data.tasks = partitionSamples(data, data.roles.task);
    data.groups = partitionSamples(data, data.roles.group);
    data.givenFolds = partitionSamples(data, data.roles.foldColumn);
    readWeights(data);

    data.kind = roles.kind ? *roles.kind : inferKind(data, target);
    if (hasClasses(data.kind)) numberClasses(data, target);
    if (data.kind == Kind::Ranking) setUpRanking(data, !roles.cost.empty());
    if (data.isTrialLog()) discardFalseCosts(data);
    return data;
}

Partition partitionRows(const Table& table, const std::string& column, IndexSpan rows) {
    const Column cells = table.columns[table.require(column)].asText();
    constexpr std::size_t unseen = SIZE_MAX;
    Indices indexOfLevel(cells.levels.size() + 1, unseen); // The last is for a test file without the column.
    Partition partition;
    for (const std::size_t row : rows) {
        const bool isEmpty = std::isnan(cells.values[row]);
        if (isEmpty && !(table.isTestRow(row) && !table.test->find(column)))
            throw InputError(table.locate(row, cells.name), "the cell is empty, but its role needs a value. Fill it.");
        std::size_t& index = isEmpty ? indexOfLevel.back() : indexOfLevel[static_cast<std::size_t>(cells.values[row])];
        if (index == unseen) {
            index = partition.names.size();
            partition.names.push_back(cells.text(row));
        }
        partition.of.push_back(index);
    }
    return partition;
}

} // namespace core
