// Helion's autotuning log: a row when a configuration starts, and another when it ends.

#include "core/base/limits.h"
#include "core/io/logs/csv_log.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::array<std::string_view, 4> helionSigns{"perf_ms", "generation", "status", "config"};

bool isHelion(std::string_view head) {
    return hasHeaderWith(head, helionSigns);
}

/// Cuts what stands between a pair of Python's brackets at its own commas.
std::vector<std::string_view> pythonItems(std::string_view bracketed) {
    std::vector<std::string_view> items;
    std::size_t depth = 0;
    std::size_t start = 1;
    char quote = 0;
    for (std::size_t at = 0; at < bracketed.size(); ++at) {
        const char letter = bracketed[at];
        if (quote != 0 || letter == '\'' || letter == '"') {
            quote = quote == 0 ? letter : quote == letter ? '\0' : quote;
            continue;
        }
        if ((letter == '(' || letter == '[' || letter == '{') && ++depth > limits::jsonDepth) break;
        const bool closes = (letter == ')' || letter == ']' || letter == '}') && --depth == 0;
        if (!closes && (letter != ',' || depth > 1)) continue;
        if (const std::string_view part = trimmed(bracketed.substr(start, at - start)); !part.empty())
            items.push_back(part);
        if (closes) return items;
        start = at + 1;
    }
    throw RecordError(fmt::format("the brackets of {} do not match", inQuotes(bracketed)));
}

/// Each item of a list is a knob of its own: block_sizes.0, loop_orders.0.1.
void addPythonKnob(LogBuilder& log, const std::string& name, std::string_view value) {
    if (value.starts_with('[') || value.starts_with('(')) {
        std::size_t index = 0;
        for (const std::string_view inner : pythonItems(value))
            addPythonKnob(log, fmt::format("{}.{}", name, index++), inner);
    } else if (value.size() > 2 && (value.front() == '\'' || value.front() == '"')) {
        log.knob(name, std::string(value.substr(1, value.size() - 2)));
    } else {
        log.writtenKnob(name, value);
    }
}

void addHelionKnobs(LogBuilder& log, std::string_view config) {
    const std::size_t open = config.find('(');
    if (open == config.npos) throw RecordError(fmt::format("{} is no Config(...)", inQuotes(config)));
    for (const std::string_view argument : pythonItems(config.substr(open))) {
        const std::size_t sign = argument.find('=');
        if (sign == argument.npos) throw RecordError(fmt::format("{} has no name", inQuotes(argument)));
        addPythonKnob(log, std::string(trimmed(argument.substr(0, sign))), trimmed(argument.substr(sign + 1)));
    }
}

Table readHelion(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "Helion", helionSigns);
    const auto keyOf = [&] { return fmt::format("{}\n{}", file.text("run_id"), file.text("config")); };
    std::map<std::string, std::size_t> lastLines;
    file.forEachRow([&] { lastLines[keyOf()] = file.line(); });
    file.forEachRow([&] {
        const std::string_view status = file.text("status");
        if (status == "started" && file.line() < lastLines[keyOf()]) return;
        const std::string run(file.text("run_id"));
        file.log.startTrial(run, [&] { return Task{bareName(input) + (run.empty() ? "" : " run " + run)}; });
        addHelionKnobs(file.log, file.text("config"));
        for (const char* name : {"compile_time_s", "timestamp_s"}) file.log.measureTime(name, file.number(name));
        if (status == "ok")
            file.log.succeed(file.cost("perf_ms") * 1e-3);
        else
            file.log.fail(status);
    });
    return file.log.finish("helion", "perf_ms");
}

} // namespace

extern const Format helionFormat{.name = "helion", .recognises = isHelion, .read = readHelion, .isTable = true};

} // namespace core
