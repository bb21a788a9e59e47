#include "core/tuning/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace core::tuning {
namespace {

Cell cellOf(const Column* column, double value) {
    if (std::isnan(value)) return std::string();
    if (column->type != ColumnType::Text) return value;
    std::string text = column->spell(value);
    const std::optional<double> number = parsePlainNumber(text);
    if (number && std::isfinite(*number) && formatNumber(*number) == text) return *number;
    return text;
}

/// Equal for settings that are one value.
Setting keyOf(Setting setting) {
    for (Cell& cell : setting) {
        const std::string* text = std::get_if<std::string>(&cell);
        if (!text) continue;
        if (*text == "true" || *text == "True" || *text == "TRUE")
            cell = 1.0;
        else if (*text == "false" || *text == "False" || *text == "FALSE")
            cell = 0.0;
    }
    return setting;
}

} // namespace

std::optional<std::uint32_t> Axis::find(const Setting& setting) const {
    const Setting key = keyOf(setting);
    const auto found = std::ranges::lower_bound(settings, key, {}, keyOf);
    if (found == settings.end() || keyOf(*found) != key) return std::nullopt;
    return std::uint32_t(found - settings.begin());
}

std::string spell(const Setting& setting) {
    Strings parts;
    for (const Cell& cell : setting)
        parts.push_back(isEmpty(cell) ? "unset"
                                      : std::visit([](const auto& value) { return fmt::format("{}", value); }, cell));
    return parts.size() == 1 ? parts.front() : fmt::format("[{}]", joined(parts, ", "));
}

KnobUse useOf(const KnobLayout& knob, const Trials& trials) {
    std::vector<const Column*> columns;
    columns.reserve(knob.columns.size());
    for (const std::string& name : knob.columns) columns.push_back(trials.find(name));
    KnobUse use;
    std::map<std::vector<std::uint64_t>, std::uint32_t> seen; // By the values' bits, since NaN has no order.
    std::vector<std::uint64_t> bits(columns.size());
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        for (std::size_t at = 0; at < columns.size(); ++at)
            bits[at] = std::bit_cast<std::uint64_t>(columns[at] ? columns[at]->values[trial] : undefined);
        const auto [entry, isNew] = seen.try_emplace(bits, std::uint32_t(seen.size()));
        use.ofTrial.push_back(entry->second);
        if (!isNew) continue;
        Setting& setting = use.settings.emplace_back();
        for (std::size_t at = 0; at < columns.size(); ++at)
            setting.push_back(cellOf(columns[at], std::bit_cast<double>(bits[at])));
    }
    return use;
}

Space Space::over(const std::vector<KnobLayout>& knobs, const std::vector<const Trials*>& sources) {
    Space space;
    for (const KnobLayout& knob : knobs) {
        std::map<Setting, Setting> spellings;
        for (const Trials* source : sources)
            for (const Setting& setting : useOf(knob, *source).settings) spellings.try_emplace(keyOf(setting), setting);
        Axis& axis = space.axes.emplace_back(Axis{knob});
        for (auto& [key, setting] : spellings) axis.settings.push_back(std::move(setting));
    }
    return space;
}

Configurations Space::configurationsOf(const Trials& trials) const {
    Configurations configurations(trials.size(), Configuration(axes.size()));
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const KnobUse use = useOf(axes[axis].knob, trials);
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

std::size_t Measurements::failures() const {
    return std::ranges::count_if(costs, [](double cost) { return std::isnan(cost); });
}

} // namespace core::tuning
