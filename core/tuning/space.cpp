#include "core/tuning/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace core::tuning {
namespace {

constexpr std::size_t repairAttempts = 12;

std::uint32_t drawSetting(const Axis& axis, Random& random) {
    return axis.range ? axis.range->indexAt(random.uniform()) : std::uint32_t(random.below(axis.size()));
}

} // namespace

std::optional<std::uint32_t> Axis::find(const Setting& setting) const {
    if (const double* number = std::get_if<double>(&setting.front()); number && range) return range->find(*number);
    const auto found = std::ranges::lower_bound(settings, setting);
    if (found == settings.end() || *found != setting) return std::nullopt;
    return rangeSize() + std::uint32_t(found - settings.begin());
}

std::vector<KnobValue> Axis::valuesAt(std::size_t setting) const {
    if (setting < rangeSize()) {
        const double value = range->valueAt(std::uint32_t(setting));
        return {{value, value, spellNumber(value, range->isWhole)}};
    }
    std::vector<KnobValue> values;
    values.reserve(vocabularies.size());
    for (std::size_t at = 0; at < vocabularies.size(); ++at)
        values.push_back(vocabularies[at].valueOf(settings[setting - rangeSize()][at]));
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
    Configurations configurations;
    for (std::optional<Configuration>& each : place(trials)) configurations.push_back(std::move(each).value());
    return configurations;
}

std::vector<std::optional<Configuration>> Space::place(const Trials& trials) const {
    std::vector<std::optional<Configuration>> placed(trials.size(), Configuration(axes.size()));
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const KnobUse use = useOf(axes[axis], trials);
        std::vector<std::optional<std::uint32_t>> indices;
        indices.reserve(use.settings.size());
        for (const Setting& setting : use.settings) indices.push_back(axes[axis].find(setting));
        for (std::size_t trial = 0; trial < trials.size(); ++trial)
            if (const auto index = indices[use.ofTrial[trial]]; index && placed[trial])
                (*placed[trial])[axis] = *index;
            else
                placed[trial].reset();
    }
    for (std::optional<Configuration>& each : placed)
        if (each && !switchOff(*each)) each.reset();
    return placed;
}

bool Space::hasRanges() const {
    return std::ranges::any_of(axes, [](const Axis& axis) { return axis.range.has_value(); });
}

double Space::combinations() const {
    double product = 1;
    for (const Axis& axis : axes) product *= double(axis.size());
    return product;
}

Configurations Space::list() const {
    Configurations all;
    Configuration each(axes.size());
    for (std::size_t index = 0, count = std::size_t(combinations()); index < count; ++index) {
        for (std::size_t axis = axes.size(), left = index; axis-- > 0; left /= axes[axis].size())
            each[axis] = std::uint32_t(left % axes[axis].size());
        const auto isMet = [&](const Condition& one) { return one.when.holds(each) == (each[one.axis] != one.off); };
        if (std::ranges::all_of(conditions, isMet) && !broken(each)) all.push_back(each);
    }
    return all;
}

bool Space::switchOff(Configuration& configuration) const {
    bool isComplete = true;
    for (const Condition& condition : conditions)
        if (!condition.when.holds(configuration))
            configuration[condition.axis] = condition.off;
        else if (configuration[condition.axis] == condition.off)
            isComplete = false;
    return isComplete;
}

const Restriction* Space::broken(const Configuration& configuration) const {
    const auto found = std::ranges::find_if(constraints, [&](const auto& one) { return !one.holds(configuration); });
    return found == constraints.end() ? nullptr : &*found;
}

bool Space::repair(Configuration& configuration, Random& random, std::size_t attempts) const {
    for (;; --attempts) {
        for (const Condition& condition : conditions) {
            std::uint32_t& setting = configuration[condition.axis];
            if (!condition.when.holds(configuration))
                setting = condition.off;
            else
                while (setting == condition.off) setting = drawSetting(axes[condition.axis], random);
        }
        const Restriction* constraint = broken(configuration);
        if (!constraint || attempts == 0 || constraint->axes.empty()) return !constraint;
        const std::size_t axis = constraint->axes[random.below(constraint->axes.size())];
        configuration[axis] = drawSetting(axes[axis], random);
    }
}

Configuration Space::drawFreely(Random& random) const {
    Configuration configuration;
    configuration.reserve(axes.size());
    for (const Axis& axis : axes) configuration.push_back(drawSetting(axis, random));
    return configuration;
}

Configuration Space::draw(Random& random) const {
    Configuration drawn = drawFreely(random);
    if (repair(drawn, random, repairAttempts)) return drawn;
    // The knobs that no constraint looks at stay as they were drawn, if that can be.
    const Configuration& witness = witnesses.at(random.below(witnesses.size()));
    for (const Restriction& constraint : constraints)
        for (const std::size_t axis : constraint.axes) drawn[axis] = witness[axis];
    return neighbour(repair(drawn, random, 0) ? drawn : witness, random);
}

Configuration Space::neighbour(const Configuration& configuration, Random& random) const {
    if (combinations() < 2) return configuration;
    std::size_t axis = random.below(axes.size());
    while (axes[axis].size() < 2) axis = random.below(axes.size());
    const std::size_t length = axes[axis].size();
    Configuration moved = configuration;
    moved[axis] = axes[axis].range ? drawSetting(axes[axis], random)
                                   : std::uint32_t((moved[axis] + 1 + random.below(length - 1)) % length);
    return repair(moved, random, repairAttempts) ? moved : configuration;
}

Strings Space::columnNames() const {
    Strings names;
    for (const Axis& axis : axes) append(names, axis.knob.columns);
    return names;
}

std::vector<Cell> Space::cells(const Configuration& configuration) const {
    std::vector<Cell> all;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        for (const KnobValue& value : axes[axis].valuesAt(configuration[axis])) all.push_back(value.meaning);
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
    const std::vector<std::optional<Configuration>> placed = space.place(log);
    const auto stateOf = [&](std::size_t trial) {
        return log.states.empty() ? TrialState::Complete : log.states[trial];
    };
    Configurations finished;
    Numbers costs;
    for (std::size_t trial = 0; trial < log.size(); ++trial) {
        if (!placed[trial] || stateOf(trial) == TrialState::Pruned || stateOf(trial) == TrialState::Pending) continue;
        finished.push_back(*placed[trial]);
        costs.push_back(log.costs[trial]);
    }
    Measurements result = merged(finished, costs);
    result.areRunTimes = log.areRunTimes;
    std::set<Configuration> seen(result.configurations.begin(), result.configurations.end());
    for (const TrialState state : {TrialState::Pruned, TrialState::Pending})
        for (std::size_t trial = 0; trial < log.size(); ++trial)
            if (placed[trial] && stateOf(trial) == state && seen.insert(*placed[trial]).second)
                (state == TrialState::Pruned ? result.pruned : result.pending).push_back(*placed[trial]);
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
