#include "core/tuning/inferred_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace core::tuning {
namespace {

constexpr std::size_t fewestRealValues = 8;
constexpr std::size_t fewestWholeValues = 12;
/// The share of all combinations from which a log counts as exhaustive, but for what restrictions rule out.
constexpr double exhaustiveShare = 0.1;
/// Two values that should have met this often by chance, and never did, exclude each other.
constexpr double plainlyMissed = 8;

/// The largest distance of the values' distribution from an even one, as in Kolmogorov's test.
double unevenness(const KnobRange& range, const Numbers& sorted) {
    double largest = 0;
    for (std::size_t at = 0; at < sorted.size(); ++at)
        largest = std::max(
            largest, std::abs(range.positionAt(range.nearest(sorted[at])) - double(at) / double(sorted.size() - 1)));
    return largest;
}

/// Equal steps or equal ratios, as in a grid that someone wrote down.
bool isGrid(const Numbers& sorted) {
    const auto isSteady = [&](const auto& step) {
        for (std::size_t at = 2; at < sorted.size(); ++at)
            if (!(std::abs(step(sorted[at], sorted[at - 1]) / step(sorted[1], sorted[0]) - 1) < 0.01)) return false;
        return true;
    };
    return isSteady(std::minus{}) || isSteady(std::divides{});
}

std::optional<KnobRange> rangeBehind(const Axis& axis, const Trials& log) {
    const Column* column = log.find(axis.knob.name);
    if (axis.knob.kind != KnobKind::Value || !column || log.isText(column->name)) return std::nullopt;
    Numbers sorted;
    for (std::size_t setting = 0; setting < axis.size(); ++setting) {
        const KnobValue value = axis.valuesAt(setting).front();
        if (isEmpty(value.meaning)) continue;
        if (!std::holds_alternative<double>(value.typed)) return std::nullopt;
        sorted.push_back(std::get<double>(value.typed));
    }
    const bool isWhole = std::ranges::all_of(sorted, [](double value) { return value == std::trunc(value); });
    if (const auto& declared = axis.knob.range) {
        // Trials that were added by hand, or drawn before the range was narrowed, may lie outside it.
        const KnobRange range{declared->low, declared->high, declared->step, declared->isLog, declared->isWhole};
        const double steps = range.step > 0 ? (range.high - range.low) / range.step : 0;
        if (range.low < range.high && range.step >= 0 && steps < 4e9 && (!range.isLog || range.low > 0) &&
            std::ranges::all_of(sorted, [&](double value) { return range.find(value).has_value(); }))
            return range;
    }
    const std::size_t uses = log.size() - column->missing();
    if (sorted.size() < (isWhole ? fewestWholeValues : fewestRealValues) || 5 * sorted.size() < 3 * uses ||
        isGrid(sorted))
        return std::nullopt;
    KnobRange range{.low = sorted.front(), .high = sorted.back(), .isWhole = isWhole};
    if (!(range.high - range.low < (isWhole ? 4e9 : infinity))) return std::nullopt;
    if (isWhole) {
        std::int64_t step = 0;
        for (const double value : sorted) step = std::gcd(step, std::int64_t(value - range.low));
        range.step = double(step);
    }
    KnobRange logarithmic = range;
    logarithmic.isLog = true;
    const bool mayBeLog = range.low > 0 && range.high > 8 * range.low && std::isfinite(range.high / range.low);
    return mayBeLog && unevenness(logarithmic, sorted) < unevenness(range, sorted) ? logarithmic : range;
}

/// Whether `parent` tells when `child` is in use: by values that recur, or by one threshold on its range.
std::optional<Restriction> ruleBy(const Space& space, std::size_t parent, std::size_t child, std::uint32_t off,
                                  const Configurations& trials) {
    std::map<std::uint32_t, bool> usedAt;
    for (const Configuration& trial : trials)
        if (const bool isUsed = trial[child] != off; usedAt.try_emplace(trial[parent], isUsed).first->second != isUsed)
            return std::nullopt;
    std::size_t changes = 0;
    for (auto next = std::next(usedAt.begin()); next != usedAt.end(); ++next)
        changes += next->second != std::prev(next)->second ? 1 : 0;
    if (changes == 0 || (space.axes[parent].range ? changes > 2 : 2 * usedAt.size() > trials.size()))
        return std::nullopt;
    return Restriction{{parent}, [parent, usedAt](const Configuration& configuration) {
                           const auto above = usedAt.lower_bound(configuration[parent]);
                           return (above == usedAt.end() ? std::prev(above) : above)->second;
                       }};
}

void inferConditions(Space& space, const Configurations& trials, Strings& findings) {
    Indices parents;
    Indices optional;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis)
        (space.axes[axis].find({""}) && space.axes[axis].size() > 1 ? optional : parents).push_back(axis);
    const auto usesOf = [&](std::size_t axis) {
        const std::uint32_t off = *space.axes[axis].find({""});
        return std::ranges::count_if(trials, [&](const Configuration& trial) { return trial[axis] != off; });
    };
    // A knob is in use at least as often as those that depend on it. Of several that fit, the coarsest is the cause.
    std::ranges::stable_sort(optional, std::greater{}, usesOf);
    for (const std::size_t child : optional) {
        std::ranges::stable_sort(parents, {}, [&](std::size_t axis) { return space.axes[axis].size(); });
        const std::uint32_t off = *space.axes[child].find({""});
        for (const std::size_t parent : parents)
            if (std::optional<Restriction> rule = ruleBy(space, parent, child, off, trials)) {
                space.conditions.push_back({child, off, std::move(*rule)});
                findings.push_back(
                    fmt::format("{} depends on {}", space.axes[child].knob.name, space.axes[parent].knob.name));
                break;
            }
        parents.push_back(child);
    }
}

