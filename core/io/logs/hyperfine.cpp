// hyperfine's JSON and CSV exports.

#include "core/io/logs/csv_log.h"
#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::array<std::string_view, 6> hyperfineSigns{"stddev", "command", "mean", "median", "user", "system"};
constexpr std::array<std::string_view, 6> hyperfineTimes{"stddev", "median", "user", "system", "min", "max"};

bool isHyperfine(std::string_view head) {
    const std::string_view results = firstMember(head, "results");
    const auto has = [&](std::string_view key) { return !firstMember(results.substr(1), key).empty(); };
    return results.starts_with('[') ? has("command") && has("mean") : hasHeaderWith(head, hyperfineSigns);
}

/// Tells commands apart where their parameters do not. Those that share parameters are numbered, as each is a template.
class CommandKnob {
public:
    void count(const std::string& parameters) { m_most = std::max(m_most, ++m_totals[parameters]); }

    void addTo(LogBuilder& log, const std::string& parameters, std::string_view command) {
        if (parameters.empty())
            log.knob("command", std::string(command));
        else if (m_most > 1)
            log.knob("command_number", double(++m_seen[parameters]));
    }

private:
    std::map<std::string, std::size_t> m_totals;
    std::map<std::string, std::size_t> m_seen;
    std::size_t m_most = 0;
};

void addHyperfineOutcome(LogBuilder& log, Json result) {
    for (const std::string_view name : hyperfineTimes)
        if (const std::optional<Json> time = optionalMember(result, name)) log.measureTime(name, numberOf(*time));
    if (const std::optional<Json> codes = optionalMember(result, "exit_codes"))
        for (const Json code : itemsOf(*codes))
            if (numberOf(code) != 0) {
                log.fail(code.is_null() ? "killed by a signal" : fmt::format("exit status {}", numberOf(code)));
                return;
            }
    const std::optional<Json> times = optionalMember(result, "times");
    log.succeed(numberOf(member(result, "mean")), times ? numbersOf(*times) : Numbers{});
}

Table readHyperfineJson(Input& input) {
    LogBuilder log(input, "hyperfine");
    std::vector<std::pair<std::size_t, std::string>> results;
    CommandKnob commands;
    const auto keyOf = [](Json result) {
        const std::optional<Json> parameters = optionalMember(result, "parameters");
        return parameters && membersOf(*parameters).size() > 0 ? simdjson::minify(*parameters) : "";
    };
    JsonDocument(input, log).readTrials("results", [&](Json result) {
        commands.count(keyOf(result));
        results.emplace_back(log.line(), simdjson::minify(result));
    });
    JsonParser parser;
    for (const auto& entry : results)
        log.readRecord(entry.first, [&] {
            const Json result = parser.parse(entry.second, log.at(entry.first));
            log.startTrial(Task{bareName(input)});
            if (const std::optional<Json> parameters = optionalMember(result, "parameters"))
                for (const auto [name, value] : membersOf(*parameters))
                    log.writtenKnob(std::string(name), textOf(value));
            commands.addTo(log, keyOf(result), textOf(member(result, "command")));
            addHyperfineOutcome(log, result);
        });
    return log.finish("hyperfine", "mean");
}

Table readHyperfine(Input& input, const ReadOptions& options) {
    if (afterComments(input.head()).starts_with('{')) return readHyperfineJson(input);
    CsvLog file(input, options, "hyperfine", hyperfineSigns);
    const Strings knobs = file.namesStartingWith("parameter_");
    const auto keyOf = [&] {
        std::string key;
        for (const std::string& knob : knobs) key += fmt::format("{}\n", file.text(knob));
        return key;
    };
    CommandKnob commands;
    file.forEachRow([&] { commands.count(keyOf()); });
    file.forEachRow([&] {
        file.log.startTrial(Task{bareName(input)});
        for (const std::string& knob : knobs) file.addKnob(knob);
        commands.addTo(file.log, keyOf(), file.text("command"));
        for (const std::string_view name : hyperfineTimes) file.log.measureTime(name, file.number(name));
        file.log.succeed(file.cost("mean"));
    });
    file.log.warn(0, "hyperfine's CSV does not tell a failed command from a fast one. If it ran with -i, export JSON.");
    return file.log.finish("hyperfine", "mean");
}

} // namespace

extern const Format hyperfineFormat{
    .name = "hyperfine", .recognises = isHyperfine, .read = readHyperfine, .isTable = true};

} // namespace core
