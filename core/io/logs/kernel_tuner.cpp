// Kernel Tuner's cache: one JSON document, which stays unclosed until the tuner finishes.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

bool isKernelTuner(std::string_view head) {
    return !firstMember(head, "tune_params_keys").empty() || firstMember(head, "cache").starts_with('{');
}

/// The word that marks a failure, which can stand in any field.
std::string_view failureOf(Json entry) {
    constexpr std::array<std::string_view, 4> markers{"InvalidConfig", "CompilationFailedConfig", "RuntimeFailedConfig",
                                                      "ErrorConfig"};
    for (const auto [key, value] : membersOf(entry))
        if (value.is_string() && (key == "__error__" || std::ranges::count(markers, textOf(value)) > 0))
            return textOf(value);
    return {};
}

double costOf(const LogBuilder& log, Json entry, const Strings& knobs, const std::string& objective) {
    if (const std::optional<Json> cost = optionalMember(entry, objective)) return numberOf(*cost);
    Strings measurements;
    for (const auto [key, value] : membersOf(entry)) {
        if (equalIgnoringCase(key, objective)) return numberOf(value);
        if (value.is_number() && std::ranges::count(knobs, key) == 0) measurements.emplace_back(key);
    }
    if (measurements.empty()) throw RecordError(fmt::format("{} is missing", inQuotes(objective)));
    log.refuseObjective(objective, measurements);
}

void addKernelTunerTrial(LogBuilder& log, Json entry, const Strings& knobs, const std::string& objective) {
    for (const auto [key, value] : membersOf(entry))
        if (value.is_object() && optionalMember(value, knobs.front()))
            throw RecordError("its closing brace is missing");
    for (const std::string& knob : knobs) addKnob(log, knob, member(entry, knob));
    if (const std::string_view cause = failureOf(entry); !cause.empty()) {
        log.fail(cause);
        return;
    }
    for (const auto [key, value] : membersOf(entry)) {
        if (!value.is_number() || std::ranges::count(knobs, key) > 0 || std::abs(numberOf(value)) >= 1e20) continue;
        if (key == "time")
            log.measureTime(key, numberOf(value) * 1e-3);
        else
            log.measure(key, numberOf(value));
    }
    const double unit = objective == "time" ? 1e-3 : 1;
    const double cost = costOf(log, entry, knobs, objective);
    const std::optional<Json> repeats = optionalMember(entry, objective + 's');
    if (std::abs(cost) >= 1e20)
        log.fail("failed");
    else
        log.succeed(cost * unit, repeats ? scaled(numbersOf(*repeats), unit) : Numbers{});
}

Task describeKernelTunerTask(JsonDocument& document, const std::string& objective) {
    Task task{
        .name = document.text("kernel_name"), .direction = directionOf(objective), .inSeconds = objective == "time"};
    document.read("problem_size", [&](Json size) { task.sizes = numbersWithin(size); });
    if (task.name.empty()) task.name = "kernel";
    if (!task.sizes.empty()) task.name += ' ' + describeShape(task.sizes);
    if (const std::string device = document.text("device_name"); !device.empty()) task.name += " on " + device;
    return task;
}

/// Up to version 1.3 the header has one name, and since then a list.
std::string objectiveInHeader(JsonDocument& document, LogBuilder& log) {
    Strings names;
    document.read("objective", [&](Json objective) {
        if (!objective.is_array())
            names.emplace_back(trimmed(textOf(objective)));
        else
            for (const Json name : itemsOf(objective)) names.emplace_back(trimmed(textOf(name)));
    });
    return names.empty() ? "" : log.chooseCost(names, "");
}

Table readKernelTuner(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "Kernel Tuner");
    JsonDocument document(input, log, JsonDocument::Ending::OftenOpen);
    Strings knobs;
    document.read("tune_params_keys", [&](Json keys) {
        for (const Json key : itemsOf(keys)) knobs.emplace_back(textOf(key));
    });
    if (knobs.empty())
        throw InputError(input.at(0), "this Kernel Tuner cache names no knobs. Restore its \"tune_params_keys\".");
    std::string objective = options.objective.empty() ? objectiveInHeader(document, log) : options.objective;
    if (objective.empty() || equalIgnoringCase(objective, "time")) objective = "time";
    const Task task = describeKernelTunerTask(document, objective);
    document.readTrials("cache", [&](Json entry) {
        log.startTrial(task);
        addKernelTunerTrial(log, entry, knobs, objective);
    });
    return log.finish("kerneltuner", objective);
}

} // namespace

extern const Format kernelTunerFormat{"kerneltuner", isKernelTuner, readKernelTuner};

} // namespace core
