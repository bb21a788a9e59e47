#include "core/validation/ranked_groups.h"

namespace core {
namespace {

void addExtended(Numbers& sum, const Numbers& curve, double weight) {
    for (std::size_t pick = 0; pick < sum.size(); ++pick) sum[pick] += weight * curve[std::min(pick, curve.size() - 1)];
}

} // namespace

std::vector<RankedGroup> rankedGroups(const Dataset& data, const FoldResult& fold) {
    const std::size_t smallest = data.tasks.names.size() > 1 ? smallestScoredGroup : 2;
    std::vector<RankedGroup> groups;
    for (const Indices& positions : data.positionsByTask(fold.samples)) {
        RankedGroup& group = groups.emplace_back();
        group.samples = gather(fold.samples, positions);
        group.task = data.tasks.of[group.samples.front()];
        group.scores = gather(fold.predictions.values, positions);
        group.speeds = relativeSpeeds(gather(data.targets, group.samples), data.directions[group.task]);
        group.scorable = positions.size() >= smallest && !allEqual(group.speeds.values);
    }
    return groups;
}

PickCurve pickCurve(const Run& run, std::optional<std::size_t> task, std::optional<std::size_t> top) {
    std::vector<std::vector<RankedGroup>> folds;
    std::map<std::size_t, double> foldsOfTask;
    std::size_t length = 0;
    for (const SharedFold& fold : run.folds) {
        std::vector<RankedGroup> groups = rankedGroups(*run.data, *fold);
        std::erase_if(groups, [&](const RankedGroup& group) {
            return !group.scorable || task.value_or(group.task) != group.task;
        });
        for (const RankedGroup& group : groups) {
            ++foldsOfTask[group.task];
            length = std::max(length, group.samples.size());
        }
        if (!groups.empty()) folds.push_back(std::move(groups));
    }

    PickCurve result{Numbers(length), Numbers(length, infinity), Numbers(length, -infinity), Numbers(length),
                     Numbers(length)};
    for (const std::vector<RankedGroup>& groups : folds) {
        Numbers ofFold(length);
        for (const RankedGroup& group : groups) {
            const Numbers& labels = group.speeds.values;
            const auto curveOf = [&](NumberSpan scores, RecallRule rule) {
                return top ? topCurve(scores, labels, *top, rule) : recallCurve(scores, labels, rule);
            };
            const double weight = 1 / (foldsOfTask[group.task] * double(foldsOfTask.size()));
            const Numbers curve = curveOf(group.scores, run.recallRule());
            addExtended(ofFold, curve, 1 / double(groups.size()));
            addExtended(result.mean, curve, weight);
            addExtended(result.random, curveOf(Numbers(labels.size()), RecallRule::Exact), weight);
            addExtended(result.perfect, curveOf(labels, run.recallRule()), weight);
        }
        for (std::size_t pick = 0; pick < length; ++pick) {
            result.lowest[pick] = std::min(result.lowest[pick], ofFold[pick]);
            result.highest[pick] = std::max(result.highest[pick], ofFold[pick]);
        }
    }
    return result;
}

} // namespace core
