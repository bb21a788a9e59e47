#pragma once

#include "core/validation/experiment.h"

/// What an experiment's DecisionSettings mean for its checks and its scores.
namespace core {

/// The index of the class with this name: as it is spelt, or else in any letter case or as an equal number.
[[nodiscard]] std::optional<std::size_t> findClass(const Dataset& data, const std::string& name);

/// Throws InputError if the decision or the metric does not suit the data, and adds to `warnings`.
void checkDecision(const Dataset& data, const Experiment& experiment, Strings& warnings);

/// The threshold that needs no training rows: the one that was set, or where the costs break even, or 0.5.
[[nodiscard]] Threshold statedThreshold(const Dataset& data, const DecisionSettings& decision);

/// The settings that a model was trained with, by which to score it on other rows.
[[nodiscard]] DecisionSettings decisionOf(const ModelCard& card);

/// Those that a run can be judged by: its kind's, and those that its decision adds. Coverage is none of them, since
/// more of it is not better.
[[nodiscard]] std::vector<Metric> metricsOf(Kind kind, const DecisionSettings& decision);
/// What the verdict goes by unless the user picks: the cost if errors have costs, and else the kind's headline.
[[nodiscard]] Metric usualMetric(Kind kind, const DecisionSettings& decision);
/// Throws InputError unless the metric is among metricsOf.
void requireMetric(Kind kind, const DecisionSettings& decision, Metric metric);

/// The scores that the decision adds to the kind's.
[[nodiscard]] Scores decisionScores(const DecisionSettings& decision, const Predictions& predicted, NumberSpan truth);

} // namespace core
