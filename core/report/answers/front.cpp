#include "core/base/cost_unit.h"
#include "core/report/answers/answers.h"
#include "core/tuning/knob_values.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace core {
namespace {

CostUnit unitOfObjective(const tuning::TradeOff& tradeOff, std::size_t objective) {
    double least = infinity;
    for (const std::size_t trial : tradeOff.front) least = std::min(least, tradeOff.results[trial][objective]);
    return CostUnit::suiting(least, tradeOff.objectives[objective].inSeconds);
}

} // namespace

std::string summaryOf(const tuning::TradeOff& tradeOff) {
    Strings aims;
    for (const Measurement& objective : tradeOff.objectives)
        aims.push_back((objective.direction == Direction::Maximize ? "high " : "low ") + objective.name);
    return fmt::format("The front of {} has {} of {}.", joined(aims, " against "), tradeOff.front.size(),
                       counted(tradeOff.results.size(), "trial"));
}

Sheet tradeOffSheet(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff) {
    const tuning::Trials& trials = log.tasks[tradeOff.task].trials;
    Strings header;
    std::vector<std::vector<Cell>> rows(tradeOff.front.size());
    const auto add = [&](std::string name, const auto& cellOf) {
        header.push_back(std::move(name));
        for (std::size_t row = 0; row < rows.size(); ++row) rows[row].emplace_back(cellOf(tradeOff.front[row]));
    };
    for (std::size_t objective = 0; objective < tradeOff.objectives.size(); ++objective) {
        const CostUnit unit = unitOfObjective(tradeOff, objective);
        add(unit.title(tradeOff.objectives[objective].name),
            [&](std::size_t trial) { return unit.of(tradeOff.results[trial][objective]); });
    }
    for (const tuning::KnobLayout& knob : shownKnobs(trials))
        add(knob.name, [&](std::size_t trial) { return spellKnob(trials, knob, trial); });
    return Sheet::fromRows(std::move(header), std::move(rows));
}

Figure tradeOffFigure(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff) {
    const CostUnit across = unitOfObjective(tradeOff, 0);
    const CostUnit up = unitOfObjective(tradeOff, 1);
    const auto seriesOf = [&](Series series, const Indices& trials) {
        for (const std::size_t trial : trials) {
            if (tradeOff.results[trial].empty()) continue;
            series.x.push_back(across.of(tradeOff.results[trial][0]));
            series.y.push_back(up.of(tradeOff.results[trial][1]));
            series.rows.push_back(log.tasks[tradeOff.task].trials.rows[trial]);
        }
        return series;
    };
    Figure figure{.name = "trade_off",
                  .title = "The trade-off",
                  .caption = "No trial beats one on the front in both.",
                  .x = {.title = across.title(tradeOff.objectives[0].name)},
                  .y = {.title = up.title(tradeOff.objectives[1].name)},
                  .series = {seriesOf({"Trials", Series::Style::Points, 0}, allIndices(tradeOff.results.size())),
                             seriesOf({"The front", Series::Style::Rings, 1}, tradeOff.front)}};
    const auto spansDecades = [](const Numbers& values) {
        return !values.empty() && std::ranges::min(values) > 0 &&
               std::ranges::max(values) > 30 * std::ranges::min(values);
    };
    figure.x.logarithmic = spansDecades(figure.series.front().x);
    figure.y.logarithmic = spansDecades(figure.series.front().y);
    return figure;
}

nlohmann::ordered_json tradeOffJson(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff) {
    using Object = nlohmann::ordered_json;
    const tuning::Trials& trials = log.tasks[tradeOff.task].trials;
    Object json{{"task", trials.task}, {"objectives", Object::array()}, {"front", Object::array()}};
    for (const Measurement& objective : tradeOff.objectives)
        json["objectives"].push_back(
            {{"name", objective.name},
             {"direction", objective.direction == Direction::Maximize ? "maximize" : "minimize"},
             {"unit", objective.inSeconds ? Object("s") : Object()}});
    for (const std::size_t trial : tradeOff.front) {
        Object measurements;
        for (std::size_t objective = 0; objective < tradeOff.objectives.size(); ++objective)
            measurements[tradeOff.objectives[objective].name] = tradeOff.results[trial][objective];
        json["front"].push_back({{"config", knobsJson(trials, trial)},
                                 {"measurements", std::move(measurements)},
                                 {"line", trials.lines[trial]}});
    }
    return json;
}

} // namespace core
