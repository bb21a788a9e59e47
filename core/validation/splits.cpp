#include "core/validation/splits.h"

#include "core/data/stretches.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::size_t mostRepeats = 1000;

/// Cuts some samples of a dataset into folds.
class Splitter {
public:
    Splitter(const Dataset& data, IndexSpan samples, const Experiment& experiment, Strings& warnings)
        : m_data(data),
          m_samples(samples),
          m_experiment(experiment),
          m_warnings(warnings),
          m_splits{experiment.split, experiment.folds} {}

    Splits split() {
        if (m_data.givenFolds.isSet()) {
            takeFromColumn();
        } else if (m_data.table->test && !m_splits.split) {
            testOnce({complementOf(m_samples, m_data.size())});
        } else {
            if (!m_splits.split) m_splits.split = suitableSplit();
            if (followsTime(m_splits.split))
                followTime();
            else if (m_splits.split == Split::Shuffled)
                shuffle();
            else
                balance();
        }
        if (m_experiment.gap > 0 && !followsTime(m_splits.split))
            throw InputError(
                "A gap (⟦gap⟧) lies between earlier and later rows. Choose such a split (⟦split rolling⟧), or no gap.");
        if (m_data.groups.isSet()) warnOfCuts(unitsOf(m_data.groups), "group");
        if (m_samples.size() < m_data.size() && m_splits.training.empty()) listTraining();
        return std::move(m_splits);
    }

private:
    [[nodiscard]] Units unitsOf(const Partition& partition) const {
        if (!partition.isSet()) return {};
        Units units = positionsByKey(gather(partition.of, m_samples));
        for (Indices& unit : units) unit = gather(m_samples, unit);
        return units;
    }

    /// Takes the samples that each fold tests.
    void addRepeat(const std::vector<Indices>& tests) {
        m_splits.folds = tests.size();
        auto& foldOf = m_splits.foldOf.emplace_back(m_data.size(), Splits::neverTested);
        for (std::size_t fold = 0; fold < tests.size(); ++fold)
            for (const std::size_t sample : tests[fold]) foldOf[sample] = fold;
    }

    void listTraining() {
        for (const auto& foldOf : m_splits.foldOf)
            for (std::size_t fold = 0; fold < m_splits.folds; ++fold)
                std::ranges::copy_if(m_samples, std::back_inserter(m_splits.training.emplace_back()),
                                     [&](std::size_t sample) { return foldOf[sample] != fold; });
    }

    Split suitableSplit() {
        if (const Split usual = usualSplit(m_data.roles); usual != Split::Shuffled) return usual;
        const Units tasks = unitsOf(m_data.tasks);
        if (m_data.kind != Kind::Ranking || tasks.size() < 2) return Split::Shuffled;
        const std::size_t largest = std::ranges::max(tasks, {}, &Indices::size).size();
        if (largest < smallestScoredGroup || largest / m_splits.folds >= smallestScoredGroup) return Split::Shuffled;
        m_warnings.emplace_back(
            "The tasks are too small to cut into folds, so whole tasks are held out (⟦split by-task⟧).");
        return Split::ByTask;
    }

    /// Folds are numbered in the sorted order of their names, numbers as numbers.
    void takeFromColumn() {
        if (m_splits.split)
            throw InputError("Choose a split (⟦split⟧) or a column of folds (⟦fold-column⟧), not both.");
        Units tests = unitsOf(m_data.givenFolds);
        if (tests.size() < 2)
            throw InputError(m_data.table->location(m_data.roles.foldColumn),
                             "every row is in one fold. Give the column at least two different values.");
        std::ranges::sort(tests, {}, [&](const Indices& test) {
            const std::string& name = m_data.givenFolds.names[m_data.givenFolds.of[test.front()]];
            const double number = parsePlainNumber(name).value_or(infinity);
            return std::pair(std::isnan(number) ? infinity : number, name);
        });
        for (std::size_t repeat = 0; repeat < m_experiment.repeats; ++repeat) addRepeat(tests);
        if (m_experiment.repeats > 1)
            m_warnings.emplace_back("Every repeat has the column's folds; only the model's seed differs.");
        if (m_data.isTrialLog()) warnOfCuts(configurationUnits(m_data, m_samples), "repeated configuration");
    }

