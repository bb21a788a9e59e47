#include "core/tuning/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace core::tuning {

std::optional<std::uint32_t> Axis::find(const Setting& setting) const {
    const auto found = std::ranges::lower_bound(settings, setting);
    if (found == settings.end() || *found != setting) return std::nullopt;
    return std::uint32_t(found - settings.begin());
}

std::vector<KnobValue> Axis::valuesAt(std::size_t setting) const {
    std::vector<KnobValue> values;
    values.reserve(vocabularies.size());
    for (std::size_t at = 0; at < vocabularies.size(); ++at)
        values.push_back(vocabularies[at].valueOf(settings[setting][at]));
    return values;
}

std::string Axis::spell(std::size_t setting) const {
    Strings parts;
    for (const KnobValue& value : valuesAt(setting)) parts.push_back(value.spelling);
    return spellSetting(parts);
}

std::string spellSetting(std::span<const std::string> parts) {
    Strings shown(parts.begin(), parts.end());
    std::ranges::replace(shown, std::string(), std::string("unset"));
    return shown.size() == 1 ? shown.front() : fmt::format("[{}]", joined(shown, ", "));
}

KnobUse useOf(const Axis& axis, const Trials& trials) {
    std::vector<const Column*> columns;
    columns.reserve(axis.knob.columns.size());
    for (const std::string& name : axis.knob.columns) columns.push_back(trials.find(name));
    KnobUse use;
    std::map<std::vector<std::uint64_t>, std::uint32_t> seen; // By the values' bits, since NaN has no order.
    std::vector<std::uint64_t> bits(columns.size());
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        for (std::size_t at = 0; at < columns.size(); ++at)
            bits[at] = std::bit_cast<std::uint64_t>(columns[at] ? columns[at]->values[trial] + 0.0 : undefined);
        const auto [entry, isNew] = seen.try_emplace(bits, std::uint32_t(seen.size()));
        use.ofTrial.push_back(entry->second);
        if (!isNew) continue;
        Setting& setting = use.settings.emplace_back();
        for (std::size_t at = 0; at < columns.size(); ++at)
            setting.push_back(axis.vocabularies[at].meaningOf(trials, std::bit_cast<double>(bits[at])));
    }
    return use;
}

bool isTuned(const KnobLayout& knob, const Trials& trials) {
    return Space::over({knob}, {&trials}).combinations() > 1;
}

Space Space::over(const std::vector<KnobLayout>& knobs, const std::vector<const Trials*>& sources) {
    Space space;
    for (const KnobLayout& knob : knobs) {
        Axis& axis = space.axes.emplace_back(Axis{knob});
        for (const std::string& column : knob.columns) {
            Vocabulary& vocabulary = axis.vocabularies.emplace_back(column);
            for (const Trials* source : sources) vocabulary.add(*source);
        }
        for (const Trials* source : sources) append(axis.settings, useOf(axis, *source).settings);
        std::ranges::sort(axis.settings);
        axis.settings.erase(std::ranges::unique(axis.settings).begin(), axis.settings.end());
    }
    return space;
}

Configurations Space::configurationsOf(const Trials& trials) const {
    Configurations configurations(trials.size(), Configuration(axes.size()));
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const KnobUse use = useOf(axes[axis], trials);
        std::vector<std::uint32_t> indices;
        indices.reserve(use.settings.size());
        for (const Setting& setting : use.settings) indices.push_back(axes[axis].find(setting).value());
        for (std::size_t trial = 0; trial < trials.size(); ++trial)
            configurations[trial][axis] = indices[use.ofTrial[trial]];
    }
    return configurations;
}

double Space::combinations() const {
    double product = 1;
    for (const Axis& axis : axes) product *= double(axis.settings.size());
    return product;
}

Configurations Space::list() const {
    Configurations all(std::size_t(combinations()), Configuration(axes.size()));
    for (std::size_t index = 0; index < all.size(); ++index)
        for (std::size_t axis = axes.size(), left = index; axis-- > 0; left /= axes[axis].settings.size())
            all[index][axis] = std::uint32_t(left % axes[axis].settings.size());
    return all;
}

Configuration Space::draw(Random& random) const {
    Configuration configuration;
    for (const Axis& axis : axes) configuration.push_back(std::uint32_t(random.below(axis.settings.size())));
    return configuration;
}

Configuration Space::neighbour(Configuration configuration, Random& random) const {
    if (combinations() < 2) return configuration;
    std::size_t axis = random.below(axes.size());
    while (axes[axis].settings.size() < 2) axis = random.below(axes.size());
    const std::size_t length = axes[axis].settings.size();
    configuration[axis] = std::uint32_t((configuration[axis] + 1 + random.below(length - 1)) % length);
    return configuration;
}

Strings Space::columnNames() const {
    Strings names;
    for (const Axis& axis : axes) append(names, axis.knob.columns);
    return names;
}

std::vector<Cell> Space::cells(const Configuration& configuration) const {
    std::vector<Cell> all;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) append(all, axes[axis].settings[configuration[axis]]);
    return all;
}

Measurements Measurements::merged(const Configurations& configurations, NumberSpan costs) {
    Measurements result;
    std::map<Configuration, std::size_t> places;
    Numbers successes;
    for (std::size_t trial = 0; trial < costs.size(); ++trial) {
        const auto [entry, isNew] = places.try_emplace(configurations[trial], result.size());
        if (isNew) {
            result.configurations.push_back(configurations[trial]);
            result.costs.push_back(undefined);
            successes.push_back(0);
        }
        if (std::isnan(costs[trial])) continue;
        double& mean = result.costs[entry->second];
        const double count = ++successes[entry->second];
        mean = count == 1 ? costs[trial] : mean + (costs[trial] - mean) / count;
    }
    return result;
}

Measurements Measurements::of(const Space& space, const Trials& log) {
    const Trials finished = log.finished();
    Measurements result = merged(space.configurationsOf(finished), finished.costs);
    result.areRunTimes = log.areRunTimes;
    if (finished.size() == log.size()) return result;
    const Configurations all = space.configurationsOf(log);
    std::set<Configuration> seen(result.configurations.begin(), result.configurations.end());
    for (const TrialState state : {TrialState::Pruned, TrialState::Pending})
        for (std::size_t trial = 0; trial < log.size(); ++trial)
            if (log.states[trial] == state && seen.insert(all[trial]).second)
                (state == TrialState::Pruned ? result.pruned : result.pending).push_back(all[trial]);
    return result;
}

Configurations Measurements::tried() const {
    Configurations all = configurations;
    append(all, pruned);
    append(all, pending);
    return all;
}

std::size_t Measurements::failures() const {
    return std::ranges::count_if(costs, [](double cost) { return std::isnan(cost); });
}

} // namespace core::tuning
