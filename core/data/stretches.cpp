#include "core/data/stretches.h"

#include <algorithm>

namespace core {
namespace {

/// The units that are cut together, each list in the order of time.
std::vector<Units> timelinesOf(const Dataset& data, IndexSpan samples) {
    Units units = configurationUnits(data, samples);
    if (!data.tasks.isSet() || (data.hasTime() && !data.isTrialLog())) return {std::move(units)};
    std::vector<Units> timelines(data.tasks.names.size());
    for (Indices& unit : units) timelines[data.tasks.of[unit.front()]].push_back(std::move(unit));
    return timelines;
}

/// The positions in a timeline at which a new time begins, the first included.
Indices changesOfTime(const Dataset& data, const Units& timeline) {
    Indices changes{0};
    for (std::size_t at = 1; at < timeline.size(); ++at)
        if (!data.hasTime() || data.timeOf(timeline[at].front()) != data.timeOf(timeline[at - 1].front()))
            changes.push_back(at);
    return changes;
}

/// Where each stretch starts, and then where the last ends. With too few changes, the last stretch takes all.
Indices stretchBounds(const Indices& changes, std::size_t size, const Stretches& stretches) {
    Indices bounds(stretches.count, 0);
    bounds.push_back(size);
    if (changes.size() <= stretches.count) return bounds;
    const std::size_t length = std::max<std::size_t>(1, stretches.length(size));
    std::size_t change = 0;
    for (std::size_t index = 0; index < stretches.count; ++index) {
        const std::size_t left = stretches.count - index;
        const std::size_t wanted = size - std::min(size, left * length);
        std::size_t nearest = std::ranges::upper_bound(changes, wanted) - changes.begin() - 1;
        if (nearest + 1 < changes.size() && changes[nearest + 1] - wanted < wanted - changes[nearest]) ++nearest;
        change = std::clamp(nearest, change + 1, changes.size() - left);
        bounds[index] = changes[change];
    }
    return bounds;
}

} // namespace

std::vector<Fold> foldsInTime(const Dataset& data, IndexSpan samples, const Stretches& stretches) {
    std::vector<Fold> folds(stretches.count);
    for (const Units& timeline : timelinesOf(data, samples)) {
        const Indices changes = changesOfTime(data, timeline);
        const Indices bounds = stretchBounds(changes, timeline.size(), stretches);
        for (std::size_t index = 0; index < folds.size(); ++index) {
            const std::size_t start = bounds[index];
            for (std::size_t at = start; at < bounds[index + 1]; ++at) append(folds[index].test, timeline[at]);
            const std::size_t end =
                *std::prev(std::ranges::upper_bound(changes, start - std::min(start, stretches.gap)));
            // A configuration may have been measured again later.
            const auto isEarlier = [&](std::size_t sample) {
                return !data.hasTime() || data.timeOf(sample) < data.timeOf(timeline[end].front());
            };
            for (std::size_t at = 0; at < end; ++at)
                std::ranges::copy_if(timeline[at], std::back_inserter(folds[index].training), isEarlier);
        }
    }
    for (Fold& fold : folds) {
        std::ranges::sort(fold.training);
        std::ranges::sort(fold.test);
    }
    return folds;
}

} // namespace core
