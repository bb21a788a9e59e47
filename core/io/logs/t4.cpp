// T4 results, the exchange format of Kernel Tuner and KTT: one JSON document.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

namespace core {
namespace {

bool isT4(std::string_view head) {
    const std::string_view results = firstMember(head, "results");
    return results.starts_with('[') && !firstMember(results.substr(1), "configuration").empty();
}

/// What the cost is, as the first result that measures it tells.
struct Objective {
    std::string name;
    std::string fileUnit; ///< From the metadata.
    std::optional<double> seconds;
};

std::optional<Json> findMeasurement(Json result, const std::string& name) {
    if (const std::optional<Json> measurements = optionalMember(result, "measurements"))
        for (const Json measurement : itemsOf(*measurements))
            if (equalIgnoringCase(textOf(member(measurement, "name")), name)) return measurement;
    return std::nullopt;
}

Strings measurementNames(Json result) {
    Strings names;
    if (const std::optional<Json> measurements = optionalMember(result, "measurements"))
        for (const Json measurement : itemsOf(*measurements)) names.emplace_back(textOf(member(measurement, "name")));
    return names.empty() ? Strings{"time"} : names;
}

std::optional<double> unitOf(const Objective& objective, const std::optional<Json>& measurement) {
    const std::optional<Json> unit = measurement ? optionalMember(*measurement, "unit") : std::nullopt;
    if (unit && !textOf(*unit).empty()) return secondsPer(textOf(*unit));
    const bool isTime = equalIgnoringCase(objective.name, "time") || objective.name.ends_with("Duration");
    return isTime ? secondsPer(objective.fileUnit) : std::nullopt;
}

/// The measurements by name, and the overheads under "times".
void addT4Measurements(LogBuilder& log, Json result, const std::string& fileUnit) {
    const auto add = [&](std::string_view name, Json value, std::optional<double> seconds) {
        if (!value.is_number()) return;
        if (seconds)
            log.measureTime(name, numberOf(value) * *seconds);
        else
            log.measure(name, numberOf(value));
    };
    if (const std::optional<Json> measurements = optionalMember(result, "measurements"))
        for (const Json measurement : itemsOf(*measurements)) {
            const std::string name(textOf(member(measurement, "name")));
            if (const std::optional<Json> value = optionalMember(measurement, "value"))
                add(name, *value, unitOf({name, fileUnit}, measurement));
        }
    if (const std::optional<Json> times = optionalMember(result, "times"))
        for (const auto [name, value] : membersOf(*times)) add(name, value, secondsPer(fileUnit));
}

void addOutcome(LogBuilder& log, Json result, Objective& objective) {
    if (const std::string_view invalidity = textOf(member(result, "invalidity")); invalidity != "correct") {
        log.fail(invalidity);
        return;
    }
    addT4Measurements(log, result, objective.fileUnit);
    const std::optional<Json> measurement = findMeasurement(result, objective.name);
    if (const std::optional<Json> overheads = optionalMember(result, "times"); !measurement && overheads)
        if (const std::optional<Json> cost = optionalMember(*overheads, objective.name); cost && cost->is_number()) {
            objective.seconds = secondsPer(objective.fileUnit);
            log.succeed(numberOf(*cost) * objective.seconds.value_or(1));
            return;
        }
    const std::optional<double> seconds = unitOf(objective, measurement);
    if (seconds) objective.seconds = seconds;
    const std::optional<Json> times = optionalMember(result, "times");
    const std::optional<Json> runtimes = times ? optionalMember(*times, "runtimes") : std::nullopt;
    const Numbers timings = runtimes ? scaled(numbersOf(*runtimes), seconds.value_or(1)) : Numbers{};
    if (!measurement) {
        if (!equalIgnoringCase(objective.name, "time")) log.refuseObjective(objective.name, measurementNames(result));
        log.succeed(timings);
        return;
    }
    const Json value = member(*measurement, "value");
    if (value.is_string() && !parsePlainNumber(textOf(value)))
        log.fail(textOf(value));
    else if (value.is_array())
        log.succeed(scaled(numbersOf(value), seconds.value_or(1)));
    else
        log.succeed(numberOf(value) * seconds.value_or(1), seconds || objective.name == "time" ? timings : Numbers{});
}

Table readT4(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "T4");
    JsonDocument document(input, log);
    Objective objective{options.objective};
    document.read("metadata", [&](Json metadata) {
        if (const std::optional<Json> unit = optionalMember(metadata, "timeunit")) objective.fileUnit = textOf(*unit);
    });
    const Task task{bareName(input)};
    document.readTrials("results", [&](Json result) {
        if (objective.name.empty()) {
            const std::optional<Json> names = optionalMember(result, "objectives");
            objective.name = names && itemsOf(*names).size() > 0 ? textOf(item(*names, 0)) : "time";
        }
        log.startTrial(task);
        addKnobs(log, member(result, "configuration"));
        addOutcome(log, result, objective);
    });
    log.setObjective(objective.seconds ? Direction::Minimize : directionOf(objective.name),
                     objective.seconds.has_value());
    return log.finish("t4", objective.name);
}

} // namespace

extern const Format t4Format{"t4", isT4, readT4};

} // namespace core
