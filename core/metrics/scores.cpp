#include "core/metrics/scores.h"

#include "core/metrics/accuracy.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::array<MetricInfo, 14> metrics{{
    {"Accuracy", false, 0, 1, "The share of held-out rows whose most probable class is the true one."},
    {"AUC", false, 0, 1, "The chance that a row of a class gets a higher probability for it than a row of another."},
    {"Log loss", true, 0, infinity,
     "The mean of minus the log of the true class's probability; sure errors cost most."},
    {"F1 (macro)", false, 0, 1, "The harmonic mean of precision and recall, averaged with every class equal."},
    {"RMSE", true, 0, infinity, "The root of the mean squared error, in the target's unit; large misses weigh most."},
    {"MAE", true, 0, infinity, "The mean size of the error, in the target's unit."},
    {"R²", false, -infinity, 1, "The share of the target's variance that is explained; predicting the mean gives 0."},
    {"a-recall@", false, 0, 1, "The share of the true best m among the first m picks, averaged over m from 1 to n."},
    {"Spearman", false, -1, 1, "The correlation of predicted with true ranks: 1 is the same order, 0 is chance."},
    {"Kendall", false, -1, 1, "The share of pairs in the right order less the share in the wrong one (tau-b)."},
    {"Pairwise accuracy", false, 0, 1, "The share of pairs of unequal trials that are put in the right order."},
    {"Top-1 slowdown", true, 0, infinity, "How much slower the first pick is than the best; 0.1 is 10% slower."},
    {"Top-5 slowdown", true, 0, infinity, "How much slower the best of the first five picks is than the best of all."},
    {"Peak score@", false, 0, 1, "The best speed among the first m picks over the best of all, averaged up to m = n."},
}};

/// By the rank-sum form of the Mann-Whitney statistic.
double aucOfClass(const Predictions& predicted, NumberSpan truth, std::size_t positive) {
    const auto positives = double(std::ranges::count(truth, double(positive)));
    const double pairs = positives * (double(truth.size()) - positives);
    if (pairs == 0) return undefined;
    Numbers probabilities(truth.size());
    for (std::size_t row = 0; row < truth.size(); ++row) probabilities[row] = predicted.probability(row, positive);
    const Numbers positions = averageRanks(probabilities);
    double misordered = -positives * (positives - 1) / 2;
    for (std::size_t row = 0; row < truth.size(); ++row)
        if (truth[row] == double(positive)) misordered += positions[row];
    return 1 - misordered / pairs;
}

double auc(const Predictions& predicted, NumberSpan truth) {
    Numbers areas;
    for (std::size_t positive = predicted.width == 1 ? 1 : 0; positive < predicted.classes(); ++positive)
        areas.push_back(aucOfClass(predicted, truth, positive));
    return mean(areas);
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

} // namespace

const MetricInfo& infoOf(Metric metric) {
    return metrics.at(std::size_t(metric));
}

std::string titleOf(Metric metric, std::size_t at) {
    const std::string_view title = infoOf(metric).title;
    return title.ends_with('@') ? fmt::format("{}{}", title, at) : fmt::format("{}", title);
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
        {Metric::R2, deviation > 0 ? 1 - std::pow(error / deviation, 2) : undefined}};
}

Scores classificationScores(const Predictions& predicted, NumberSpan truth) {
    SoloCommunicator solo;
    Accuracy accuracy;
    accuracy.update(countStep(predicted, truth, solo));
    return {{Metric::Accuracy, truth.empty() ? undefined : accuracy.evaluate()},
            {Metric::Auc, auc(predicted, truth)},
            {Metric::LogLoss, logLoss(predicted, truth)},
            {Metric::F1Macro, f1Macro(predicted, truth)}};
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
