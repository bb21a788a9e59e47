#pragma once

#include "core/data/roles.h"
#include "core/metrics/scores.h"

namespace core {

/// What scoring needs beside the predictions and the targets. Only ranking looks at it.
struct ScoringRules {
    Direction direction = Direction::Maximize;
    std::size_t at = 32; ///< The n of the top-n metrics.
    RecallRule recallRule = RecallRule::Exact;
};

/// How a kind of target is judged.
struct KindInfo {
    Kind kind;
    std::span<const Metric> metrics;
    Metric headline;           ///< The verdict's, unless the user picks another.
    Metric monitored;          ///< The one that training is watched by.
    std::string_view baseline; ///< As a label: "majority class".
    std::string_view guess;    ///< The baseline within a sentence: "guessing the majority class".
    /// All the metrics, for samples that may be compared with each other: in ranking, those of one task in one fold.
    /// `targets` are as in Dataset.
    Scores (*score)(const Predictions& predicted, NumberSpan targets, const ScoringRules& rules);
    /// The monitored metric alone, which is quicker.
    double (*monitor)(const Predictions& predicted, NumberSpan targets, const ScoringRules& rules);

    [[nodiscard]] bool has(Metric metric) const { return std::ranges::count(metrics, metric) > 0; }
};

[[nodiscard]] const KindInfo& kindInfo(Kind kind);

} // namespace core
