#include "core/search/comparison.h"

#include "core/base/parallel.h"
#include "core/validation/assessment.h"
#include "core/validation/ranked_groups.h"

namespace core {
namespace {

std::string obstacleTo(const Run& first, const Run& second, Metric metric) {
    if (!haveSameLabels(*first.data, *second.data)) return "they were tested on different rows or labels";
    const auto holdOutSame = [](const SharedFold& a, const SharedFold& b) { return a->samples == b->samples; };
    if (!std::ranges::equal(first.folds, second.folds, holdOutSame))
        return "their folds differ. Give both the same split, folds, repeats and seed";
    if (titleOf(metric, first.experiment.model.at) != titleOf(metric, second.experiment.model.at) ||
        (metric == Metric::ARecall && first.recallRule() != second.recallRule()))
        return "they define this metric differently. Give both the same top n (⟦at⟧) and recall rule (⟦as-original⟧)";
    return {};
}

/// Scores resamples of a run's only fold. Equal generators draw the same rows in every run that has this fold.
class Resampler {
public:
    Resampler(const Run& run, Metric metric) : m_run(run), m_fold(*run.folds.front()), m_metric(metric) {
        if (run.data->kind == Kind::Ranking) m_groups = rankedGroups(*run.data, m_fold);
        std::erase_if(m_groups, [](const RankedGroup& group) { return !group.scorable; });
    }

    [[nodiscard]] double score(Random random) const {
        return m_run.data->kind == Kind::Ranking ? scoreRanks(random) : scoreValues(random);
    }

private:
    double scoreValues(Random& random) const {
        const Indices drawn = resample(m_fold.samples.size(), random);
        const Numbers truth = gather(m_run.data->targets, gather(m_fold.samples, drawn));
        Predictions predicted{.width = m_fold.predictions.width};
        for (const std::size_t row : drawn) append(predicted.values, m_fold.predictions.row(row));
        return valueOf(hasClasses(m_run.data->kind) ? classificationScores(predicted, truth)
                                                    : regressionScores(predicted.values, truth),
                       m_metric);
    }

    double scoreRanks(Random& random) const {
        Numbers perTask;
        for (const RankedGroup& group : m_groups) {
            const Indices drawn = resample(group.samples.size(), random);
            const Speeds speeds = relativeSpeeds(gather(m_run.data->targets, gather(group.samples, drawn)),
                                                 m_run.data->directions[group.task]);
            perTask.push_back(valueOf(rankingScores(gather(group.scores, drawn), speeds.values,
                                                    m_run.experiment.model.at, m_run.recallRule(), speeds.areRatios),
                                      m_metric));
        }
        return mean(perTask);
    }

    const Run& m_run;
    const FoldResult& m_fold;
    Metric m_metric;
    std::vector<RankedGroup> m_groups;
};

double marginOverResamples(const Run& first, const Run& second, Metric metric, const Control& control) {
    const Resampler one(first, metric);
    const Resampler other(second, metric);
    Numbers differences(std::clamp<std::size_t>(2'000'000 / first.folds.front()->samples.size(), 20, 200));
    parallelFor(differences.size(), control, [&](std::size_t index, const Control&) {
        const Random random(0, {index});
        differences[index] = other.score(random) - one.score(random);
    });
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

} // namespace

bool haveSameLabels(const Dataset& one, const Dataset& other) {
    if (&one == &other) return true;
    const auto isSame = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return one.kind == other.kind && one.rows == other.rows && one.classes == other.classes &&
           one.directions == other.directions && (one.kind != Kind::Ranking || one.tasks.of == other.tasks.of) &&
           std::ranges::equal(one.targets, other.targets, isSame);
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

} // namespace core
