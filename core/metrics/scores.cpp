#include "core/metrics/scores.h"

#include "core/metrics/accuracy.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"
#include "core/metrics/thresholds.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

struct MetricEntry {
    Metric metric;
    MetricInfo info;
};

constexpr std::array<MetricEntry, metricNames.words.size()> metricTable{{
    {Metric::Accuracy,
     {"Accuracy", false, 0, 1, "The share of held-out rows whose predicted class is the true one.",
      ScoreFormat::Percentage, "accuracy"}},
    {Metric::BalancedAccuracy,
     {"Balanced accuracy", false, 0, 1,
      "The share of a class's rows that get their true class, averaged with every class equal.",
      ScoreFormat::Percentage, "balanced accuracy"}},
    {Metric::Auc,
     {"AUC", false, 0, 1, "The chance that a row of a class gets a higher probability for it than a row of another."}},
    {Metric::AveragePrecision,
     {"Average precision", false, 0, 1,
      "The area under the precision-recall curve; guessing gives the class's share of the rows.", ScoreFormat::Decimals,
      "average precision"}},
    {Metric::LogLoss,
     {"Log loss", true, 0, infinity,
      "The mean of minus the log of the true class's probability; sure errors cost most.", ScoreFormat::Decimals,
      "log loss"}},
    {Metric::Brier, {"Brier score", true, 0, 2, "The mean squared error of the probabilities."}},
    {Metric::F1Macro,
     {"F1 (macro)", false, 0, 1, "The harmonic mean of precision and recall, averaged with every class equal."}},
    {Metric::Rmse,
     {"RMSE", true, 0, infinity, "The root of the mean squared error, in the target's unit; large misses weigh most.",
      ScoreFormat::InTargetUnit}},
    {Metric::Mae,
     {"MAE", true, 0, infinity, "The mean size of the error, in the target's unit.", ScoreFormat::InTargetUnit}},
    {Metric::Mape,
     {"MAPE", true, 0, infinity,
      "The mean size of the error as a share of the true value; undefined if that is ever 0.",
      ScoreFormat::Percentage}},
    {Metric::R2,
     {"R²", false, -infinity, 1, "The share of the target's variance that is explained; predicting the mean gives 0."}},
    {Metric::ARecall,
     {"a-recall@", false, 0, 1, "The share of the true best m among the first m picks, averaged over m from 1 to n."}},
    {Metric::Spearman,
     {"Spearman", false, -1, 1, "The correlation of predicted with true ranks: 1 is the same order, 0 is chance."}},
    {Metric::Kendall,
     {"Kendall", false, -1, 1, "The share of pairs in the right order less the share in the wrong one (tau-b)."}},
    {Metric::PairwiseAccuracy,
     {"Pairwise accuracy", false, 0, 1, "The share of pairs of unequal trials that are put in the right order.",
      ScoreFormat::Decimals, "pairwise accuracy"}},
    {Metric::Top1Slowdown,
     {"Top-1 slowdown", true, 0, infinity, "How much slower the first pick is than the best; 0.1 is 10% slower.",
      ScoreFormat::Percentage, "top-1 slowdown"}},
    {Metric::Top5Slowdown,
     {"Top-5 slowdown", true, 0, infinity, "How much slower the best of the first five picks is than the best of all.",
      ScoreFormat::Percentage, "top-5 slowdown"}},
    {Metric::PeakScore,
     {"Peak score@", false, 0, 1, "The best speed among the first m picks over the best of all, averaged up to m = n.",
      ScoreFormat::Decimals, "peak score@"}},
    {Metric::Precision,
     {"Precision", false, 0, 1, "The share of the rows above the threshold that are of the positive class.",
      ScoreFormat::Percentage, "precision"}},
    {Metric::Recall,
     {"Recall", false, 0, 1, "The share of the positive class's rows that are above the threshold.",
      ScoreFormat::Percentage, "recall"}},
    {Metric::ExpectedCost,
     {"Cost per row", true, 0, infinity, "What the false alarms and the misses cost, over the number of rows.",
      ScoreFormat::InTargetUnit, "cost per row"}},
    {Metric::Coverage,
     {"Coverage", false, 0, 1, "The share of held-out rows whose true value lies within their prediction interval.",
      ScoreFormat::Percentage, "coverage"}},
    {Metric::IntervalWidth,
     {"Interval width", true, 0, infinity, "The mean width of the prediction intervals, in the target's unit.",
      ScoreFormat::InTargetUnit, "interval width"}},
}};
static_assert(std::ranges::none_of(metricTable, [](const MetricEntry& entry) { return entry.info.title.empty(); }),
              "Every metric needs an entry.");