    void testOnce(const std::vector<Indices>& tests) {
        addRepeat(tests);
        if (m_experiment.repeats > 1)
            m_warnings.push_back(fmt::format("The {} tests once, so there is one repeat.",
                                             m_splits.split ? splitNames(*m_splits.split) + " split" : "test file"));
    }

    void followTime() {
        const bool rolls = m_splits.split == Split::Rolling;
        const std::size_t count = rolls ? m_splits.folds : 1;
        if (rolls) requireEnough(configurationUnits(m_data, m_samples), "row");
        const auto length = [=](std::size_t rows) { return rolls ? rows / (count + 1) : rows - rows * 7 / 10; };
        std::vector<Indices> tests;
        for (Fold& fold : foldsInTime(m_data, m_samples, {count, length, m_experiment.gap})) {
            if (fold.training.empty() || fold.test.empty())
                throw InputError(m_data.table->location(m_data.roles.time),
                                 fmt::format("the {} split leaves nothing to train on{}. Add more rows{}{}.",
                                             splitNames(*m_splits.split),
                                             m_data.hasTime() ? ", since rows of one time stay together" : "",
                                             rolls ? ", or choose fewer folds (⟦folds⟧)" : "",
                                             m_experiment.gap > 0 ? ", or a smaller gap (⟦gap⟧)" : ""));
            m_splits.training.push_back(std::move(fold.training));
            tests.push_back(std::move(fold.test));
        }
        testOnce(tests);
        if (hasClasses(m_data.kind)) warnOfLateClasses();
    }

    void warnOfLateClasses() {
        std::vector<bool> isEarly(m_data.classes.size());
        for (const std::size_t sample : m_splits.training.front()) isEarly[std::size_t(m_data.targets[sample])] = true;
        Strings late;
        for (std::size_t index = 0; index < isEarly.size(); ++index)
            if (!isEarly[index]) late.push_back(inQuotes(m_data.classes[index]));
        if (!late.empty())
            m_warnings.push_back(fmt::format(
                "The earliest training rows have no {}, so a model of them never predicts it.", listed(late)));
    }

    void shuffle() {
        const Units units = configurationUnits(m_data, m_samples);
        requireEnough(units, m_data.isTrialLog() ? "distinct configuration" : m_data.hasBlocks() ? "block" : "row");
        if (hasClasses(m_data.kind)) checkClassSizes();
        for (std::size_t repeat = 0; repeat < m_experiment.repeats; ++repeat)
            addRepeat(dealStratified(m_data, units, m_splits.folds, Random(m_experiment.seed, {repeat})));
    }

    void balance() {
        const bool grouped = m_splits.split == Split::Grouped;
        if (grouped && !m_data.groups.isSet())
            throw InputError("The grouped split needs a column of groups (⟦group⟧).");
        const Units units = grouped ? groupUnits(m_data, m_samples) : taskUnits();
        requireEnough(units, "group");
        for (std::size_t repeat = 0; repeat < m_experiment.repeats; ++repeat)
            addRepeat(dealBalanced(units, m_splits.folds, Random(m_experiment.seed, {repeat})));
    }

    /// Also lowers the number of folds to that of the tasks.
    Units taskUnits() {
        Units tasks = unitsOf(m_data.tasks);
        if (tasks.size() < 2)
            throw InputError(m_data.table->location(),
                             "the by-task split needs at least two tasks. Name their column (⟦task-column⟧), add more "
                             "logs, or choose another split (⟦split⟧).");
        if (tasks.size() < m_splits.folds)
            m_warnings.push_back(fmt::format("There are only {0} tasks, so there are {0} folds.", tasks.size()));
        m_splits.folds = std::min(m_splits.folds, tasks.size());
        return tasks;
    }

