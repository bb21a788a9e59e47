// The JSON output of KTT 2: one document.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isKtt(std::string_view head) {
    return firstMember(head, "Results").starts_with('[') ||
           !firstMember(firstMember(head, "Metadata"), "KttVersion").empty();
}

/// The overheads and, of a trial that launches one kernel, what the compiler and the profiler say of that.
void addKttMeasurements(LogBuilder& log, Json result, std::optional<double> seconds) {
    for (const auto [name, value] : membersOf(result))
        if (value.is_number())
            log.measure({std::string(name), Direction::Minimize, seconds.has_value()},
                        numberOf(value) * seconds.value_or(1));
    const std::optional<Json> launches = optionalMember(result, "ComputationResults");
    if (!launches || itemsOf(*launches).size() != 1) return;
    const Json launch = item(*launches, 0);
    const auto add = [&](std::string_view name, std::optional<Json> value) {
        if (value && value->is_number()) log.measure(name, numberOf(*value));
    };
    for (const char* name : {"PowerUsage", "EnergyConsumption"}) add(name, optionalMember(launch, name));
    if (const std::optional<Json> compiled = optionalMember(launch, "CompilationData"))
        for (const auto [name, value] : membersOf(*compiled)) add(name, value);
    if (const std::optional<Json> profile = optionalMember(launch, "ProfilingData"))
        if (const std::optional<Json> counters = optionalMember(*profile, "Counters"))
            for (const Json counter : itemsOf(*counters))
                add(textOf(member(counter, "Name")), optionalMember(counter, "Value"));
}

Table readKtt(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "KTT");
    JsonDocument document(input, log);
    std::string device;
    std::optional<double> seconds;
    document.read("Metadata", [&](Json metadata) {
        if (const std::optional<Json> name = optionalMember(metadata, "Device"))
            device = fmt::format(" on {}", textOf(*name));
        seconds = secondsPer(textOf(member(metadata, "TimeUnit")));
    });
    document.readTrials("Results", [&](Json result) {
        const std::string name = fmt::format("{}{}", textOf(member(result, "KernelName")), device);
        log.startTrial(name, [&] { return Task{.name = name, .inSeconds = seconds.has_value()}; });
        for (const Json knob : itemsOf(member(result, "Configuration")))
            addKnob(log, std::string(textOf(member(knob, "Name"))), member(knob, "Value"));
        addKttMeasurements(log, result, seconds);
        if (const std::string_view status = textOf(member(result, "Status")); status != "Ok")
            log.fail(status);
        else
            log.succeed(numberOf(member(result, "TotalDuration")) * seconds.value_or(1));
    });
    return log.finish("ktt", "TotalDuration");
}

} // namespace

extern const Format kttFormat{"ktt", isKtt, readKtt};

} // namespace core
