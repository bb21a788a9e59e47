#include "core/tuning/analysis/task_weights.h"

#include "core/io/formats.h"
#include "core/io/input.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

std::optional<Table> weightsInJson(const std::string& path, const Control& control) {
    if (!std::filesystem::is_regular_file(path)) return std::nullopt; // A pipe can be read only once.
    ByteSource bytes(path, control);
    Input input(bytes, control);
    const auto json = nlohmann::ordered_json::parse(input.head(), nullptr, false);
    if (!json.is_structured() || json.empty() || !json.front().is_primitive()) return std::nullopt;
    Table table{.format = "json", .sources = {{.path = path, .countsRows = true}}};
    table.columns = {{"task", ColumnType::Text}, {"weight", ColumnType::Text}};
    std::array<LevelIndex, 2> levels;
    for (const auto& item : json.items()) {
        table.lines.push_back(std::uint32_t(table.rows() + 1));
        table.columns[0].values.push_back(levels[0].valueOf(item.key(), table.columns[0].levels));
        table.columns[1].values.push_back(levels[1].valueOf(item.value().dump(), table.columns[1].levels));
    }
    if (json.is_array()) table.columns.erase(table.columns.begin());
    return table;
}

std::size_t taskCalled(const TunedLog& log, const std::string& word, const Location& where) {
    Strings names;
    for (const TunedTask& task : log.tasks) names.push_back(task.name());
    if (const auto named = std::ranges::find(names, word); named != names.end()) return named - names.begin();
    const auto isOfFile = [&](const std::string& name) { return name.starts_with(word + ": "); };
    if (std::ranges::count_if(names, isOfFile) == 1) return std::ranges::find_if(names, isOfFile) - names.begin();
    for (std::size_t index = 0; index < names.size(); ++index)
        if (word == std::to_string(index)) return index;
    throw InputError(where, fmt::format("the log has no task {}.{} Give a task's name, or its index from 0 to {}.",
                                        inQuotes(word), didYouMean(word, names), names.size() - 1));
}

} // namespace

RelatedFile readTaskWeights(const std::string& path, const Control& control) {
    std::optional<Table> table = weightsInJson(path, control);
    if (!table) table = readTable({path}, {}, control);
    return {.table = std::make_shared<const Table>(std::move(*table))};
}

Numbers taskWeights(const TunedLog& log, const RelatedFile& file, Strings& warnings) {
    const Table& table = *file.table;
    const bool isInOrder = table.columns.size() == 1 && table.rows() == log.tasks.size();
    if (!isInOrder && table.columns.size() != 2 && !table.find("weight"))
        throw InputError(table.location(), "it should have the columns \"task\" and \"weight\".");
    const std::size_t weightColumn = table.find("weight").value_or(table.columns.size() - 1);
    const Column& tasks =
        table.columns[table.find("task").value_or(weightColumn == 0 && table.columns.size() > 1 ? 1 : 0)];
    if (!isInOrder && &tasks == &table.columns[weightColumn])
        throw InputError(table.location(),
                         fmt::format("it has {} for {}. Add the column \"task\".", counted(table.rows(), "weight"),
                                     counted(log.tasks.size(), "task")));
    const Column given = table.columns[weightColumn].asNumbers();
    Numbers weights(log.tasks.size(), undefined);
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const Location where = table.locate(row, tasks.name);
        const std::size_t task = isInOrder ? row : taskCalled(log, tasks.text(row), where);
        if (!std::isnan(weights[task]))
            throw InputError(where,
                             fmt::format("{} has a weight already. Keep one.", inQuotes(log.tasks[task].name())));
        weights[task] = given.values[row];
        if (!std::isfinite(weights[task]) || weights[task] < 0)
            throw InputError(table.locate(row, given.name),
                             fmt::format("{} is no weight. Give a number of at least 0.", inQuotes(given.text(row))));
    }
    Strings unlisted;
    for (std::size_t task = 0; task < weights.size(); ++task) {
        if (!std::isnan(weights[task])) continue;
        weights[task] = 1;
        unlisted.push_back(inQuotes(log.tasks[task].name()));
    }
    if (!unlisted.empty())
        warnings.push_back(table.location().describe(fmt::format("it lacks {}; each weighs 1.", listed(unlisted, 3))));
    return weights;
}

} // namespace core::tuning
