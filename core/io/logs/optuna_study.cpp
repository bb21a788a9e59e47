#include "core/io/logs/optuna_study.h"

#include "core/io/cells.h"
#include "core/io/logs/json.h"
#include "core/io/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// Before version 3, the distribution's name told its scale, and a real step was called q.
DeclaredRange rangeOfDistribution(std::string_view name, Json attributes) {
    const auto number = [&](std::string_view key) {
        const std::optional<Json> value = optionalMember(attributes, key);
        return !value ? 0 : value->is_bool() ? std::get<double>(cellOf(*value)) : numberOf(*value);
    };
    return {number("low"), number("high"), number("step") + number("q"),
            number("log") != 0 || name.find("Log") != name.npos, name.starts_with("Int")};
}

void addOptunaParameter(LogBuilder& log, const OptunaTrial::Parameter& parameter, JsonParser& parser) {
    const Json distribution = parser.parse(parameter.distribution, log.at(log.line()));
    const Json attributes = member(distribution, "attributes");
    const std::optional<Json> choices = optionalMember(attributes, "choices");
    if (!choices) {
        log.knob(parameter.name, parameter.value);
        log.declareRange(parameter.name, rangeOfDistribution(textOf(member(distribution, "name")), attributes));
        return;
    }
    if (!(parameter.value >= 0 && parameter.value < double(itemsOf(*choices).size())))
        throw RecordError(fmt::format("{} has no choice {}", inQuotes(parameter.name), parameter.value));
    if (const Json choice = item(*choices, std::size_t(parameter.value)); choice.is_null())
        log.knob(parameter.name,
                 "None"); // A choice like any other, whereas an empty cell is a knob that is not in use.
    else
        addKnob(log, parameter.name, choice);
}

Strings objectivesOf(const OptunaStudy& study) {
    if (study.metricNames.size() == study.directions.size()) return study.metricNames;
    if (study.directions.size() == 1) return {"value"};
    Strings names;
    for (std::size_t index = 0; index < study.directions.size(); ++index)
        names.push_back(fmt::format("values_{}", index));
    return names;
}

} // namespace

std::size_t chooseStudy(LogBuilder& log, const Strings& names, const ReadOptions& options) {
    Table::Source source = log.source();
    if (names.empty()) throw NoRowsError(source.at(0), "it holds no study of Optuna's yet. Let the tuner run.");
    source.part = choosePart("study", names, options.study, source.path);
    log.setSource(source);
    return std::ranges::find(names, source.part.name) - names.begin();
}

double secondsIn(double days) {
    constexpr double microsecondsPerDay = 86'400e6;
    return std::round(days * microsecondsPerDay) / 1e6;
}

double secondsBetween(std::string_view start, std::string_view end) {
    const auto daysOf = [](std::string_view time) { return parseDate(time, DateOrder::DayFirst).value_or(undefined); };
    return secondsIn(daysOf(end) - daysOf(start));
}

Table studyTable(LogBuilder& log, const OptunaStudy& study, const std::string& format, const ReadOptions& options,
                 const Control& control) {
    if (study.directions.empty()) throw NoRowsError(log.at(0), "the study has no objective yet. Let the tuner run.");
    const Strings objectives = objectivesOf(study);
    const std::string cost = log.chooseCost(objectives, options.objective);
    const std::size_t chosen = std::ranges::find(objectives, cost) - objectives.begin();
    const Task task{.name = study.name, .direction = study.directions[chosen], .inSeconds = false};
    JsonParser parser;
    for (const OptunaTrial& trial : study.trials) {
        control.report(double(&trial - study.trials.data()) / double(study.trials.size()));
        log.readRecord(trial.line, [&] {
            log.startTrial(task);
            for (const OptunaTrial::Parameter& parameter : trial.parameters) addOptunaParameter(log, parameter, parser);
            for (std::size_t index = 0; index < std::min(objectives.size(), trial.values.size()); ++index)
                log.measure({objectives[index], study.directions[index]}, trial.values[index]);
            log.measureTime("duration", secondsBetween(trial.start, trial.end));
            for (const auto& [name, value] : trial.attributes)
                log.measure({"user_attrs_" + name, directionOf(name)}, value);
            if (trial.state != "COMPLETE")
                log.fail(trial.state);
            else
                log.succeed(chosen < trial.values.size() ? trial.values[chosen] : undefined);
        });
    }
    return log.finish(format, cost);
}

} // namespace core