    void requireEnough(const Units& units, std::string_view noun) const {
        if (m_splits.folds <= units.size()) return;
        const std::string remedy =
            units.size() < 2 ? "Add more data." : fmt::format("Choose at most {} (⟦folds⟧).", units.size());
        throw InputError(m_data.table->location(),
                         fmt::format("{} need at least as many {}s, and it has {}. {}", counted(m_splits.folds, "fold"),
                                     noun, units.size(), remedy));
    }

    void checkClassSizes() {
        const std::size_t folds = m_splits.folds;
        Indices sizes(m_data.classes.size());
        for (const std::size_t sample : m_samples) ++sizes[static_cast<std::size_t>(m_data.targets[sample])];
        if (const std::size_t largest = std::ranges::max(sizes); largest < folds)
            throw InputError(m_data.table->location(m_data.targetName()),
                             fmt::format("its largest class has {}, too few for {} folds. Choose fewer (⟦folds⟧), "
                                         "another target (⟦target⟧) or regression (⟦kind⟧).",
                                         counted(largest, "row"), folds));
        Strings small;
        for (std::size_t index = 0; index < sizes.size(); ++index)
            if (sizes[index] > 1 && sizes[index] < folds) small.push_back(inQuotes(m_data.classes[index]));
        if (!small.empty())
            m_warnings.push_back(
                fmt::format("Some folds test no row of {}, as there are fewer than {}.", listed(small), folds));
    }

    void warnOfCuts(const Units& units, std::string_view noun) {
        const auto& foldOf = m_splits.foldOf.front();
        const std::size_t cut = std::ranges::count_if(units, [&](const Indices& unit) {
            return std::ranges::any_of(unit, [&](std::size_t sample) { return foldOf[sample] != foldOf[unit[0]]; });
        });
        if (cut > 0)
            m_warnings.push_back(fmt::format("These folds put {} on both sides of a split, which flatters the model.",
                                             counted(cut, noun)));
    }

    const Dataset& m_data;
    IndexSpan m_samples;
    const Experiment& m_experiment;
    Strings& m_warnings;
    Splits m_splits;
};

} // namespace

Indices Splits::heldOut(std::size_t repeat, std::size_t fold) const {
    Indices samples;
    for (std::size_t sample = 0; sample < foldOf[repeat].size(); ++sample)
        if (foldOf[repeat][sample] == fold) samples.push_back(sample);
    return samples;
}

Fold Splits::foldAt(std::size_t repeat, std::size_t fold) const {
    Indices test = heldOut(repeat, fold);
    return {training.empty() ? complementOf(test, foldOf[repeat].size()) : training[repeat * folds + fold],
            std::move(test)};
}

Indices complementOf(IndexSpan samples, std::size_t count) {
    Indices others;
    others.reserve(count - samples.size());
    std::ranges::set_difference(allIndices(count), samples, std::back_inserter(others));
    return others;
}

Split usualSplit(const Roles& roles) {
    return !roles.time.empty() ? Split::Rolling : !roles.group.empty() ? Split::Grouped : Split::Shuffled;
}

Splits makeSplits(const Dataset& data, const Experiment& experiment, Strings& warnings) {
    return makeSplits(data, allIndices(data.ownSize()), experiment, warnings);
}

Splits makeSplits(const Dataset& data, IndexSpan samples, const Experiment& experiment, Strings& warnings) {
    if (experiment.folds < 2) throw InputError("Cross-validation needs at least two folds (⟦folds⟧).");
    if (experiment.repeats < 1 || experiment.repeats > mostRepeats)
        throw InputError(fmt::format("Choose from 1 to {} (⟦repeats⟧).", counted(mostRepeats, "repeat")));
    return Splitter(data, samples, experiment, warnings).split();
}

} // namespace core
