#include "core/tuning/landscape.h"

#include "core/data/speeds.h"
#include "core/metrics/statistics.h"
#include "core/tuning/embedding.h"
#include "core/tuning/inferred_space.h"
#include "core/tuning/knob_values.h"
#include "core/tuning/surrogate.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

std::string labelOf(const Axis& axis, std::size_t setting) {
    const Cell meaning = axis.valuesAt(setting).front().meaning;
    const double* number = std::get_if<double>(&meaning);
    return number && *number != std::trunc(*number) ? formatRounded(*number) : axis.spell(setting);
}

/// The first setting of each level. Not being in use is a level of its own.
Indices levelStarts(const Axis& axis, std::size_t trials) {
    Indices starts;
    const std::size_t bins = std::clamp<std::size_t>(trials / 8, 3, 8);
    for (std::size_t bin = 0; axis.range && bin < bins; ++bin)
        starts.push_back(axis.range->indexAt(double(bin) / double(bins)));
    const std::size_t width = (axis.settings.size() + Landscape::mostLevels - 1) / Landscape::mostLevels;
    for (std::size_t first = axis.rangeSize(); first < axis.size(); first += width) starts.push_back(first);
    if (const std::optional<std::uint32_t> off = axis.find({""})) append(starts, Indices{*off, *off + 1});
    starts.push_back(axis.size());
    std::ranges::sort(starts);
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
    return starts;
}

Landscape::Knob knobOf(const Space& space, std::size_t index, const Configurations& configurations,
                       std::size_t trials) {
    const Axis& axis = space.axes[index];
    const Indices starts = levelStarts(axis, trials);
    Landscape::Knob knob{axis.knob.name};
    for (std::size_t level = 0; level + 1 < starts.size(); ++level) {
        const std::size_t last = starts[level + 1] - 1;
        knob.labels.push_back(labelOf(axis, starts[level]) + (starts[level] == last ? "" : "–" + labelOf(axis, last)));
    }
    for (const Configuration& each : configurations)
        knob.levels.push_back(std::uint32_t(std::ranges::upper_bound(starts, each[index]) - starts.begin() - 1));
    return knob;
}

/// The adjusted R² of the levels' means.
double influenceOf(const Landscape::Knob& knob, const Numbers& speeds) {
    const std::vector<Indices> groups = positionsByKey(Indices(knob.levels.begin(), knob.levels.end()));
    if (groups.size() == speeds.size() || allEqual(speeds)) return 0;
    const auto squares = [](const Numbers& values) { return std::pow(spread(values), 2) * double(values.size()); };
    double within = 0;
    for (const Indices& group : groups) within += squares(gather(speeds, group));
    const double unexplained = within / double(speeds.size() - groups.size());
    return std::max(0.0, 1 - unexplained / (squares(speeds) / double(speeds.size() - 1)));
}

/// By a model's speeds at even draws from the space. A knob gets no credit for being in use, which is its parent's.
Numbers modelledInfluences(const Space& space, const Configurations& trials, const Numbers& speeds,
                           const Control& control) {
    const Embedding embedding(space);
    Random random(0);
    const GaussianProcess model = fitSurrogate(embedding.encode(trials), speeds,
                                               expectedCovariance(embedding.weights()), Keep::Random, random, control);
    Configurations draws(4000);
    std::ranges::generate(draws, [&] { return space.draw(random); });
    const Numbers expected = model.means(embedding.encode(draws), control);
    const double variance = std::pow(spread(expected), 2) + std::pow(model.noise(), 2);
    Numbers influences;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        const std::optional<std::uint32_t> off = space.axes[axis].find({""});
        const bool isConditional = std::ranges::count(space.conditions, axis, &Condition::axis) > 0;
        Indices used = allIndices(draws.size());
        std::erase_if(used, [&](std::size_t draw) { return isConditional && draws[draw][axis] == off; });
        const Numbers own = gather(expected, used);
        const double share = influenceOf(knobOf(space, axis, gather(draws, used), trials.size()), own) *
                             std::pow(spread(own), 2) / variance * double(used.size()) / double(draws.size());
        influences.push_back(share > 0 ? share : 0);
    }
    return influences;
}

void nameBest(Landscape& landscape, const Trials& trials) {
    Indices eligible = allIndices(trials.size());
    if (!trials.confirmedRows.empty())
        std::erase_if(eligible, [&](std::size_t trial) { return !trials.isConfirmed(trial); });
    const std::optional<std::size_t> best = landscape.bestOf(eligible);
    landscape.summary = "No trial has succeeded yet.";
    if (!best) return;
    const double cost = landscape.costs[*best];
    landscape.summary = fmt::format("The best of {} has the {} {}.", counted(trials.size(), "trial"), trials.costName,
                                    trials.inSeconds ? formatSeconds(cost) : formatRounded(cost, 4));
    landscape.bestKnobs = describeKnobs(trials, *best);
    landscape.bestJson = knobsJson(trials, *best).dump();
}

} // namespace

Landscape Landscape::of(const Trials& log, const Control& control) {
    const Trials trials = log.finished();
    const Numbers merits = searchMerits(trials.costs, trials.direction, trials.areRunTimes).values;
    Landscape landscape{.rows = trials.rows,
                        .costs = trials.costs,
                        .speeds = relativeSpeeds(trials.costs, trials.direction).values,
                        .costName = trials.costName,
                        .inSeconds = trials.inSeconds};
    nameBest(landscape, trials);
    Space space;
    for (const KnobLayout& layout : trials.knobs)
        for (const std::string& column : layout.columns) {
            control.check();
            const Space own = Space::over({{.name = column, .columns = {column}}}, {&trials});
            if (!layout.isFingerprint && own.combinations() > 1) append(space.axes, own.axes);
        }
    const auto isPlain = [](const KnobLayout& knob) { return knob.kind == KnobKind::Value && !knob.isFingerprint; };
    if (std::ranges::all_of(trials.knobs, isPlain)) inferStructure(space, trials);
    const Configurations configurations = Space{space.axes}.configurationsOf(trials);
    const bool isModelled = (space.hasRanges() || !space.conditions.empty()) && !allEqual(merits);
    const Numbers modelled = isModelled ? modelledInfluences(space, configurations, merits, control) : Numbers{};
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        control.check();
        Knob& knob = landscape.knobs.emplace_back(knobOf(space, axis, configurations, trials.size()));
        knob.influence = isModelled ? modelled[axis] : influenceOf(knob, merits);
    }
    return landscape;
}

Indices Landscape::byInfluence() const {
    Numbers influences(knobs.size());
    std::ranges::transform(knobs, influences.begin(), &Knob::influence);
    return largestOf(influences, influences.size());
}

std::vector<Indices> Landscape::trialsByCell(std::size_t x, std::size_t y) const {
    const std::size_t width = knobs[x].labels.size();
    std::vector<Indices> cells(width * knobs[y].labels.size());
    for (std::size_t trial = 0; trial < rows.size(); ++trial)
        cells[knobs[y].levels[trial] * width + knobs[x].levels[trial]].push_back(trial);
    return cells;
}

std::optional<std::size_t> Landscape::bestOf(IndexSpan trials) const {
    std::optional<std::size_t> best;
    for (const std::size_t trial : trials)
        if (!std::isnan(costs[trial]) && (!best || speeds[trial] > speeds[*best])) best = trial;
    return best;
}

} // namespace core::tuning
