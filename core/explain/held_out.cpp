#include "core/explain/held_out.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

std::size_t largestTaskWith(const Dataset& data, IndexSpan samples, const std::vector<FeatureId>& needed) {
    std::vector<std::pair<std::size_t, std::size_t>> counts(data.tasks.names.size()); // With the features, and in all.
    for (const std::size_t sample : samples) {
        const auto isAbsent = [&](FeatureId feature) {
            return std::isnan(feature.valueIn(*data.table, data.firstRow(sample)));
        };
        auto& [having, all] = counts[data.tasks.of[sample]];
        having += std::ranges::any_of(needed, isAbsent) ? 0 : 1;
        ++all;
    }
    return std::ranges::max_element(counts) - counts.begin();
}

} // namespace

HeldOut::HeldOut(const Run& run, const Focus& focus, std::size_t most, const std::vector<FeatureId>& needed) {
    const Dataset& data = *run.data;
    std::vector<SharedFold> folds = run.folds;
    std::erase_if(folds, [](const SharedFold& fold) { return fold->repeat > 0 || !fold->model; });
    Indices tested;
    for (const SharedFold& fold : folds) append(tested, fold->samples);
    std::optional<std::size_t> task;
    if (data.kind == Kind::Ranking) task = focus.task ? *focus.task : largestTaskWith(data, tested, needed);
    const auto isOfOtherTask = [&](std::size_t sample) { return task && data.tasks.of[sample] != *task; };
    std::erase_if(tested, isOfOtherTask);
    std::ranges::sort(tested);
    const Indices chosen = Random(0).sample(tested, most);

    for (const SharedFold& fold : folds) {
        Part part{fold->model};
        std::ranges::set_intersection(fold->samples, chosen, std::back_inserter(part.samples));
        if (part.samples.empty()) continue;
        for (std::size_t at = 0; task && at < fold->samples.size(); ++at)
            if (!isOfOtherTask(fold->samples[at])) part.rivals.push_back(fold->predictions.values[at]);
        std::ranges::sort(part.rivals);
        append(samples, part.samples);
        parts.push_back(std::move(part));
    }
    if (hasClasses(data.kind)) ofClass = std::min(focus.ofClass, data.classes.size() - 1);
    if (data.kind == Kind::Binary && focus.ofClass > 1) ofClass = run.folds.front()->predictions.threshold.positive;
    output = ofClass ? "Probability of " + data.classes[*ofClass]
             : task  ? "Predicted percentile (1 is best)"
                     : "Predicted " + data.targetName();
    description = (chosen.size() < tested.size() ? "a sample of " : "") +
                  counted(chosen.size(), data.hasBlocks() ? "held-out block" : "held-out row");
    if (task && data.tasks.names.size() > 1) description += " of the task " + inQuotes(data.tasks.names[*task]);
}

double HeldOut::outputOf(const Part& part, const Predictions& predicted, std::size_t at) const {
    if (ofClass) return predicted.probability(at, *ofClass);
    if (part.rivals.empty()) return predicted.values[at];
    const auto equal = std::ranges::equal_range(part.rivals, predicted.values[at]);
    return (double(equal.begin() - part.rivals.begin()) + double(equal.size()) / 2) / double(part.rivals.size());
}

} // namespace core
