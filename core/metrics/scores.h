#pragma once

#include "core/base/names.h"
#include "core/metrics/picks.h"
#include "core/metrics/predictions.h"

#include <map>

namespace core {

enum class Metric {
    Accuracy,
    Auc,
    LogLoss,
    F1Macro,
    Rmse,
    Mae,
    R2,
    ARecall,
    Spearman,
    Kendall,
    PairwiseAccuracy,
    Top1Slowdown,
    Top5Slowdown,
    PeakScore,
    BalancedAccuracy,
    AveragePrecision,
    Brier,
    Mape,
    Precision,
    Recall,
    ExpectedCost,
    Coverage,
    IntervalWidth,
};

inline constexpr Names<Metric, 23> metricNames{"metric",
                                               {"accuracy",
                                                "auc",
                                                "log_loss",
                                                "f1_macro",
                                                "rmse",
                                                "mae",
                                                "r2",
                                                "a_recall",
                                                "spearman",
                                                "kendall",
                                                "pairwise_accuracy",
                                                "top1_slowdown",
                                                "top5_slowdown",
                                                "peak_score",
                                                "balanced_accuracy",
                                                "average_precision",
                                                "brier",
                                                "mape",
                                                "precision",
                                                "recall",
                                                "expected_cost",
                                                "coverage",
                                                "interval_width"}};

/// How a score is shown to people.
enum class ScoreFormat { Decimals, Percentage, InTargetUnit };

struct MetricInfo {
    std::string_view title; ///< One that ends in "@" is followed by the n of the top-n metrics.
    bool lowerIsBetter;
    double lowest;
    double highest;
    std::string_view meaning;
    ScoreFormat format = ScoreFormat::Decimals;
    std::string_view inSentence; ///< The title within a sentence, where that differs.
};

[[nodiscard]] const MetricInfo& infoOf(Metric metric);
/// Such as "a-recall@32".
[[nodiscard]] std::string titleOf(Metric metric, std::size_t at);
/// The same within a sentence: "log loss", but "RMSE".
[[nodiscard]] std::string phraseOf(Metric metric, std::size_t at);

/// A metric that has no value on the given rows is undefined, never 0.
using Scores = std::map<Metric, double>;

/// MAPE is undefined if a true value is 0.
[[nodiscard]] Scores regressionScores(NumberSpan predicted, NumberSpan truth);
/// `truth` holds class indices. With several classes, AUC and average precision are the means of each class against the
/// rest, and the Brier score sums over the classes. With two, all three are those of the positive class.
[[nodiscard]] Scores classificationScores(const Predictions& predicted, NumberSpan truth);
/// For the items of one task. Slowdowns and the peak score need labels that are `ratios` of speed.
[[nodiscard]] Scores rankingScores(NumberSpan scores, NumberSpan speeds, std::size_t at, RecallRule rule, bool ratios);

[[nodiscard]] double rmse(NumberSpan predicted, NumberSpan truth);
[[nodiscard]] double logLoss(const Predictions& predicted, NumberSpan truth);

/// Each metric's mean over those of `parts` in which it is defined.
[[nodiscard]] Scores meanScores(std::span<const Scores> parts);
[[nodiscard]] Numbers valuesOf(std::span<const Scores> parts, Metric metric);

} // namespace core
