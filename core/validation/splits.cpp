#include "core/validation/splits.h"

#include "core/base/random.h"
#include "core/data/speeds.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

using Assignment = std::vector<std::uint32_t>;
/// Sets of samples that stay in one fold, in order of first occurrence.
using Units = std::vector<Indices>;

constexpr std::size_t mostRepeats = 1000;

Indices configurationsOf(const Dataset& data) {
    return data.isTrialLog() ? configurationIds(data) : allIndices(data.size());
}

/// The groups, joined wherever identical configurations lie in two of them.
Units groupUnits(const Dataset& data) {
    Indices parent = allIndices(data.groups.names.size());
    const auto rootOf = [&](std::size_t group) {
        while (parent[group] != group) group = parent[group] = parent[parent[group]];
        return group;
    };
    if (data.isTrialLog())
        for (const Indices& same : positionsByKey(configurationIds(data)))
            for (const std::size_t sample : same)
                parent[rootOf(data.groups.of[sample])] = rootOf(data.groups.of[same[0]]);
    Indices roots = data.groups.of;
    for (std::size_t& group : roots) group = rootOf(group);
    return positionsByKey(roots);
}

void requireEnough(const Dataset& data, std::size_t folds, std::size_t units, std::string_view noun) {
    if (folds <= units) return;
    throw InputError(data.table->location(),
                     fmt::format("{} need at least as many {}s, and it has {}.{}", counted(folds, "fold"), noun, units,
                                 units < 2 ? " Add more data." : fmt::format(" Choose at most {} (⟦folds⟧).", units)));
}

void checkClassSizes(const Dataset& data, std::size_t folds, Strings& warnings) {
    Indices sizes(data.classes.size());
    for (const double target : data.targets) ++sizes[static_cast<std::size_t>(target)];
    if (const std::size_t largest = std::ranges::max(sizes); largest < folds)
        throw InputError(data.table->location(data.targetName()),
                         fmt::format("its largest class has {}, too few for {} folds. Choose fewer (⟦folds⟧), another "
                                     "target (⟦target⟧) or regression (⟦kind⟧).",
                                     counted(largest, "row"), folds));
    Strings small;
    for (std::size_t index = 0; index < sizes.size(); ++index)
        if (sizes[index] > 1 && sizes[index] < folds) small.push_back(inQuotes(data.classes[index]));
    if (!small.empty())
        warnings.push_back(
            fmt::format("Some folds test no row of {}, as there are fewer than {}.", listed(small), folds));
}

/// Deals the units out in turn, one class or task after another, so that any two folds differ by at most one of each.
Assignment dealShuffled(const Dataset& data, const Indices& unitOf, std::size_t folds, Random random) {
    Indices strata(std::ranges::max(unitOf) + 1);
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        if (hasClasses(data.kind)) strata[unitOf[sample]] = static_cast<std::size_t>(data.targets[sample]);
        if (data.kind == Kind::Ranking) strata[unitOf[sample]] = data.tasks.of[sample];
    }
    Assignment foldOfUnit(strata.size());
    std::size_t dealt = 0;
    for (Indices& units : positionsByKey(strata)) {
        random.shuffle(units);
        for (const std::size_t unit : units) foldOfUnit[unit] = dealt++ % folds;
    }
    return gather(foldOfUnit, unitOf);
}

/// Gives each unit, in random order, to the fold that is smallest so far.
Assignment dealBalanced(const Dataset& data, const Units& units, std::size_t folds, Random random) {
    Indices order = allIndices(units.size());
    random.shuffle(order);
    Assignment foldOf(data.size());
    Indices sizes(folds);
    for (const std::size_t unit : order) {
        const auto smallest = std::ranges::min_element(sizes);
        *smallest += units[unit].size();
        for (const std::size_t sample : units[unit]) foldOf[sample] = smallest - sizes.begin();
    }
    return foldOf;
}

Assignment holdOutLater(const Dataset& data) {
    const Units units = positionsByKey(configurationsOf(data));
    Indices taskOfUnit;
    taskOfUnit.reserve(units.size());
    for (const Indices& unit : units) taskOfUnit.push_back(data.tasks.isSet() ? data.tasks.of[unit.front()] : 0);
    Assignment foldOf(data.size(), Splits::neverTested);
    for (const Indices& task : positionsByKey(taskOfUnit))
        for (std::size_t at = task.size() * 7 / 10; at < task.size(); ++at)
            for (const std::size_t sample : units[task[at]]) foldOf[sample] = 0;
    if (std::ranges::count(foldOf, Splits::neverTested) == 0)
        throw InputError(data.table->location(), "the later split leaves nothing to train on. Add more rows.");
    return foldOf;
}

/// Folds are numbered in the sorted order of their names, numbers as numbers.
Assignment takeFromColumn(const Dataset& data) {
    const Strings& names = data.givenFolds.names;
    if (names.size() < 2)
        throw InputError(data.table->location(data.roles.foldColumn),
                         "every row is in one fold. Give the column at least two different values.");
    Indices order = allIndices(names.size());
    std::ranges::sort(order, {}, [&](std::size_t index) {
        const double number = parsePlainNumber(names[index]).value_or(infinity);
        return std::pair(std::isnan(number) ? infinity : number, names[index]);
    });
    Assignment numberOf(names.size());
    for (std::size_t fold = 0; fold < order.size(); ++fold) numberOf[order[fold]] = fold;
    return gather(numberOf, data.givenFolds.of);
}

