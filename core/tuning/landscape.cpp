#include "core/tuning/landscape.h"

#include "core/data/speeds.h"
#include "core/metrics/statistics.h"
#include "core/tuning/space.h"
#include "core/tuning/surrogate.h"

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

std::string labelOf(const Axis& axis, std::size_t setting) {
    const double* number = std::get_if<double>(&axis.settings[setting].front());
    return number && *number != std::trunc(*number) ? formatRounded(*number) : axis.spell(setting);
}

Landscape::Knob knobOf(const std::string& column, const Trials& trials) {
    const Space space = Space::over({{.name = column, .columns = {column}}}, {&trials});
    const Axis& axis = space.axes.front();
    const std::size_t values = axis.settings.size();
    const std::size_t width = (values + Landscape::mostLevels - 1) / Landscape::mostLevels;
    Landscape::Knob knob{column};
    for (std::size_t first = 0; first < values; first += width) {
        const std::size_t last = std::min(first + width, values) - 1;
        knob.labels.push_back(first == last ? labelOf(axis, first) : labelOf(axis, first) + "–" + labelOf(axis, last));
    }
    for (const Configuration& each : space.configurationsOf(trials)) knob.levels.push_back(each.front() / width);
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

} // namespace

Landscape Landscape::of(const Trials& log, const Control& control) {
    const Trials trials = log.finished();
    const Numbers merits = searchMerits(trials.costs, trials.direction, trials.areRunTimes).values;
    Landscape landscape{.rows = trials.rows,
                        .costs = trials.costs,
                        .speeds = relativeSpeeds(trials.costs, trials.direction).values,
                        .costName = trials.costName,
                        .inSeconds = trials.inSeconds};
    for (const KnobLayout& layout : trials.knobs) {
        if (layout.isFingerprint) continue;
        for (const std::string& column : layout.columns) {
            control.check();
            Knob knob = knobOf(column, trials);
            if (knob.labels.size() < 2) continue;
            knob.influence = influenceOf(knob, merits);
            landscape.knobs.push_back(std::move(knob));
        }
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
