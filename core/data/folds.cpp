#include "core/data/folds.h"

#include "core/data/speeds.h"
#include "core/data/stretches.h"

#include <algorithm>
#include <set>

namespace core {
namespace {

Units unitsByKey(IndexSpan samples, IndexSpan keys) {
    Units units = positionsByKey(keys);
    for (Indices& unit : units) unit = gather(samples, unit);
    return units;
}

Indices weighedSamples(const Dataset& data, IndexSpan samples) {
    Indices weighed(samples.begin(), samples.end());
    if (!data.weights.empty()) std::erase_if(weighed, [&](std::size_t sample) { return data.weights[sample] == 0; });
    return weighed;
}

Units innerUnits(const Dataset& data, IndexSpan samples) {
    return data.groups.isSet() ? groupUnits(data, samples) : configurationUnits(data, samples);
}

/// Tests the first `most` of the candidates, passing over any that holds all that training has left of a class.
Fold holdOutUnits(const Dataset& data, const Indices& samples, const Units& candidates, std::size_t most) {
    Indices classSizes(std::max<std::size_t>(1, data.classes.size()));
    const auto sizeOfClass = [&](std::size_t sample) -> std::size_t& {
        return classSizes[hasClasses(data.kind) ? std::size_t(data.targets[sample]) : 0];
    };
    for (const std::size_t sample : samples) ++sizeOfClass(sample);
    Fold fold;
    for (auto unit = candidates.begin(); unit != candidates.end() && most > 0; ++unit) {
        bool emptiesClass = false;
        for (const std::size_t sample : *unit) emptiesClass = --sizeOfClass(sample) == 0 || emptiesClass;
        if (emptiesClass) {
            for (const std::size_t sample : *unit) ++sizeOfClass(sample);
        } else {
            append(fold.test, *unit);
            --most;
        }
    }
    std::ranges::sort(fold.test);
    std::ranges::set_difference(samples, fold.test, std::back_inserter(fold.training));
    return fold;
}

/// Up to `most` folds, which together test about `share` of the samples.
std::vector<Fold> innerFoldsInTime(const Dataset& data, IndexSpan samples, std::size_t most, double share,
                                   std::size_t gap) {
    gap = std::min(gap, std::size_t((1 - share) * double(samples.size()) / 2));
    std::vector<Fold> folds;
    for (std::size_t count = most; folds.empty() && count > 0; --count) {
        folds = foldsInTime(data, samples,
                            {count, [=](std::size_t rows) { return std::size_t(share * double(rows)) / count; }, gap});
        for (Fold& fold : folds) {
            if (!hasClasses(data.kind)) break;
            std::set<double> known;
            for (const std::size_t sample : fold.training) known.insert(data.targets[sample]);
            std::erase_if(fold.test, [&](std::size_t sample) {
                return known.size() < 2 || !known.contains(data.targets[sample]);
            });
        }
        std::erase_if(folds, [](const Fold& fold) { return fold.training.empty() || fold.test.empty(); });
    }
    return folds.empty() && gap > 0 ? innerFoldsInTime(data, samples, most, share, gap / 2) : folds;
}

} // namespace

Units configurationUnits(const Dataset& data, IndexSpan samples) {
    if (!data.isTrialLog()) return unitsByKey(samples, allIndices(samples.size()));
    Units units = unitsByKey(samples, gather(configurationIds(data), samples));
    std::ranges::sort(units);
    return units;
}

Units groupUnits(const Dataset& data, IndexSpan samples) {
    Indices parent = allIndices(data.groups.names.size());
    const auto rootOf = [&](std::size_t sample) {
        std::size_t group = data.groups.of[sample];
        while (parent[group] != group) group = parent[group] = parent[parent[group]];
        return group;
    };
    if (data.isTrialLog())
        for (const Indices& same : configurationUnits(data, samples))
            for (const std::size_t sample : same) parent[rootOf(sample)] = rootOf(same.front());
    Indices roots;
    for (const std::size_t sample : samples) roots.push_back(rootOf(sample));
    return unitsByKey(samples, roots);
}

std::vector<Indices> dealStratified(const Dataset& data, const Units& units, std::size_t folds, Random random) {
    Indices strata(units.size());
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
        if (hasClasses(data.kind)) strata[unit] = std::size_t(data.targets[units[unit].back()]);
        if (data.kind == Kind::Ranking) strata[unit] = data.tasks.of[units[unit].back()];
    }
    std::vector<Indices> hands(folds);
    std::size_t dealt = 0;
    for (Indices& stratum : positionsByKey(strata)) {
        random.shuffle(stratum);
        for (const std::size_t unit : stratum) append(hands[dealt++ % folds], units[unit]);
    }
    return hands;
}

std::vector<Indices> dealBalanced(const Units& units, std::size_t folds, Random random) {
    Indices order = allIndices(units.size());
    random.shuffle(order);
    std::vector<Indices> hands(folds);
    for (const std::size_t unit : order) append(*std::ranges::min_element(hands, {}, &Indices::size), units[unit]);
    return hands;
}

std::vector<Fold> innerFolds(const Dataset& data, IndexSpan samples, std::size_t count, Random random,
                             std::size_t gap) {
    const Indices weighed = weighedSamples(data, samples);
    if (data.hasTime() || gap > 0) {
        std::vector<Fold> stretches = innerFoldsInTime(data, weighed, count, 0.5, gap);
        std::ranges::reverse(stretches);
        return stretches;
    }
    const Units units = innerUnits(data, weighed);
    Indices unitOf(data.size());
    for (std::size_t unit = 0; unit < units.size(); ++unit)
        for (const std::size_t sample : units[unit]) unitOf[sample] = unit;
    std::vector<Fold> folds;
    for (const Indices& hand :
         data.groups.isSet() ? dealBalanced(units, count, random) : dealStratified(data, units, count, random)) {
        Fold fold = holdOutUnits(data, weighed, unitsByKey(hand, gather(unitOf, hand)), SIZE_MAX);
        if (!fold.test.empty()) folds.push_back(std::move(fold));
    }
    return folds;
}

Fold innerHoldOut(const Dataset& data, IndexSpan samples, double share, Random random, std::size_t gap) {
    const Indices weighed = weighedSamples(data, samples);
    if (data.hasTime() || gap > 0) {
        const std::vector<Fold> latest = innerFoldsInTime(data, weighed, 1, share, gap);
        return latest.empty() ? Fold{weighed, {}} : latest.front();
    }
    Units units = innerUnits(data, weighed);
    random.shuffle(units);
    return holdOutUnits(data, weighed, units, std::max<std::size_t>(1, std::size_t(share * double(units.size()))));
}

} // namespace core
