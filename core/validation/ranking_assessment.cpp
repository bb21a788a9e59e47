#include "core/base/parallel.h"
#include "core/validation/assessment.h"
#include "core/validation/noise.h"

#include <fmt/core.h>

namespace core {
namespace {

/// One group with its scores.
struct Graded : Assessment {
    std::size_t fold = 0;
    RankedGroup group;
    std::vector<Scores> resamples; ///< Only where the task is tested once.
};
using Selection = std::vector<const Graded*>;

/// Equal scores count as the expectation over their orders, which is exactly what a random order gives.
Scores scoreRandomOrder(const Run& run, const Speeds& speeds) {
    return rankingScores(Numbers(speeds.values.size()), speeds.values, run.experiment.model.at, RecallRule::Exact,
                         speeds.areRatios);
}

template <class Item> std::vector<Scores> collect(const std::vector<const Item*>& items, Scores Assessment::* part) {
    std::vector<Scores> parts;
    parts.reserve(items.size());
    for (const Assessment* item : items) parts.push_back(item->*part);
    return parts;
}

template <class Item> void average(Assessment& target, const std::vector<const Item*>& items) {
    for (const auto part : {&Assessment::scores, &Assessment::baseline, &Assessment::ceiling})
        target.*part = meanScores(collect(items, part));
}

/// The scorable groups of all folds. The others are counted in their tasks.
std::vector<Graded> gradeGroups(Run& run, const TimingNoise& noise, const Control& control) {
    std::vector<Graded> graded;
    for (std::size_t fold = 0; fold < run.folds.size(); ++fold)
        for (RankedGroup& group : rankedGroups(*run.data, *run.folds[fold])) {
            TaskResult& task = run.tasks[group.task];
            ++(group.scorable ? task.scoredFolds : task.skippedFolds);
            if (group.scorable && allEqual(group.scores)) ++task.constantFolds;
            if (group.scorable) graded.push_back({{}, fold, std::move(group)});
        }
    parallelFor(graded.size(), control.quiet(), [&](std::size_t index, const Control& own) {
        Graded& item = graded[index];
        const TestSet set = testSetOf(*run.data, item.group);
        item.scores = run.score(set.predicted, set.targets, set.task);
        item.baseline = scoreRandomOrder(run, item.group.speeds);
        if (!run.isComplete()) return;
        item.ceiling = noise.ceiling(item.group, run);
        if (run.tasks[item.group.task].scoredFolds == 1) item.resamples = resamplesOf(run, set, own);
    });
    return graded;
}

void describeTasks(Run& run, const TimingNoise& noise) {
    const Dataset& data = *run.data;
    for (const Indices& samples : positionsByKey(data.tasks.of)) {
        TaskResult& task = run.tasks[data.tasks.of[samples.front()]];
        task.samples = samples.size();
        task.failed = samples.size() - definedValues(gather(data.targets, samples)).size();
        task.tiedWithBest = noise.tiedWithBest(samples);
    }
}

/// The overall score of each resample, in a run of one fold.
std::vector<Scores> meanResamples(const std::vector<Graded>& graded) {
    std::vector<Scores> means(graded.empty() ? 0 : graded.front().resamples.size());
    for (std::size_t index = 0; index < means.size(); ++index) {
        std::vector<Scores> tasks;
        tasks.reserve(graded.size());
        for (const Graded& item : graded) tasks.push_back(item.resamples[index]);
        means[index] = meanScores(tasks);
    }
    return means;
}

void warnOfFailedTasks(Run& run) {
    const Dataset& data = *run.data;
    Strings names;
    for (std::size_t index = 0; index < run.tasks.size(); ++index)
        if (run.tasks[index].allFailed()) names.push_back(inQuotes(data.tasks.names[index]));
    if (names.empty()) return;
    run.warnings.push_back(
        names.size() == run.tasks.size()
            ? data.table->location(data.targetName())
                  .describe("no trial has a cost. Find out why the trials fail, or choose another column (⟦cost⟧).")
            : fmt::format(
                  "Every trial of {} {} failed, so the scores leave {} out. Find out why they fail, and measure again.",
                  names.size() == 1 ? "the task" : "the tasks", listed(names, 5), names.size() == 1 ? "it" : "them"));
}

void warnOfUnscored(Run& run, const std::vector<Graded>& graded) {
    std::size_t skipped = 0;
    std::size_t constant = 0;
    for (const TaskResult& task : run.tasks) {
        skipped += task.skippedFolds;
        constant += task.constantFolds;
    }
    if (skipped > 0 && !std::ranges::all_of(run.tasks, &TaskResult::allFailed))
        run.warnings.push_back(fmt::format("Left out of the scores: {} of {} (a task's rows in one fold) that had {}, "
                                           "only failures or only equal values.",
                                           skipped, counted(skipped + graded.size(), "group"),
                                           run.tasks.size() > 1 ? fmt::format("fewer than {} rows", smallestScoredGroup)
                                                                : "a single row"));
    if (constant > 0 && constant < graded.size())
        run.warnings.push_back(fmt::format("All rows got the same prediction in {} of {} (a task's rows in one fold), "
                                           "which counts as a rank correlation of 0.",
                                           constant, counted(graded.size(), "group")));
    const std::size_t missed = std::ranges::count_if(graded, [](const Graded& item) {
        return item.group.speeds.areRatios && std::isnan(item.scores.at(Metric::Top1Slowdown));
    });
    if (missed > 0)
        run.warnings.push_back(fmt::format("The first pick was a failed trial in {} of {}. A slowdown leaves out the "
                                           "groups in which all its picks failed.",
                                           missed, counted(graded.size(), "group")));
}

} // namespace

void assessRanking(Run& run, const Control& control) {
    const TimingNoise noise(*run.data);
    run.tasks.resize(run.data->tasks.names.size());
    describeTasks(run, noise);
    const std::vector<Graded> graded = gradeGroups(run, noise, control);

    std::vector<Selection> ofFold(run.folds.size());
    std::vector<Selection> ofTask(run.tasks.size());
    for (const Graded& item : graded) {
        ofFold[item.fold].push_back(&item);
        ofTask[item.group.task].push_back(&item);
    }
    for (const Selection& items : ofFold) {
        run.foldScores.push_back(meanScores(collect(items, &Assessment::scores)));
        run.foldBaselines.push_back(meanScores(collect(items, &Assessment::baseline)));
    }
    std::vector<const TaskResult*> tasks;
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
        TaskResult& task = run.tasks[index];
        const Selection& items = ofTask[index];
        average(task, items);
        tasks.push_back(&task);
        if (!run.isComplete()) continue;
        task.intervals = items.size() == 1
                             ? intervalsOverResamples(task.scores, items.front()->resamples)
                             : intervalsOverFolds(task.scores, collect(items, &Assessment::scores), run.testToTrain());
    }
    average(run, tasks);
    for (const Metric metric : kindInfo(Kind::Ranking).metrics) run.scores.try_emplace(metric, undefined);
    if (!run.isComplete()) return;
    run.intervals = run.folds.size() == 1 ? intervalsOverResamples(run.scores, meanResamples(graded))
                                          : intervalsOverFolds(run.scores, run.foldScores, run.testToTrain());
    warnOfFailedTasks(run);
    warnOfUnscored(run, graded);
}

} // namespace core
