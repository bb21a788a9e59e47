#include "core/tuning/analysis/tuned_log.h"

#include "core/data/speeds.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace core::tuning {
namespace {

void rankTrials(TunedTask& task) {
    const Numbers& costs = task.trials.costs;
    const double sign = task.trials.direction == Direction::Maximize ? -1 : 1;
    Indices order;
    double least = undefined;
    for (std::size_t trial = 0; trial < costs.size(); ++trial) {
        if (!std::isnan(costs[trial])) order.push_back(trial);
        least = std::fmin(least, sign * costs[trial]);
        task.bestSoFar.push_back(sign * least);
    }
    std::ranges::stable_sort(
        order, {}, [&](std::size_t trial) { return std::pair(!task.trials.isConfirmed(trial), sign * costs[trial]); });
    std::set<std::size_t> seen;
    for (const std::size_t trial : order)
        if (seen.insert(task.configurations[trial]).second) task.ranking.push_back(trial);
}

} // namespace

double TunedTask::slowdown(double cost, double other) const {
    if (!(cost > 0 && other > 0)) return undefined;
    return trials.direction == Direction::Maximize ? other / cost : cost / other;
}

std::string TunedTask::spell(double cost) const {
    return trials.inSeconds ? formatSeconds(cost) : formatRounded(cost, 4);
}

TunedLog TunedLog::of(SharedDataset dataset, const Control& control) {
    std::vector<Trials> all = trialsOfEveryTask(*dataset);
    control.check();
    std::vector<TaskProfile> profiles = profileTasks(*dataset);
    const Indices ids = configurationIds(*dataset);
    Indices idOfRow(dataset->table->rows());
    for (std::size_t sample = 0; sample < dataset->size(); ++sample) idOfRow[dataset->firstRow(sample)] = ids[sample];
    TunedLog log{std::move(dataset)};
    for (Trials& trials : all) {
        control.check();
        const auto profile = std::ranges::find(profiles, trials.task, &TaskProfile::name);
        Indices configurations = gather(idOfRow, trials.rows);
        rankTrials(log.tasks.emplace_back(TunedTask{std::move(trials), *profile, std::move(configurations)}));
    }
    return log;
}

SharedDataset TunedLog::withFilesAsTasks(const SharedDataset& dataset) {
    const Table& whole = *dataset->table;
    if (whole.sources.size() < 2 || !dataset->isTrialLog() || !dataset->roles.task.empty()) return dataset;
    Dataset split = *dataset;
    split.tasks = {};
    LevelIndex files;
    for (std::size_t sample = 0; sample < split.size(); ++sample)
        split.tasks.of.push_back(
            std::size_t(files.valueOf(whole.locate(split.firstRow(sample)).file, split.tasks.names)));
    split.directions.assign(split.tasks.names.size(), dataset->directions.front());
    return std::make_shared<const Dataset>(std::move(split));
}

bool TunedLog::inSeconds() const {
    return std::ranges::all_of(tasks, [](const TunedTask& task) { return task.trials.inSeconds; });
}

double TunedLog::leastBest() const {
    double least = undefined;
    for (const TunedTask& task : tasks) least = std::fmin(least, task.best());
    return least;
}

std::size_t TunedLog::largestTask() const {
    return std::ranges::max_element(tasks, {}, [](const TunedTask& task) { return task.trials.size(); }) -
           tasks.begin();
}

} // namespace core::tuning
