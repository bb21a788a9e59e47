// Google Benchmark's JSON and CSV. A family of benchmarks is a task, and the arguments in a name are its knobs.

#include "core/io/logs/csv_log.h"
#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace core {
namespace {

constexpr std::array<std::string_view, 5> benchmarkSigns{"error_occurred", "name", "real_time", "cpu_time",
                                                         "time_unit"};

bool isBenchmarkJson(std::string_view head) {
    return firstMember(head, "context").starts_with('{') && firstMember(head, "benchmarks").starts_with('[');
}

bool isGoogleBenchmark(std::string_view head) {
    return isBenchmarkJson(head) || hasHeaderWith(head, benchmarkSigns);
}

/// One repetition, or a statistic of several.
struct BenchmarkRow {
    std::string name;
    std::string aggregate; ///< Such as "mean".
    std::string failure;
    std::string unit;
    std::vector<std::pair<std::string, double>> numbers;
    std::size_t line = 0;
};

BenchmarkRow benchmarkRowOf(Json entry, std::size_t line) {
    const auto text = [&](std::string_view key) {
        const std::optional<Json> value = optionalMember(entry, key);
        return value ? std::string(textOf(*value)) : "";
    };
    BenchmarkRow row{text("run_name"), text("aggregate_name"), "", text("time_unit"), {}, line};
    if (row.name.empty()) row.name = textOf(member(entry, "name"));
    for (const auto [key, value] : membersOf(entry)) {
        if (value.is_number() && !key.ends_with("_index") && key != "repetitions" && key != "threads")
            row.numbers.emplace_back(key, numberOf(value));
        if (key == "error_occurred" && cellOf(value) == Cell(1.0)) row.failure = "error: " + text("error_message");
        if (key == "skipped" && cellOf(value) == Cell(1.0)) row.failure = "skipped: " + text("skip_message");
    }
    return row;
}

BenchmarkRow benchmarkRowOf(const CsvLog& file) {
    BenchmarkRow row{
        .name = std::string(file.text("name")), .unit = std::string(file.text("time_unit")), .line = file.line()};
    for (const std::string_view suffix : {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"})
        if (row.aggregate.empty() && row.name.ends_with(suffix)) {
            row.name.resize(row.name.size() - suffix.size());
            row.aggregate = suffix.substr(1);
        }
    if (!file.text("error_occurred").empty()) row.failure = fmt::format("error: {}", file.text("error_message"));
    for (const std::string& name : file.names())
        if (name != "name" && name != "label")
            row.numbers.emplace_back(name, name == "real_time" ? file.cost(name) : file.number(name));
    return row;
}

/// Of "BM_copy/size:64/8/real_time", they are size and arg1.
void addBenchmarkKnobs(LogBuilder& log, std::string_view name) {
    constexpr std::array<std::string_view, 7> settings{"real_time",       "process_time", "manual_time", "min_time",
                                                       "min_warmup_time", "iterations",   "repeats"};
    for (std::size_t index = 0; name.find('/') != name.npos; ++index) {
        name.remove_prefix(name.find('/') + 1);
        const std::string_view part = name.substr(0, name.find('/'));
        const std::size_t colon = part.find(':');
        if (std::ranges::count(settings, part.substr(0, colon)) > 0) continue;
        if (colon == part.npos || colon == 0 || !parsePlainNumber(part.substr(colon + 1)))
            log.writtenKnob(fmt::format("arg{}", index), part);
        else
            log.writtenKnob(std::string(part.substr(0, colon)), part.substr(colon + 1));
    }
}

void addBenchmarkTrial(LogBuilder& log, const std::vector<BenchmarkRow>& repetitions) {
    const std::string& name = repetitions.front().name;
    const std::string family = name.substr(0, name.find('/'));
    log.startTrial(family, [&] { return Task{family}; });
    addBenchmarkKnobs(log, name);
    std::map<std::string, Numbers> measured;
    for (const BenchmarkRow& row : repetitions) {
        if (!row.failure.empty()) {
            log.fail(row.failure);
            return;
        }
        const std::optional<double> seconds = secondsPer(row.unit);
        if (!seconds) throw RecordError(inQuotes(row.unit) + " is no unit of time");
        for (const auto& [key, value] : row.numbers)
            measured[key].push_back(key == "real_time" || key == "cpu_time" ? value * *seconds : value);
    }
    for (const auto& [key, values] : measured)
        log.measure({key, directionOf(key), key == "cpu_time"},
                    std::reduce(values.begin(), values.end()) / double(values.size()));
    log.succeed(measured["real_time"]);
}

Table benchmarkTable(LogBuilder& log, const std::vector<BenchmarkRow>& rows) {
    std::map<std::string, std::vector<BenchmarkRow>> runs;
    Strings order;
    for (const BenchmarkRow& row : rows) {
        // A mean stands in for repetitions that were not reported.
        if (!row.aggregate.empty() && (row.aggregate != "mean" || runs.contains(row.name))) continue;
        if (!runs.contains(row.name)) order.push_back(row.name);
        runs[row.name].push_back(row);
    }
    for (const std::string& name : order)
        log.readRecord(runs[name].front().line, [&] { addBenchmarkTrial(log, runs[name]); });
    return log.finish("gbench", "real_time");
}

Table readGoogleBenchmark(Input& input, const ReadOptions& options) {
    std::vector<BenchmarkRow> rows;
    if (afterComments(input.head()).starts_with('{')) {
        LogBuilder log(input, "Google Benchmark");
        JsonDocument(input, log).readTrials("benchmarks", [&](Json entry) {
            rows.push_back(benchmarkRowOf(entry, log.line()));
        });
        return benchmarkTable(log, rows);
    }
    CsvLog file(input, options, "Google Benchmark", benchmarkSigns);
    // The row of a failure ends before the counters.
    const std::size_t fewestCells = std::ranges::find(file.names(), "error_occurred") - file.names().begin() + 2;
    file.forEachRow([&] { rows.push_back(benchmarkRowOf(file)); }, fewestCells);
    return benchmarkTable(file.log, rows);
}

} // namespace

extern const Format googleBenchmarkFormat{
    .name = "gbench", .recognises = isGoogleBenchmark, .read = readGoogleBenchmark, .isTable = true};

} // namespace core
