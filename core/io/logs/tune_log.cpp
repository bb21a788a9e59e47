#include "core/io/logs/tune_log.h"

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace core {
namespace {

constexpr int tuneLogVersion = 1;

bool isTuneLog(std::string_view head) {
    return !firstMember(head, "foldsight_trial").empty();
}

LoggedTrial loggedTrialOf(Json record) {
    if (numberOf(member(record, "foldsight_trial")) > tuneLogVersion)
        throw RecordError("a later release of Foldsight wrote this trial");
    const auto text = [&](std::string_view key) {
        const std::optional<Json> value = optionalMember(record, key);
        return value ? std::string(textOf(*value)) : "";
    };
    LoggedTrial trial;
    trial.task = text("task");
    trial.commands = text("commands");
    trial.config = simdjson::minify(membersOf(member(record, "config")));
    trial.failure = text("failure");
    trial.output = text("output");
    trial.isWallTime = optionalMember(record, "wall_time").has_value();
    trial.isRepeat = optionalMember(record, "repeat").has_value();
    for (const auto [name, way] : membersOf(member(record, "objectives")))
        trial.goals.push_back(
            {std::string(name), textOf(way) == "maximize" ? Direction::Maximize : Direction::Minimize});
    if (trial.goals.empty()) throw RecordError("it has no objective");
    if (!trial.failure.empty()) return trial;
    for (const auto [name, values] : membersOf(member(record, "measurements")))
        if (Numbers runs = numbersOf(values); !runs.empty() && std::isfinite(std::reduce(runs.begin(), runs.end())))
            trial.measurements[std::string(name)] = std::move(runs);
    return trial;
}

std::vector<LoggedTrial> readLoggedTrials(Input& input, LogBuilder& log) {
    std::vector<LoggedTrial> trials;
    JsonParser parser;
    forEachJsonLine(input, log, [&](std::string_view line, const Location& where) {
        trials.push_back(loggedTrialOf(parser.parse(line, where)));
        trials.back().line = where.line;
    });
    return trials;
}

/// Gives each trial the runs of its repeats in place of its own, which may have been luck, and drops the repeats. A
/// configuration that failed on a repeat has failed.
void absorbRepeats(std::vector<LoggedTrial>& trials) {
    std::map<std::string, LoggedTrial*> firsts;
    std::map<LoggedTrial*, std::size_t> repeats;
    for (LoggedTrial& trial : trials) {
        LoggedTrial& first = *firsts.try_emplace(trial.config, &trial).first->second;
        if (!trial.isRepeat || &first == &trial) continue;
        if (!trial.failure.empty()) first.failure = trial.failure;
        if (repeats[&first]++ == 0 && first.measurements != trial.measurements) first.measurements.clear();
        for (const auto& [name, runs] : trial.measurements) append(first.measurements[name], runs);
    }
    std::erase_if(trials, [](const LoggedTrial& trial) { return trial.isRepeat; });
}

Table readTuneTable(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "Foldsight");
    std::vector<LoggedTrial> trials = readLoggedTrials(input, log);
    failSilentTrials(trials);
    absorbRepeats(trials);
    if (trials.empty()) return log.finish("foldsight", "cost");
    // The space may have changed, and the last trial knows its present form.
    const std::vector<Goal>& goals = trials.back().goals;
    const std::string cost = options.objective.empty() ? goals.front().name : options.objective;
    if (options.objective.empty() && goals.size() > 1)
        log.warn(0, fmt::format("of its {} objectives the first, {}, is the cost. Choose another (⟦cost⟧).",
                                goals.size(), inQuotes(cost)));
    std::set<std::string> measured;
    for (const LoggedTrial& trial : trials)
        for (const auto& entry : trial.measurements) measured.insert(entry.first);
    if (!options.objective.empty() && !measured.empty() && !measured.contains(cost))
        log.readRecord(1, [&] { log.refuseObjective(cost, {measured.begin(), measured.end()}); });
    const auto wayOf = [&](const std::string& name) {
        const auto goal = std::ranges::find(goals, name, &Goal::name);
        return goal == goals.end() ? directionOf(name) : goal->direction;
    };
    const auto isTimed = [](const LoggedTrial& trial) { return trial.isWallTime && trial.failure.empty(); };
    const Task task{
        .name = trials.back().task, .direction = wayOf(cost), .inSeconds = std::ranges::any_of(trials, isTimed)};
    JsonParser parser;
    for (const LoggedTrial& trial : trials)
        log.readRecord(trial.line, [&] {
            log.startTrial(task);
            addKnobs(log, parser.parse(trial.config, log.at(trial.line)));
            for (const auto& [name, each] : trial.measurements)
                log.measure({name, wayOf(name)}, std::reduce(each.begin(), each.end()) / double(each.size()));
            const auto runs = trial.measurements.find(cost);
            if (!trial.failure.empty() || runs == trial.measurements.end())
                log.fail(trial.failure.empty() ? "measured no " + cost : trial.failure);
            else
                log.succeed(runs->second);
        });
    return log.finish("foldsight", cost);
}

} // namespace

std::string LoggedTrial::serialise() const {
    using Ordered = nlohmann::ordered_json;
    Ordered record{{"foldsight_trial", tuneLogVersion}, {"config", Ordered::parse(config)}};
    if (failure.empty()) record["measurements"] = measurements;
    if (!failure.empty()) record.update({{"failure", failure}, {"output", output}});
    if (isWallTime) record["wall_time"] = true;
    if (isRepeat) record["repeat"] = true;
    for (const Goal& goal : goals)
        record["objectives"][goal.name] = goal.direction == Direction::Maximize ? "maximize" : "minimize";
    record.update({{"task", task}, {"commands", commands}});
    // In ASCII, so that a line which is cut short is still valid text.
    return record.dump(-1, ' ', true, Ordered::error_handler_t::replace) + '\n';
}

LoggedTrial LoggedTrial::parse(std::string_view line) {
    return loggedTrialOf(JsonParser().parse(line, {}));
}

std::vector<LoggedTrial> readTuneLog(Input& input) {
    LogBuilder log(input, "Foldsight");
    return readLoggedTrials(input, log);
}

void failSilentTrials(std::vector<LoggedTrial>& trials) {
    if (std::ranges::all_of(trials,
                            [](const LoggedTrial& trial) { return trial.isWallTime || !trial.failure.empty(); }))
        return;
    for (LoggedTrial& trial : trials)
        if (trial.isWallTime) trial.failure = "printed no result, unlike the other trials";
}

extern const Format tuneLogFormat{"foldsight", isTuneLog, readTuneTable};

} // namespace core
