#include "core/report/figures/tuning.h"

#include "core/base/cost_unit.h"
#include "core/base/random.h"
#include "core/data/speeds.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

using tuning::Landscape;

/// How costs are drawn: times in the unit that suits the best of them, and failures in a row above the rest.
struct CostScale {
    Axis axis;
    double factor = 1;
    double failures = 1;

    explicit CostScale(const Landscape& landscape) : axis{landscape.costName} {
        const Numbers costs = definedValues(landscape.costs);
        if (costs.empty()) return;
        const auto [lowest, highest] = std::ranges::minmax(costs);
        const CostUnit unit = CostUnit::suiting(lowest, landscape.inSeconds);
        if (landscape.inSeconds) axis.title = unit.title("Time");
        factor = unit.perSecond;
        axis.logarithmic = lowest > 0 && highest > 30 * lowest;
        const double gap = highest > lowest ? 0.08 * (highest - lowest) : 0.1 * std::abs(highest);
        failures = factor * (axis.logarithmic ? highest * std::pow(highest / lowest, 0.08) : highest + gap);
    }
};

/// Every trial's cost, at the x that `place` gives it.
Figure costsFigure(const Landscape& landscape, const CostScale& scale,
                   const std::function<double(std::size_t)>& place) {
    Series trials{.style = Series::Style::Points};
    Series failed{"Failed", Series::Style::Crosses, alertColour};
    for (std::size_t trial = 0; trial < landscape.rows.size(); ++trial) {
        const bool hasFailed = std::isnan(landscape.costs[trial]);
        Series& series = hasFailed ? failed : trials;
        series.x.push_back(place(trial));
        series.y.push_back(hasFailed ? scale.failures : landscape.costs[trial] * scale.factor);
        series.rows.push_back(landscape.rows[trial]);
    }
    Figure figure{.y = scale.axis, .series = {std::move(trials)}};
    if (!failed.x.empty()) figure.series.push_back(std::move(failed));
    return figure;
}

} // namespace

Figure replayFigure(const tuning::Replay& replay) {
    const Numbers trials = countingFrom(1, replay.settings.budget);
    Figure figure{.name = "replay",
                  .title = "Best so far",
                  .caption = fmt::format("The mean of {}, in a band that holds 80% of them.",
                                         counted(replay.settings.runs, "run")),
                  .x = {.title = "Trials", .whole = true},
                  .y = {.title = replay.isExhaustive ? "Fraction of the optimum" : "Fraction of the best recorded",
                        .high = 1.02}};
    // The first strategy goes on top.
    for (const tuning::StrategyResult& result : replay.results)
        figure.series.insert(figure.series.begin(),
                             {tuning::strategyNames(result.strategy), Series::Style::Line, ColourIndex(result.strategy),
                              trials, result.mean, result.low, result.high});
    figure.series.push_back({"random, exact", Series::Style::Dashed, textColour, trials, replay.randomExpectation});
    return figure;
}

Figure progressFigure(const Landscape& landscape) {
    const CostScale scale(landscape);
    Figure figure = costsFigure(landscape, scale, [](std::size_t trial) { return double(trial + 1); });
    figure.name = "progress";
    figure.title = "The search so far";
    figure.x = {.title = "Trial", .whole = true};
    Series best{"Best so far", Series::Style::Steps, 1};
    double record = -1;
    for (std::size_t trial = 0; trial < landscape.costs.size(); ++trial) {
        if (std::isnan(landscape.costs[trial]) || landscape.speeds[trial] <= record) continue;
        record = landscape.speeds[trial];
        best.x.push_back(double(trial + 1));
        best.y.push_back(landscape.costs[trial] * scale.factor);
    }
    if (best.x.empty()) return figure;
    best.x.push_back(double(landscape.costs.size()));
    best.y.push_back(best.y.back());
    figure.series.push_back(std::move(best));
    return figure;
}

Figure standingsFigure(const tuning::SpaceFile& file, const tuning::Standings& standings) {
    if (standings.results.empty()) return {.name = "progress", .caption = "Each trial appears here as it ends."};
    const auto valuesOf = [&](std::size_t goal) {
        Numbers values;
        for (const auto& [configuration, result] : standings.results)
            values.push_back(result.empty() ? undefined : result[goal]);
        return values;
    };
    if (file.goals.size() == 1) {
        Figure figure = progressFigure({.rows = allIndices(standings.results.size()),
                                        .costs = valuesOf(0),
                                        .speeds = relativeSpeeds(valuesOf(0), file.goals[0].direction).values,
                                        .costName = file.goals[0].name,
                                        .inSeconds = standings.inSeconds});
        for (Series& series : figure.series) series.rows.clear(); // They are no rows of an open table.
        return figure;
    }
    Series front{"The front", Series::Style::Rings, 1};
    for (const tuning::Contender& member : standings.front) {
        front.x.push_back(member.first[0]);
        front.y.push_back(member.first[1]);
    }
    return {.name = "trade_off",
            .title = "The trade-off",
            .x = {.title = file.goals[0].name},
            .y = {.title = file.goals[1].name},
            .series = {{"Trials", Series::Style::Points, 0, valuesOf(0), valuesOf(1)}, std::move(front)}};
}

Figure knobFigure(const Landscape& landscape, std::size_t knob) {
    const Landscape::Knob& shown = landscape.knobs[knob];
    const CostScale scale(landscape);
    Figure figure = costsFigure(landscape, scale, [&](std::size_t trial) {
        return shown.levels[trial] + 0.6 * (Random(trial).uniform() - 0.5); // Spread sideways, to be told apart.
    });
    figure.name = "knob";
    figure.title = "Cost against " + shown.name;
    figure.caption = fmt::format("Alone it explains {}% of the variance in speed.", std::lround(100 * shown.influence));
    figure.x = {.title = shown.name, .labels = shown.labels, .low = -0.5, .high = double(shown.labels.size()) - 0.5};
    Series& best = figure.series.emplace_back(Series{"Best of each value", Series::Style::Line, 1});
    for (const Indices& level : positionsByKey(Indices(shown.levels.begin(), shown.levels.end()))) {
        const std::optional<std::size_t> trial = landscape.bestOf(level);
        best.x.push_back(shown.levels[level.front()]);
        best.y.push_back(trial ? landscape.costs[*trial] * scale.factor : undefined);
    }
    return figure;
}

Figure knobPairFigure(const Landscape& landscape, std::size_t x, std::size_t y) {
    if (x == y) return {.name = "knob_pair", .caption = "A map needs two different knobs."};
    Grid grid{.title = "Relative speed", .columns = landscape.knobs[x].labels.size()};
    for (const Indices& trials : landscape.trialsByCell(x, y)) {
        const std::optional<std::size_t> best = landscape.bestOf(trials);
        if (!best && !trials.empty()) grid.marked.push_back(grid.values.size());
        grid.values.push_back(best ? landscape.speeds[*best] : undefined);
        grid.members.push_back(gather(landscape.rows, trials));
    }
    return {.name = "knob_pair",
            .title = "The best trial of each pair",
            .caption = "A cross: every trial failed. Blank: none was measured.",
            .x = {.title = landscape.knobs[x].name, .labels = landscape.knobs[x].labels},
            .y = {.title = landscape.knobs[y].name, .labels = landscape.knobs[y].labels},
            .grid = std::move(grid)};
}

} // namespace core
