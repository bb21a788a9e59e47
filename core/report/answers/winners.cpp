#include "core/base/atomic_file.h"
#include "core/base/cost_unit.h"
#include "core/io/saving.h"
#include "core/report/answers/answers.h"
#include "core/tuning/analysis/winning_records.h"
#include "core/tuning/knob_values.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace core {
namespace {

/// The knobs of all tasks, each with its value if that is the same throughout the log.
std::vector<std::pair<std::string, std::optional<std::string>>> knobsOfLog(const tuning::TunedLog& log) {
    std::vector<std::pair<std::string, std::optional<std::string>>> knobs;
    for (const tuning::TunedTask& task : log.tasks)
        for (const tuning::KnobLayout& knob : task.trials.knobs) {
            if (knob.isFingerprint || !task.hasWinner()) continue;
            const auto value =
                isConstant(task.trials, knob) ? std::optional(spellKnob(task.trials, knob, 0)) : std::nullopt;
            if (const auto known = std::ranges::find(knobs, knob.name, &decltype(knobs)::value_type::first);
                known == knobs.end())
                knobs.emplace_back(knob.name, value);
            else if (known->second != value)
                known->second.reset();
        }
    return knobs;
}

Sheet rankedSheet(const tuning::TunedLog& log, std::size_t count, bool withConstants) {
    const CostUnit unit = CostUnit::suiting(log.leastBest(), log.inSeconds());
    Strings knobs;
    for (const auto& [name, constant] : knobsOfLog(log))
        if (withConstants || !constant) knobs.push_back(name);
    std::vector<std::vector<Cell>> rows;
    for (const tuning::TunedTask& task : log.tasks)
        for (std::size_t rank = 0; rank < std::min(count, task.ranking.size()); ++rank) {
            const tuning::Trials& trials = task.trials;
            const std::size_t trial = task.ranking[rank];
            rows.push_back({task.name(), double(rank + 1), unit.of(trials.costs[trial]), double(trials.lines[trial])});
            for (const std::string& name : knobs) {
                const auto knob = std::ranges::find(trials.knobs, name, &tuning::KnobLayout::name);
                rows.back().emplace_back(knob == trials.knobs.end() ? "" : spellKnob(trials, *knob, trial));
            }
        }
    // A knob keeps its name, and our column gives way.
    Strings header = knobs;
    append(header, Strings{"task", "rank", unit.title(log.data->targetName()), "line"});
    makeNamesUnique(header);
    std::ranges::rotate(header, header.begin() + std::ssize(knobs));
    return Sheet::fromRows(std::move(header), std::move(rows));
}

nlohmann::ordered_json winnersJson(const tuning::TunedLog& log, std::size_t count) {
    auto winners = nlohmann::ordered_json::array();
    for (const tuning::TunedTask& task : log.tasks)
        for (std::size_t rank = 0; rank < std::min(count, task.ranking.size()); ++rank)
            winners.push_back({{"task", task.name()},
                               {"rank", rank + 1},
                               {task.trials.inSeconds ? "seconds" : "cost", task.trials.costs[task.ranking[rank]]},
                               {"config", knobsJson(task.trials, task.ranking[rank])}});
    return winners;
}

} // namespace

Sheet winnersSheet(const tuning::TunedLog& log, std::size_t count) {
    return rankedSheet(log, count, false);
}

Strings constantKnobs(const tuning::TunedLog& log) {
    Strings constants;
    for (const auto& [name, constant] : knobsOfLog(log))
        if (constant) constants.push_back(fmt::format("{} = {}", name, *constant));
    return constants;
}

Strings saveWinners(const tuning::TunedLog& log, std::size_t count, const std::filesystem::path& path,
                    Strings& warnings, const Control& control) {
    if (count == 0) throw InputError("Keep at least one record of each task (⟦top⟧).");
    if (std::ranges::none_of(log.tasks, &tuning::TunedTask::hasWinner))
        throw InputError(log.table().location(), "no trial has succeeded, so there are no winners to save.");
    const std::string extension = caseKey(path.extension().string());
    if (extension == ".csv" || extension == ".xlsx") {
        saveSheet(path, rankedSheet(log, count, true), control);
    } else if (!nameForRecords(log).empty()) {
        return copyWinningRecords(log, count, path, warnings, control);
    } else {
        writeFile(path, winnersJson(log, count).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
        if (log.table().log)
            warnings.push_back(
                Location{path}.describe("it is a plain JSON list, since the records of this log cannot be copied."));
    }
    return {path};
}

} // namespace core
