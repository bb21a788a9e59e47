#include "core/data/merge.h"
#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "core/study/study.h"
#include "core/validation/cross_validation.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isSameTask(const Task& one, const Task& other) {
    const auto isSameKnob = [](const Knob& a, const Knob& b) {
        return a.name == b.name && a.kind == b.kind && a.levels == b.levels;
    };
    return one.name == other.name && one.sizes == other.sizes && one.direction == other.direction &&
           one.inSeconds == other.inSeconds && std::ranges::is_permutation(one.knobs, other.knobs, isSameKnob);
}

/// An extent that the log leaves out is the least that all its splits divide, and now there are more splits.
void widenExtents(Task& task, const Task& more) {
    for (Knob& knob : task.knobs) {
        const double other = std::ranges::find(more.knobs, knob.name, &Knob::name)->extent;
        if (std::min(knob.extent, other) >= 1 && std::max(knob.extent, other) <= INT32_MAX)
            knob.extent = double(std::lcm(std::int64_t(knob.extent), std::int64_t(other)));
    }
}

/// Undoes what mergeTables did to keep the tasks of two logs apart.
void joinTasks(Table& merged, const Table& earlier, const Table& more, Strings& warnings) {
    std::vector<Task>& tasks = merged.log->tasks = earlier.log->tasks;
    Numbers placeOf;
    Strings joinedNames;
    for (const Task& task : more.log->tasks) {
        const auto same = std::ranges::find_if(tasks, [&](const Task& own) { return isSameTask(own, task); });
        placeOf.push_back(double(same - tasks.begin()));
        if (same == tasks.end()) {
            tasks.push_back(task);
        } else {
            widenExtents(*same, task);
            joinedNames.push_back(inQuotes(task.name));
        }
    }
    Column& column = merged.columns[TrialLog::taskColumn];
    column.values = earlier.columns[TrialLog::taskColumn].values;
    for (const double task : more.columns[TrialLog::taskColumn].values)
        column.values.push_back(placeOf[std::size_t(task)]);
    column.levels.clear();
    for (const Task& task : tasks) column.levels.push_back(task.name);
    makeNamesUnique(column.levels);
    for (std::size_t index = 0; index < tasks.size(); ++index) tasks[index].name = column.levels[index];
    if (!joinedNames.empty())
        warnings.push_back(more.location().describe(
            fmt::format("its trials join those of {}, as if measured on the same device.", listed(joinedNames, 3))));
}

/// A few rows of a column of categories may all happen to look like numbers.
void keepCategories(const Table& earlier, Table& more) {
    for (Column& column : more.columns)
        if (const auto own = earlier.find(column.name); own && earlier.columns[*own].type == ColumnType::Text)
            column = column.asText();
}

void warnOfRepeat(const Table& earlier, const Table& more, Strings& warnings) {
    const std::string& path = more.sources.front().path;
    std::error_code absent;
    if (std::ranges::any_of(earlier.sources, [&](const Table::Source& source) {
            return std::filesystem::equivalent(source.path, path, absent);
        }))
        warnings.push_back(more.location().describe(
            "the study has rows from this file already. Any that are now there twice flatter the model."));
}

Table appended(const Table& earlier, Table more, Strings& warnings) {
    warnOfRepeat(earlier, more, warnings);
    keepCategories(earlier, more);
    std::vector<Table> parts;
    parts.push_back(earlier);
    parts.push_back(more);
    Table merged = mergeTables(std::move(parts));
    if (merged.log) joinTasks(merged, earlier, more, warnings);
    return merged;
}

} // namespace

Strings addData(Study& study, const Strings& paths, const ReadOptions& reading, const Control& control) {
    const Strings files = filesToRead(paths);
    const ReadOptions options = readOptionsFor(reading, study.experiment.roles);
    // Logs come one at a time, since reading them together would keep their tasks apart.
    const std::size_t steps = study.table->log ? files.size() : 1;
    Strings warnings;
    SharedTable table = study.table;
    for (std::size_t step = 0; step < steps; ++step) {
        const Control own = control.part(double(step) / double(steps), double(step + 1) / double(steps));
        Table more = readTable(study.table->log ? Strings{files[step]} : files, options, own, Schema::of(*table));
        table = std::make_shared<const Table>(appended(*table, std::move(more), warnings));
    }
    if (!study.provenance.firstFiles) study.provenance.firstFiles = study.table->sources.size();
    study.table = std::move(table);
    return warnings;
}

void retrain(Study& study, const SharedTable& repeated, bool debug, const Control& control) {
    std::vector<std::pair<Experiment, Strings>> work;
    for (const StudyRun& entry : study.runs)
        if (entry.run->data->table == repeated) work.emplace_back(entry.run->experiment, entry.varied);
    if (work.empty()) work.emplace_back(study.experiment, Strings{});
    const double share = 1 / double(work.size());
    double done = 0;
    for (auto& [experiment, varied] : work) {
        experiment.debug |= debug;
        study.add(runExperiment(study.table, experiment, control.part(done, done + share)), varied);
        done += share;
    }
}

} // namespace core
