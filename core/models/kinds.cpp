#include "core/models/kinds.h"

#include "core/data/speeds.h"
#include "core/metrics/ranks.h"

namespace core {
namespace {

constexpr std::array regressionMetrics{Metric::Rmse, Metric::Mae, Metric::R2, Metric::Mape};
constexpr std::array classMetrics{
    Metric::Accuracy,         Metric::Auc,  Metric::LogLoss, Metric::F1Macro, Metric::BalancedAccuracy,
    Metric::AveragePrecision, Metric::Brier};
constexpr std::array rankingMetrics{Metric::ARecall,          Metric::Spearman,     Metric::Kendall,
                                    Metric::PairwiseAccuracy, Metric::Top1Slowdown, Metric::Top5Slowdown,
                                    Metric::PeakScore};

Scores scoreNumbers(const Predictions& predicted, NumberSpan targets, const ScoringRules& /*rules*/) {
    return regressionScores(predicted.values, targets);
}

double monitorNumbers(const Predictions& predicted, NumberSpan targets, const ScoringRules& /*rules*/) {
    return rmse(predicted.values, targets);
}

Scores scoreClasses(const Predictions& predicted, NumberSpan targets, const ScoringRules& /*rules*/) {
    return classificationScores(predicted, targets);
}

double monitorClasses(const Predictions& predicted, NumberSpan targets, const ScoringRules& /*rules*/) {
    return logLoss(predicted, targets);
}

Scores scoreRanks(const Predictions& predicted, NumberSpan costs, const ScoringRules& rules) {
    const Speeds speeds = relativeSpeeds(costs, rules.direction);
    return rankingScores(predicted.values, speeds.values, rules.at, rules.recallRule, speeds.areRatios);
}

double monitorRanks(const Predictions& predicted, NumberSpan costs, const ScoringRules& rules) {
    return spearman(predicted.values, relativeSpeeds(costs, rules.direction).values);
}

constexpr std::array<KindInfo, 4> kindTable{{
    {Kind::Regression, regressionMetrics, Metric::Rmse, Metric::Rmse, "mean", "guessing the mean", scoreNumbers,
     monitorNumbers},
    {Kind::Binary, classMetrics, Metric::Accuracy, Metric::LogLoss, "majority class", "guessing the majority class",
     scoreClasses, monitorClasses},
    {Kind::Multiclass, classMetrics, Metric::Accuracy, Metric::LogLoss, "majority class", "guessing the majority class",
     scoreClasses, monitorClasses},
    {Kind::Ranking, rankingMetrics, Metric::Spearman, Metric::Spearman, "random order", "a random order", scoreRanks,
     monitorRanks},
}};

} // namespace

const KindInfo& kindInfo(Kind kind) {
    return *std::ranges::find(kindTable, kind, &KindInfo::kind);
}

} // namespace core
