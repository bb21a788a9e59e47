// SMAC's runhistory.json, of versions 1 and 2. Each instance and budget is a task, as their costs cannot be compared.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isSmac(std::string_view head) {
    const std::string_view runs = firstMember(head, "data");
    return runs.starts_with('[') &&
           (firstMember(head, "configs").starts_with('{') ||
            !firstMember(firstMember(head, "stats"), "submitted").empty() || runs.find("\"StatusType.") != runs.npos);
}

struct SmacRun {
    Json config, instance, budget, cost, time, status;
};

SmacRun smacRunOf(Json run) {
    if (run.is_object())
        return {member(run, "config_id"), member(run, "instance"), member(run, "budget"),
                member(run, "cost"),      member(run, "time"),     member(run, "status")};
    if (const Json key = item(run, 0); key.is_array()) {
        const Json value = item(run, 1);
        return {item(key, 0), item(key, 1), item(key, 3), item(value, 0), item(value, 1), item(value, 2)};
    }
    const bool hasCpuTime = itemsOf(run).size() > 10;
    return {item(run, 0), item(run, 1), item(run, 3), item(run, 4), item(run, 5), item(run, hasCpuTime ? 7 : 6)};
}

std::string smacStatusOf(Json status) {
    if (status.is_object()) {
        const std::string_view word = textOf(member(status, "__enum__"));
        return std::string(word.substr(word.find('.') + 1));
    }
    constexpr std::array<std::string_view, 5> words{"RUNNING", "SUCCESS", "CRASHED", "TIMEOUT", "MEMOUT"};
    const double code = numberOf(status);
    return code >= 0 && code < words.size() ? std::string(words[std::size_t(code)]) : fmt::format("status {}", code);
}

Table readSmac(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "SMAC");
    JsonDocument document(input, log);
    std::map<std::string, std::string> configs;
    document.read("configs", [&](Json all) {
        for (const auto [id, config] : membersOf(all)) configs.emplace(id, simdjson::minify(config));
    });
    JsonParser parser;
    Strings objectives;
    document.readTrials("data", [&](Json entry) {
        const SmacRun run = smacRunOf(entry);
        std::string name = bareName(input);
        if (!run.instance.is_null()) name += fmt::format(" on {}", textOf(run.instance));
        if (numberOf(run.budget) > 0) name += " with budget " + formatNumber(numberOf(run.budget));
        log.startTrial(name, [&] { return Task{.name = name, .inSeconds = false}; });
        const auto config = configs.find(formatNumber(numberOf(run.config)));
        if (config == configs.end()) throw RecordError("its configuration is not among the \"configs\"");
        addKnobs(log, parser.parse(config->second, log.at(log.line())));
        const Numbers costs = numbersOf(run.cost);
        while (costs.size() > 1 && objectives.size() < costs.size())
            objectives.push_back(fmt::format("cost_{}", objectives.size()));
        for (std::size_t index = 1; index < costs.size(); ++index)
            log.measure({objectives[index], Direction::Minimize}, costs[index]);
        log.measureTime("time", numberOf(run.time));
        if (const std::string status = smacStatusOf(run.status); status != "SUCCESS" && status != "DONOTADVANCE")
            log.fail(status);
        else
            log.succeed(costs.empty() ? undefined : costs.front());
    });
    if (objectives.empty()) return log.finish("smac", "cost");
    if (options.objective.empty()) (void)log.chooseCost(objectives, "");
    return log.finish("smac", objectives.front());
}

} // namespace

extern const Format smacFormat{"smac", isSmac, readSmac};

} // namespace core
