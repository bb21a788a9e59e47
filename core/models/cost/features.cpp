#include "core/models/cost/features.h"

#include "core/data/checks.h"
#include "core/data/matrix_parts.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace core {
namespace {

constexpr std::size_t mostWorkloadSizes = 16;

Indices tasksOf(const CostFeatures& features, const Table& table, IndexSpan rows) {
    const std::size_t unseen = features.tasks.size();
    const auto column = features.taskColumn.empty() ? std::nullopt : table.find(features.taskColumn);
    Indices tasks(rows.size(), unseen == 1 && !column ? 0 : unseen);
    if (!column) return tasks;
    std::map<std::string_view, std::size_t> known;
    for (std::size_t task = 0; task < unseen; ++task) known.emplace(features.tasks[task].name, task);
    for (std::size_t at = 0; at < rows.size(); ++at)
        if (const auto task = known.find(table.columns[*column].text(rows[at])); task != known.end())
            tasks[at] = task->second;
    return tasks;
}

/// For a task that training did not see: from its log or, failing that, as in the first task that has the split.
double unseenExtent(const CostFeatures& features, const Task* logged, std::size_t split) {
    if (logged) {
        const auto knob = std::ranges::find(logged->knobs, features.derived.splits[split].name, &Knob::name);
        if (knob != logged->knobs.end() && knob->extent > 0) return knob->extent;
    }
    const auto task = std::ranges::find_if(features.tasks, [&](auto& known) { return known.extents[split] > 0; });
    return task == features.tasks.end() ? 0 : task->extents[split];
}

void fillRemainders(Matrix& knobs, const CostFeatures& features, const Table& table, IndexSpan rows, IndexSpan tasks) {
    for (std::size_t at = 0; at < rows.size(); ++at)
        for (std::size_t split = 0; split < features.derived.splits.size(); ++split)
            fillRemainder(knobs, at, features.derived.splits[split],
                          tasks[at] < features.tasks.size() ? features.tasks[tasks[at]].extents[split]
                                                            : unseenExtent(features, table.taskOf(rows[at]), split));
}

/// The workload's sizes, then the task's number.
Matrix describeTasks(const CostFeatures& features, const Table& table, IndexSpan rows, IndexSpan tasks) {
    Matrix matrix{rows.size(), features.sizeCount + 1};
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const bool known = tasks[at] < features.tasks.size();
        const Task* logged = table.taskOf(rows[at]);
        const NumberSpan sizes = logged ? logged->sizes : known ? features.tasks[tasks[at]].sizes : NumberSpan{};
        for (std::size_t size = 0; size < features.sizeCount; ++size)
            matrix.values.push_back(float(size < sizes.size() && fitsFloat(sizes[size]) ? sizes[size] : undefined));
        matrix.values.push_back(float(known ? double(tasks[at]) : undefined));
    }
    return matrix;
}

void requireConsistent(const CostFeatures& features) {
    const DerivedKnobs& derived = features.derived;
    const auto areColumns = [&](const Indices& columns, std::size_t most) {
        return columns.size() <= most &&
               std::ranges::all_of(columns, [&](std::size_t column) { return column < features.encoder.width(); });
    };
    const auto isSplit = [&](const SplitColumns& split) {
        return !split.columns.empty() && areColumns(split.columns, DerivedKnobs::mostLevels);
    };
    const auto hasExtents = [&](const auto& task) { return task.extents.size() == derived.splits.size(); };
    if (derived.splits.size() > DerivedKnobs::mostSplits || !std::ranges::all_of(derived.splits, isSplit) ||
        !areColumns(derived.sizes, DerivedKnobs::mostSizes) || !std::ranges::all_of(features.tasks, hasExtents) ||
        features.tasks.empty() || features.sizeCount > mostWorkloadSizes || features.encoder.byPosition)
        throw std::invalid_argument("its derived features do not match its columns");
}

} // namespace

