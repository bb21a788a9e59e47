// nvbench's JSON. A benchmark on a device is a task, and its axes are the knobs.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isNvbench(std::string_view head) {
    return !firstMember(firstMember(firstMember(head, "meta"), "version"), "nvbench").empty() ||
           (firstMember(head, "devices").starts_with('[') && firstMember(head, "benchmarks").starts_with('['));
}

/// NaN unless its value is a number.
double summaryValue(Json summary) {
    if (const std::optional<Json> data = optionalMember(summary, "data"))
        for (const Json entry : itemsOf(*data))
            if (textOf(member(entry, "name")) == "value" && textOf(member(entry, "type")) != "string")
                return numberOf(member(entry, "value"));
    return undefined;
}

void addNvbenchState(LogBuilder& log, Json state) {
    if (const std::optional<Json> axes = optionalMember(state, "axis_values"))
        for (const Json axis : itemsOf(*axes))
            log.writtenKnob(std::string(textOf(member(axis, "name"))), textOf(member(axis, "value")));
    if (cellOf(member(state, "is_skipped")) == Cell(1.0)) {
        const std::optional<Json> reason = optionalMember(state, "skip_reason");
        log.fail(reason ? fmt::format("skipped: {}", textOf(*reason)) : "skipped");
        return;
    }
    double cost = undefined;
    for (const Json summary : itemsOf(member(state, "summaries"))) {
        const std::string tag(textOf(member(summary, "tag")));
        const std::optional<Json> hint = optionalMember(summary, "hint");
        const std::string_view kind = hint ? textOf(*hint) : "";
        if (tag == "nv/cold/time/gpu/mean" || tag == "nv/cpu_only/time/cpu/mean")
            cost = summaryValue(summary);
        else if (kind == "duration")
            log.measureTime(tag, summaryValue(summary));
        else
            log.measure({tag, kind.ends_with("_rate") ? Direction::Maximize : Direction::Unknown},
                        summaryValue(summary));
    }
    log.succeed(cost);
}

Table readNvbench(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "nvbench");
    JsonDocument document(input, log);
    std::map<std::string, std::string> devices;
    document.read("devices", [&](Json list) {
        for (const Json device : itemsOf(list))
            devices[simdjson::minify(member(device, "id"))] = fmt::format(" on {}", textOf(member(device, "name")));
    });
    document.readTrials("benchmarks", [&](Json benchmark) {
        const std::string name(textOf(member(benchmark, "name")));
        for (const Json state : itemsOf(member(benchmark, "states"))) {
            const std::optional<Json> device = optionalMember(state, "device");
            const std::string id = device ? simdjson::minify(*device) : "";
            log.startTrial(fmt::format("{}\n{}", name, id), [&] { return Task{name + devices[id]}; });
            addNvbenchState(log, state);
        }
    });
    return log.finish("nvbench", "time");
}

} // namespace

extern const Format nvbenchFormat{"nvbench", isNvbench, readNvbench};

} // namespace core