void inferExclusions(Space& space, const Configurations& trials, Strings& findings) {
    if (double(trials.size()) < exhaustiveShare * space.combinations()) return;
    std::vector<Numbers> counts;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        Numbers& own = counts.emplace_back(space.axes[axis].size());
        for (const Configuration& trial : trials) ++own[trial[axis]];
    }
    for (std::size_t b = 1; b < space.axes.size(); ++b)
        for (std::size_t a = 0; a < b; ++a) {
            const std::size_t width = counts[b].size();
            std::vector<bool> allowed(counts[a].size() * width);
            for (std::size_t cell = 0; cell < allowed.size(); ++cell)
                allowed[cell] =
                    counts[a][cell / width] * counts[b][cell % width] < plainlyMissed * double(trials.size());
            for (const Configuration& trial : trials) allowed[trial[a] * width + trial[b]] = true;
            if (std::ranges::count(allowed, false) == 0) continue;
            space.constraints.push_back(
                {{a, b}, [=](const Configuration& each) -> bool { return allowed[each[a] * width + each[b]]; }});
            findings.push_back(fmt::format("some values of {} and {} exclude each other", space.axes[a].knob.name,
                                           space.axes[b].knob.name));
        }
}

} // namespace

Strings inferStructure(Space& space, const Trials& log) {
    Strings findings;
    for (Axis& axis : space.axes) {
        axis.range = rangeBehind(axis, log);
        if (!axis.range) continue;
        std::erase_if(axis.settings, [](const Setting& setting) { return !isEmpty(setting.front()); });
        findings.push_back(fmt::format("{} ranges from {} to {}{}", axis.knob.name, formatRounded(axis.range->low),
                                       formatRounded(axis.range->high), axis.range->isLog ? " on a log scale" : ""));
    }
    const Configurations all = space.configurationsOf(log);
    // A trial that failed or was pruned may have ended before it drew all its knobs.
    std::set<Configuration> complete;
    for (std::size_t trial = 0; trial < all.size(); ++trial)
        if (!std::isnan(log.costs[trial])) complete.insert(all[trial]);
    if (complete.empty()) return findings;
    const std::set<Configuration> distinct(all.begin(), all.end());
    inferConditions(space, {complete.begin(), complete.end()}, findings);
    if (space.conditions.empty()) inferExclusions(space, {distinct.begin(), distinct.end()}, findings);
    space.witnesses.assign(complete.begin(), complete.end());
    return findings;
}

} // namespace core::tuning