CostFeatures CostFeatures::fit(const Dataset& data, IndexSpan samples, const Control& control) {
    const Table& table = *data.table;
    const Indices rows = data.rowsOf(samples);
    CostFeatures features{.encoder = Encoder::fit(data, rows), .taskColumn = data.roles.task};
    const Strings names = features.encoder.names();
    Matrix knobs = features.encoder.encode(table, rows);
    features.derived.splits = findSplits(knobs, names, table.log);

    Indices taskOfRow;
    for (const std::size_t sample : samples)
        taskOfRow.insert(taskOfRow.end(), data.rowsOf(sample).size(), data.tasks.of[sample]);
    for (const Indices& members : positionsByKey(taskOfRow)) {
        KnownTask task{data.tasks.names[taskOfRow[members.front()]]};
        if (const Task* logged = table.taskOf(rows[members.front()])) task.sizes = logged->sizes;
        task.sizes.resize(std::min(task.sizes.size(), mostWorkloadSizes));
        if (!std::ranges::all_of(task.sizes, fitsFloat)) task.sizes.clear();
        for (const SplitColumns& split : features.derived.splits)
            task.extents.push_back(extentOf(knobs, split, members));
        features.sizeCount = std::max(features.sizeCount, task.sizes.size());
        features.tasks.push_back(std::move(task));
    }
    fillRemainders(knobs, features, table, rows, tasksOf(features, table, rows));
    features.derived = DerivedKnobs::fit(knobs, names, features.derived.splits, control);
    return features;
}

std::size_t CostFeatures::width() const {
    return encoder.width() + derived.names.size() + sizeCount + 1;
}

Strings CostFeatures::names() const {
    Strings all = encoder.names();
    append(all, derived.names);
    for (std::size_t size = 0; size < sizeCount; ++size) all.push_back(fmt::format("workload size {}", size));
    all.emplace_back("task number");
    return all;
}

Strings CostFeatures::check(const Table& table) const {
    Strings warnings = encoder.check(table);
    const std::size_t unseen = std::ranges::count(tasksOf(*this, table, allIndices(table.rows())), tasks.size());
    if (unseen == 0) return warnings;
    const std::string cause = table.find(taskColumn)
                                  ? fmt::format("the model was not trained on the task of {}", counted(unseen, "row"))
                                  : fmt::format("it lacks the model's task column {}", inQuotes(taskColumn));
    warnings.push_back(table.location().describe(cause + ", so expect a rougher ranking."));
    return warnings;
}

CostFeatures::Encoded CostFeatures::encode(const Table& table, IndexSpan rows, const Control& control) const {
    Indices rowTasks = tasksOf(*this, table, rows);
    Matrix knobs = encoder.encode(table, rows);
    fillRemainders(knobs, *this, table, rows, rowTasks);
    const Matrix more =
        joinColumns(derived.encode(knobs, encoder.names(), control), describeTasks(*this, table, rows, rowTasks));
    return {joinColumns(knobs, more), std::move(rowTasks)};
}

JsonValue CostFeatures::toJson() const {
    JsonValue json{{"knobs", encoder.toJson()}, {"splits", JsonValue::array()}, {"size_knobs", derived.sizes},
                   {"derived", derived.names},  {"task_column", taskColumn},    {"workload_sizes", sizeCount}};
    for (const SplitColumns& split : derived.splits)
        json["splits"].push_back({{"name", split.name}, {"columns", split.columns}});
    for (const KnownTask& task : tasks)
        json["tasks"].push_back({{"name", task.name}, {"sizes", task.sizes}, {"extents", task.extents}});
    return json;
}

CostFeatures CostFeatures::fromJson(const JsonValue& json) {
    // Not in one initialiser: GCC 12 destroys a nested, partly listed aggregate twice if a later member throws.
    CostFeatures features{Encoder::fromJson(json.at("knobs"))};
    json.at("size_knobs").get_to(features.derived.sizes);
    json.at("derived").get_to(features.derived.names);
    json.at("task_column").get_to(features.taskColumn);
    json.at("workload_sizes").get_to(features.sizeCount);
    for (const JsonValue& split : json.at("splits"))
        features.derived.splits.push_back({split.at("name").get<std::string>(), split.at("columns").get<Indices>()});
    for (const JsonValue& task : json.at("tasks"))
        features.tasks.push_back(
            {task.at("name").get<std::string>(), task.at("sizes").get<Numbers>(), task.at("extents").get<Numbers>()});
    requireConsistent(features);
    return features;
}

} // namespace core
