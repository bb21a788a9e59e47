#include "core/study/figures/tuning.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

using tuning::Landscape;

/// Times are shown in the unit that suits the best of them.
std::pair<std::string, double> costScale(const Landscape& landscape) {
    const std::optional<std::size_t> best = landscape.bestOf(allIndices(landscape.costs.size()));
    if (!landscape.inSeconds || !best) return {landscape.costName, 1};
    if (landscape.costs[*best] >= 1) return {"Time (s)", 1};
    return landscape.costs[*best] >= 1e-4 ? std::pair("Time (ms)", 1e3) : std::pair("Time (µs)", 1e6);
}

} // namespace

Figure replayFigure(const tuning::Replay& replay) {
    const Numbers trials = countingFrom(1, replay.settings.budget);
    Figure figure{
        .name = "replay",
        .title = "Best so far",
        .caption = concat("The mean of ", counted(replay.settings.runs, "run"), ", in a band that holds 80% of them."),
        .x = {.title = "Trials", .whole = true},
        .y = {.title = replay.isExhaustive ? "Fraction of the optimum" : "Fraction of the best recorded",
              .high = 1.02}};
    // The first strategy goes on top.
    for (auto result = replay.results.rbegin(); result != replay.results.rend(); ++result)
        figure.series.push_back({tuning::strategyNames(result->strategy), Series::Style::Line, Ink(result->strategy),
                                 trials, result->mean, result->low, result->high});
    figure.series.push_back({"random, exact", Series::Style::Dashed, strongInk, trials, replay.randomExpectation});
    return figure;
}

Figure knobFigure(const Landscape& landscape, std::size_t knob) {
    const Landscape::Knob& shown = landscape.knobs[knob];
    const auto [title, scale] = costScale(landscape);
    double lowest = infinity;
    double highest = -infinity;
    for (const double cost : landscape.costs) {
        lowest = std::fmin(lowest, cost * scale);
        highest = std::fmax(highest, cost * scale);
    }
    if (lowest > highest) return {.name = "knob", .caption = "No trial has succeeded yet."};
    const bool logarithmic = lowest > 0 && highest > 8 * lowest;
    const double failureHeight =
        logarithmic ? highest * std::pow(highest / lowest, 0.08) : highest + 0.08 * (highest - lowest);

    Series trials{.style = Series::Style::Points};
    Series failed{"Failed (drawn above the rest)", Series::Style::Crosses, alertInk};
    for (std::size_t trial = 0; trial < landscape.rows.size(); ++trial) {
        const bool hasFailed = std::isnan(landscape.costs[trial]);
        Series& series = hasFailed ? failed : trials;
        series.x.push_back(shown.levels[trial] + 0.6 * (Random(trial).uniform() - 0.5));
        series.y.push_back(hasFailed ? failureHeight : landscape.costs[trial] * scale);
        series.rows.push_back(landscape.rows[trial]);
    }
    Series best{"Best of each value", Series::Style::Line, 1};
    for (const Indices& level : positionsByKey(Indices(shown.levels.begin(), shown.levels.end()))) {
        const std::optional<std::size_t> trial = landscape.bestOf(level);
        best.x.push_back(shown.levels[level.front()]);
        best.y.push_back(trial ? landscape.costs[*trial] * scale : undefined);
    }
    Figure figure{
        .name = "knob",
        .title = "Cost against " + shown.name,
        .caption = concat("Alone it explains ", std::lround(100 * shown.influence),
                          "% of the variance in speed. Points are spread sideways."),
        .x = {.title = shown.name, .labels = shown.labels, .low = -0.5, .high = double(shown.labels.size()) - 0.5},
        .y = {.title = title, .logarithmic = logarithmic},
        .series = {std::move(trials), std::move(best)}};
    if (!failed.x.empty()) figure.series.push_back(std::move(failed));
    return figure;
}

Figure knobPairFigure(const Landscape& landscape, std::size_t x, std::size_t y) {
    if (x == y) return {.name = "knob-pair", .caption = "A map needs two different knobs."};
    Grid grid{.title = "Fraction of the best speed", .columns = landscape.knobs[x].labels.size()};
    for (const Indices& trials : landscape.trialsByCell(x, y)) {
        const std::optional<std::size_t> best = landscape.bestOf(trials);
        if (!best && !trials.empty()) grid.marked.push_back(grid.values.size());
        grid.values.push_back(best ? landscape.speeds[*best] : undefined);
        grid.members.push_back(gather(landscape.rows, trials));
    }
    return {.name = "knob-pair",
            .title = "The best trial of each pair",
            .caption = "A cross: every trial failed. Blank: none was measured.",
            .x = {.title = landscape.knobs[x].name, .labels = landscape.knobs[x].labels},
            .y = {.title = landscape.knobs[y].name, .labels = landscape.knobs[y].labels},
            .grid = std::move(grid)};
}

} // namespace core
