#include "core/search/comparison.h"

#include "core/validation/bootstrap.h"

#include <cmath>

namespace core {
namespace {

/// For runs of one fold, which both resample alike.
double marginOverResamples(const Run& first, const Run& second, Metric metric, const Control& control) {
    const auto resampled = [&](const Run& run) {
        const FoldResult& fold = *run.folds.front();
        const std::size_t resamples = resampleCount(fold.samples.size(), 2'000'000);
        return valuesOf(bootstrapScores(run, testSetsOf(*run.data, fold), resamples, 0, control.quiet()), metric);
    };
    Numbers differences = resampled(second);
    std::ranges::transform(differences, resampled(first), differences.begin(), std::minus{});
    const auto count = double(definedValues(differences).size());
    return count < 2 ? undefined : studentCritical(count - 1) * spread(differences) * std::sqrt(count / (count - 1));
}

Difference::Outcome outcomeOf(const Difference& difference, Metric metric) {
    const auto [low, high] = difference.interval;
    if (low == 0 && high == 0) return Difference::Outcome::Equal;
    if (!(low > 0 || high < 0)) return Difference::Outcome::Unclear;
    return (low > 0) == infoOf(metric).lowerIsBetter ? Difference::Outcome::FirstIsBetter
                                                     : Difference::Outcome::SecondIsBetter;
}

bool isSameNumber(double one, double other) {
    return one == other || (std::isnan(one) && std::isnan(other));
}

bool testsOnFile(const Run& run) {
    return run.folds.size() == 1 && run.folds.front()->samples.front() >= run.data->ownSize();
}

/// Whether both were judged on the same rows of a test file, with the same labels, whatever they were trained on.
bool shareTestRows(const Run& first, const Run& second) {
    const Dataset& one = *first.data;
    const Dataset& other = *second.data;
    if (!testsOnFile(first) || !testsOnFile(second) || one.kind != other.kind) return false;
    const std::size_t ownRows = one.source()->rows();
    const std::size_t otherRows = other.source()->rows();
    const auto isSameRow = [&](std::size_t a, std::size_t b) { return a - ownRows == b - otherRows; };
    return std::ranges::equal(
        first.folds.front()->samples, second.folds.front()->samples, [&](std::size_t a, std::size_t b) {
            if (!std::ranges::equal(one.rowsOf(a), other.rowsOf(b), isSameRow)) return false;
            if (hasClasses(one.kind))
                return one.classes[std::size_t(one.targets[a])] == other.classes[std::size_t(other.targets[b])];
            // A task's place decides how its rows are resampled.
            if (one.kind == Kind::Ranking && (one.tasks.of[a] != other.tasks.of[b] ||
                                              one.directions[one.tasks.of[a]] != other.directions[other.tasks.of[b]]))
                return false;
            return isSameNumber(one.targets[a], other.targets[b]);
        });
}

} // namespace

bool haveSameLabels(const Dataset& one, const Dataset& other) {
    if (&one == &other) return true;
    return one.kind == other.kind && one.rows == other.rows && one.classes == other.classes &&
           one.directions == other.directions && (one.kind != Kind::Ranking || one.tasks.of == other.tasks.of) &&
           std::ranges::equal(one.targets, other.targets, isSameNumber);
}

std::string obstacleTo(const Run& first, const Run& second, Metric metric) {
    if (!shareTestRows(first, second)) {
        if (!haveSameLabels(*first.data, *second.data)) return "they were made on different rows or labels";
        const auto holdOutSame = [](const SharedFold& a, const SharedFold& b) { return a->samples == b->samples; };
        if (!std::ranges::equal(first.folds, second.folds, holdOutSame))
            return "their folds differ. Give both the same split, folds, repeats and seed";
    }
    if (titleOf(metric, first.experiment.model.at) != titleOf(metric, second.experiment.model.at) ||
        (metric == Metric::ARecall && first.recallRule() != second.recallRule()))
        return "they define this metric differently. Give both the same top n (⟦at⟧) and recall rule (⟦as-original⟧)";
    const DecisionSettings& one = first.experiment.decision;
    const DecisionSettings& other = second.experiment.decision;
    const auto positiveOf = [](const Run& run) { return run.folds.front()->predictions.threshold.positive; };
    if ((metric == Metric::ExpectedCost &&
         (one.falseAlarmCost != other.falseAlarmCost || one.missCost != other.missCost)) ||
        (metric == Metric::IntervalWidth && one.interval != other.interval) ||
        (!kindInfo(first.data->kind).has(metric) && positiveOf(first) != positiveOf(second)))
        return "they define this metric differently. Give both the same positive class, costs and interval";
    return {};
}

Difference pairedDifference(const Run& first, const Run& second, Metric metric, const Control& control) {
    Difference difference{.first = valueOf(first.scores, metric),
                          .second = valueOf(second.scores, metric),
                          .obstacle = obstacleTo(first, second, metric)};
    difference.value = difference.second - difference.first;
    if (difference.obstacle.empty() && std::isnan(difference.value))
        difference.obstacle = "the metric is undefined for one of them";
    if (!difference.obstacle.empty()) return difference;

    for (std::size_t fold = 0; fold < first.folds.size(); ++fold)
        difference.byFold.push_back(valueOf(second.foldScores[fold], metric) - valueOf(first.foldScores[fold], metric));
    // The overall scores may then rest on different folds.
    if (definedValues(difference.byFold).size() < difference.byFold.size()) difference.value = mean(difference.byFold);
    const Interval overFolds = foldInterval(difference.byFold, first.testToTrain());
    const double margin = first.folds.size() == 1 ? marginOverResamples(first, second, metric, control)
                                                  : (overFolds.high - overFolds.low) / 2;
    difference.interval = {difference.value - margin, difference.value + margin};
    difference.outcome = outcomeOf(difference, metric);
    return difference;
}

Difference differenceToBaseline(const Run& run, Metric metric) {
    Difference difference{.first = valueOf(run.scores, metric), .second = valueOf(run.baseline, metric)};
    difference.value = difference.second - difference.first;
    if (std::isnan(difference.value)) return difference;
    if (const auto own = run.intervals.find(metric); own != run.intervals.end())
        difference.interval = {difference.second - own->second.high, difference.second - own->second.low};
    difference.outcome = outcomeOf(difference, metric);
    return difference;
}

SharedRun judgedBy(const SharedRun& run, std::optional<Metric> metric) {
    if (!run || run->experiment.metric == metric || (metric && !run->scores.contains(*metric))) return run;
    auto judged = std::make_shared<Run>(*run);
    judged->experiment.metric = metric;
    judged->counterpart = judgedBy(run->counterpart, metric);
    return judged;
}

} // namespace core