std::string withTopN(std::string_view title, std::size_t at) {
    return title.ends_with('@') ? fmt::format("{}{}", title, at) : std::string(title);
}

/// By the rank-sum form of the Mann-Whitney statistic.
double aucOfClass(NumberSpan probabilities, NumberSpan isPositive) {
    const auto positives = double(std::ranges::count(isPositive, 1.0));
    const double pairs = positives * (double(isPositive.size()) - positives);
    if (pairs == 0) return undefined;
    const Numbers positions = averageRanks(probabilities);
    double misordered = -positives * (positives - 1) / 2;
    for (std::size_t row = 0; row < isPositive.size(); ++row) misordered += isPositive[row] * positions[row];
    return 1 - misordered / pairs;
}

/// The precision at each threshold, weighted by the recall that it adds.
double averagePrecisionOfClass(NumberSpan probabilities, NumberSpan isPositive) {
    if (std::ranges::count(isPositive, 1.0) == 0) return undefined;
    const std::vector<Outcomes> sweep = sweepThreshold(probabilities, isPositive);
    double area = 0;
    for (std::size_t at = 1; at < sweep.size(); ++at)
        area += (sweep[at].truePositives - sweep[at - 1].truePositives) * sweep[at].precision();
    return area / sweep.back().positives;
}

/// Of the positive class among two, and else the mean of each class against the rest.
double oneAgainstRest(const Predictions& predicted, NumberSpan truth,
                      double (*scoreOf)(NumberSpan probabilities, NumberSpan isPositive)) {
    Numbers scores;
    Numbers probabilities(truth.size());
    Numbers isPositive(truth.size());
    for (std::size_t positive = 0; positive < predicted.classes(); ++positive) {
        if (predicted.width == 1 && positive != predicted.threshold.positive) continue;
        for (std::size_t row = 0; row < truth.size(); ++row) {
            probabilities[row] = predicted.probability(row, positive);
            isPositive[row] = truth[row] == double(positive) ? 1 : 0;
        }
        scores.push_back(scoreOf(probabilities, isPositive));
    }
    return mean(scores);
}

/// Over the classes that occur in the truth.
double balancedAccuracy(const Predictions& predicted, NumberSpan truth) {
    Numbers recalls(predicted.classes());
    Numbers sizes(predicted.classes());
    for (std::size_t row = 0; row < truth.size(); ++row) {
        const auto label = static_cast<std::size_t>(truth[row]);
        ++sizes[label];
        if (predicted.vote(row) == label) ++recalls[label];
    }
    for (std::size_t index = 0; index < sizes.size(); ++index)
        recalls[index] = sizes[index] > 0 ? recalls[index] / sizes[index] : undefined;
    return mean(recalls);
}

/// Over the classes that occur in the truth or in the votes.
double f1Macro(const Predictions& predicted, NumberSpan truth) {
    Numbers twiceRight(predicted.classes());
    Numbers mentions(predicted.classes());
    for (std::size_t row = 0; row < truth.size(); ++row) {
        const std::size_t vote = predicted.vote(row);
        ++mentions[vote];
        ++mentions[static_cast<std::size_t>(truth[row])];
        if (double(vote) == truth[row]) twiceRight[vote] += 2;
    }
    for (std::size_t index = 0; index < mentions.size(); ++index)
        twiceRight[index] = mentions[index] > 0 ? twiceRight[index] / mentions[index] : undefined;
    return mean(twiceRight);
}

template <class Loss> double meanLoss(std::size_t rows, const Loss& lossOf) {
    double sum = 0;
    for (std::size_t row = 0; row < rows; ++row) sum += lossOf(row);
    return rows == 0 ? undefined : sum / double(rows);
}