Split suitableSplit(const Dataset& data, std::size_t folds, Strings& warnings) {
    if (data.groups.isSet()) return Split::Grouped;
    if (data.kind != Kind::Ranking || data.tasks.names.size() < 2) return Split::Shuffled;
    const std::size_t largest = std::ranges::max(positionsByKey(data.tasks.of), {}, &Indices::size).size();
    if (largest < smallestScoredGroup || largest / folds >= smallestScoredGroup) return Split::Shuffled;
    warnings.emplace_back("The tasks are too small to cut into folds, so whole tasks are held out (⟦split by-task⟧).");
    return Split::ByTask;
}

Units taskUnits(const Dataset& data, std::size_t& folds, Strings& warnings) {
    const std::size_t tasks = data.tasks.names.size();
    if (tasks < 2)
        throw InputError(data.table->location(), "the by-task split needs at least two tasks. Name their column "
                                                 "(⟦task-column⟧), add more logs, or choose another split (⟦split⟧).");
    if (tasks < folds) warnings.push_back(fmt::format("There are only {} tasks, so there are {} folds.", tasks, tasks));
    folds = std::min(folds, tasks);
    return positionsByKey(data.tasks.of);
}

void shuffleFolds(const Dataset& data, const Experiment& experiment, Splits& splits, Strings& warnings) {
    const Indices unitOf = configurationsOf(data);
    requireEnough(data, splits.folds, std::ranges::max(unitOf) + 1,
                  data.isTrialLog()  ? "distinct configuration"
                  : data.hasBlocks() ? "block"
                                     : "row");
    if (hasClasses(data.kind)) checkClassSizes(data, splits.folds, warnings);
    for (std::size_t repeat = 0; repeat < experiment.repeats; ++repeat)
        splits.foldOf.push_back(dealShuffled(data, unitOf, splits.folds, Random(experiment.seed, {repeat})));
}

void balanceFolds(const Dataset& data, const Experiment& experiment, Splits& splits, Strings& warnings) {
    const bool grouped = splits.split == Split::Grouped;
    if (grouped && !data.groups.isSet()) throw InputError("The grouped split needs a column of groups (⟦group⟧).");
    const Units units = grouped ? groupUnits(data) : taskUnits(data, splits.folds, warnings);
    requireEnough(data, splits.folds, units.size(), "group");
    for (std::size_t repeat = 0; repeat < experiment.repeats; ++repeat)
        splits.foldOf.push_back(dealBalanced(data, units, splits.folds, Random(experiment.seed, {repeat})));
}

void warnOfCuts(const Indices& keys, const Assignment& foldOf, std::string_view noun, Strings& warnings) {
    const std::size_t cut = std::ranges::count_if(positionsByKey(keys), [&](const Indices& samples) {
        return std::ranges::any_of(samples, [&](std::size_t sample) { return foldOf[sample] != foldOf[samples[0]]; });
    });
    if (cut > 0)
        warnings.push_back(
            fmt::format("These folds put {} on both sides of a split, which flatters the model.", counted(cut, noun)));
}

} // namespace

Indices Splits::heldOut(std::size_t repeat, std::size_t fold) const {
    Indices samples;
    for (std::size_t sample = 0; sample < foldOf[repeat].size(); ++sample)
        if (foldOf[repeat][sample] == fold) samples.push_back(sample);
    return samples;
}

Indices complementOf(IndexSpan samples, std::size_t count) {
    Indices others;
    others.reserve(count - samples.size());
    std::ranges::set_difference(allIndices(count), samples, std::back_inserter(others));
    return others;
}

Splits makeSplits(const Dataset& data, const Experiment& experiment, Strings& warnings) {
    if (experiment.folds < 2) throw InputError("Cross-validation needs at least two folds (⟦folds⟧).");
    if (experiment.repeats < 1 || experiment.repeats > mostRepeats)
        throw InputError(fmt::format("Choose from 1 to {} (⟦repeats⟧).", counted(mostRepeats, "repeat")));

    Splits splits{experiment.split, experiment.folds};
    if (data.givenFolds.isSet()) {
        if (splits.split) throw InputError("Choose a split (⟦split⟧) or a column of folds (⟦fold-column⟧), not both.");
        splits.folds = data.givenFolds.names.size();
        splits.foldOf.assign(experiment.repeats, takeFromColumn(data));
        if (experiment.repeats > 1)
            warnings.emplace_back("Every repeat has the column's folds; only the model's seed differs.");
        if (data.isTrialLog()) warnOfCuts(configurationIds(data), splits.foldOf[0], "repeated configuration", warnings);
    } else {
        if (!splits.split) splits.split = suitableSplit(data, splits.folds, warnings);
        if (splits.split == Split::Later) {
            splits = {Split::Later, 1, {holdOutLater(data)}};
            if (experiment.repeats > 1) warnings.emplace_back("The later split tests once, so there is one repeat.");
        } else if (splits.split == Split::Shuffled) {
            shuffleFolds(data, experiment, splits, warnings);
        } else {
            balanceFolds(data, experiment, splits, warnings);
        }
    }
    warnOfCuts(data.groups.of, splits.foldOf[0], "group", warnings);
    return splits;
}

} // namespace core