double brierScore(const Predictions& predicted, NumberSpan truth) {
    return meanLoss(truth.size(), [&](std::size_t row) {
        double sum = 0;
        for (std::size_t index = predicted.width == 1 ? 1 : 0; index < predicted.classes(); ++index)
            sum += std::pow(predicted.probability(row, index) - (truth[row] == double(index) ? 1 : 0), 2);
        return sum;
    });
}

double mape(NumberSpan predicted, NumberSpan truth) {
    const double error =
        meanLoss(truth.size(), [&](std::size_t row) { return std::abs((predicted[row] - truth[row]) / truth[row]); });
    return std::isfinite(error) ? error : undefined;
}

} // namespace

const MetricInfo& infoOf(Metric metric) {
    return std::ranges::find(metricTable, metric, &MetricEntry::metric)->info;
}

std::string titleOf(Metric metric, std::size_t at) {
    return withTopN(infoOf(metric).title, at);
}

std::string phraseOf(Metric metric, std::size_t at) {
    const MetricInfo& info = infoOf(metric);
    return withTopN(info.inSentence.empty() ? info.title : info.inSentence, at);
}

double rmse(NumberSpan predicted, NumberSpan truth) {
    return std::sqrt(meanLoss(truth.size(), [&](std::size_t row) { return std::pow(predicted[row] - truth[row], 2); }));
}

double logLoss(const Predictions& predicted, NumberSpan truth) {
    return meanLoss(truth.size(), [&](std::size_t row) {
        return -std::log(std::max(1e-15, predicted.probability(row, static_cast<std::size_t>(truth[row]))));
    });
}

Scores regressionScores(NumberSpan predicted, NumberSpan truth) {
    const double error = rmse(predicted, truth);
    const double deviation = spread(truth);
    return {
        {Metric::Rmse, error},
        {Metric::Mae, meanLoss(truth.size(), [&](std::size_t row) { return std::abs(predicted[row] - truth[row]); })},
        {Metric::R2, deviation > 0 ? 1 - std::pow(error / deviation, 2) : undefined},
        {Metric::Mape, mape(predicted, truth)}};
}

Scores classificationScores(const Predictions& predicted, NumberSpan truth) {
    SoloCommunicator solo;
    Accuracy accuracy;
    accuracy.update(countStep(predicted, truth, solo));
    return {{Metric::Accuracy, truth.empty() ? undefined : accuracy.evaluate()},
            {Metric::Auc, oneAgainstRest(predicted, truth, aucOfClass)},
            {Metric::LogLoss, logLoss(predicted, truth)},
            {Metric::F1Macro, f1Macro(predicted, truth)},
            {Metric::BalancedAccuracy, balancedAccuracy(predicted, truth)},
            {Metric::AveragePrecision, oneAgainstRest(predicted, truth, averagePrecisionOfClass)},
            {Metric::Brier, brierScore(predicted, truth)}};
}

Scores rankingScores(NumberSpan scores, NumberSpan speeds, std::size_t at, RecallRule rule, bool ratios) {
    const PairCounts pairs = countPairs(scores, speeds);
    return {{Metric::ARecall, aRecall(scores, speeds, at, rule)},
            {Metric::Spearman, spearman(scores, speeds)},
            {Metric::Kendall, pairs.kendall()},
            {Metric::PairwiseAccuracy, pairs.accuracy()},
            {Metric::Top1Slowdown, ratios ? slowdown(scores, speeds, 1) : undefined},
            {Metric::Top5Slowdown, ratios ? slowdown(scores, speeds, 5) : undefined},
            {Metric::PeakScore, ratios ? peakScore(scores, speeds, at) : undefined}};
}

Numbers valuesOf(std::span<const Scores> parts, Metric metric) {
    Numbers values;
    for (const Scores& part : parts) values.push_back(part.contains(metric) ? part.at(metric) : undefined);
    return values;
}

Scores meanScores(std::span<const Scores> parts) {
    Scores means;
    for (const Scores& part : parts)
        for (const auto& [metric, value] : part)
            if (!means.contains(metric)) means[metric] = mean(valuesOf(parts, metric));
    return means;
}

} // namespace core
