#include "core/validation/decision.h"

#include "core/models/kinds.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

void checkThreshold(const Dataset& data, const DecisionSettings& decision, Strings& warnings) {
    if (data.kind != Kind::Binary)
        throw InputError(fmt::format("A threshold is for two classes, and this is {}. Leave out ⟦{}⟧, or choose "
                                     "another target (⟦target⟧).",
                                     kindNames(data.kind),
                                     decision.threshold          ? "threshold"
                                     : decision.positive.empty() ? "error-costs"
                                                                 : "positive"));
    if (decision.threshold && !(*decision.threshold >= 0 && *decision.threshold <= 1))
        throw InputError(fmt::format("A threshold is a probability from 0 to 1, such as 0.2, not {} (⟦threshold⟧).",
                                     *decision.threshold));
    if (decision.falseAlarmCost.has_value() != decision.missCost.has_value())
        throw InputError(fmt::format("A threshold from costs needs both. Give the other too (⟦{}⟧).",
                                     decision.missCost ? "false-alarm-cost" : "miss-cost"));
    if (const std::optional<ErrorCosts> costs = decision.costs()) {
        if (decision.threshold)
            throw InputError(
                "The costs choose a threshold, and another is set by hand. Give either ⟦threshold⟧ or ⟦error-costs⟧.");
        if (!(costs->falseAlarm > 0 && costs->miss > 0 && std::isfinite(costs->falseAlarm + costs->miss)))
            throw InputError(fmt::format("Each error must cost a finite amount above 0, not {} and {} (⟦error-costs⟧).",
                                         costs->falseAlarm, costs->miss));
    }
    if (!decision.positive.empty() && !findClass(data, decision.positive))
        throw InputError(data.table->location(data.targetName()),
                         fmt::format("there is no class {}. Choose {} or {} (⟦positive⟧).", inQuotes(decision.positive),
                                     inQuotes(data.classes[0]), inQuotes(data.classes[1])));
    if (decision.positive.empty() && 2 * std::ranges::count(data.targets, 1.0) > std::ssize(data.targets))
        warnings.push_back(fmt::format("The threshold flags {}, which is the commoner class. If you mean to flag {}, "
                                       "make that the positive class (⟦positive⟧).",
                                       inQuotes(data.classes[1]), inQuotes(data.classes[0])));
}

void checkInterval(const Dataset& data, const Experiment& experiment) {
    if (data.kind != Kind::Regression)
        throw InputError(fmt::format("Prediction intervals are for regression, and this is {}. Leave out ⟦interval⟧, "
                                     "or choose another kind (⟦kind⟧).",
                                     kindNames(data.kind)));
    if (experiment.judgesGiven())
        throw InputError("Prediction intervals are fitted with a model, and these predictions were made elsewhere. "
                         "Leave out ⟦interval⟧.");
    if (const double level = *experiment.decision.interval; !(level > 0 && level < 1))
        throw InputError(
            fmt::format("An interval covers a share between 0 and 1, such as 0.9, not {} (⟦interval⟧).", level));
}

} // namespace

std::optional<std::size_t> findClass(const Dataset& data, const std::string& name) {
    const std::optional<double> number = parsePlainNumber(name);
    auto found = std::ranges::find(data.classes, name);
    if (found == data.classes.end())
        found = std::ranges::find_if(data.classes, [&](const std::string& own) {
            return equalIgnoringCase(own, name) || (number && number == parsePlainNumber(own));
        });
    return found == data.classes.end() ? std::nullopt : std::optional<std::size_t>(found - data.classes.begin());
}

void checkDecision(const Dataset& data, const Experiment& experiment, Strings& warnings) {
    if (experiment.decision.setsThreshold()) checkThreshold(data, experiment.decision, warnings);
    if (experiment.decision.interval) checkInterval(data, experiment);
    if (experiment.metric) requireMetric(data.kind, experiment.decision, *experiment.metric);
}

Threshold statedThreshold(const Dataset& data, const DecisionSettings& decision) {
    return {decision.threshold.value_or(decision.costs().value_or(ErrorCosts{}).breakEven()),
            decision.positive.empty() ? 1 : findClass(data, decision.positive).value_or(1)};
}

DecisionSettings decisionOf(const ModelCard& card) {
    const auto& [threshold, interval, costs] = card.decision;
    if (interval) return {.interval = interval->level};
    if (!threshold) return {};
    const std::string& positive = card.classes[threshold->positive];
    if (costs) return {.positive = positive, .falseAlarmCost = costs->falseAlarm, .missCost = costs->miss};
    return {positive, threshold->value};
}

std::vector<Metric> metricsOf(Kind kind, const DecisionSettings& decision) {
    std::vector<Metric> metrics;
    append(metrics, kindInfo(kind).metrics);
    if (kind == Kind::Binary && decision.setsThreshold())
        metrics.insert(metrics.end(), {Metric::Precision, Metric::Recall});
    if (kind == Kind::Binary && decision.costs()) metrics.push_back(Metric::ExpectedCost);
    if (kind == Kind::Regression && decision.interval) metrics.push_back(Metric::IntervalWidth);
    return metrics;
}

Metric usualMetric(Kind kind, const DecisionSettings& decision) {
    return kind == Kind::Binary && decision.costs() ? Metric::ExpectedCost : kindInfo(kind).headline;
}

void requireMetric(Kind kind, const DecisionSettings& decision, Metric metric) {
    const std::vector<Metric> metrics = metricsOf(kind, decision);
    if (std::ranges::count(metrics, metric) > 0) return;
    Strings names;
    for (const Metric own : metrics) names.push_back(metricNames(own));
    const bool couldHave =
        std::ranges::count(metricsOf(kind, {.falseAlarmCost = 1, .missCost = 1, .interval = 0.5}), metric) > 0;
    const char* lacking = kind == Kind::Regression         ? "interval"
                          : metric == Metric::ExpectedCost ? "error-costs"
                                                           : "threshold";
    throw InputError(fmt::format("A {} run has no {}{}. Choose from (⟦metric⟧): {}.", kindNames(kind),
                                 metricNames(metric), couldHave ? fmt::format(" without ⟦{}⟧", lacking) : "",
                                 listed(names)));
}

Scores decisionScores(const DecisionSettings& decision, const Predictions& predicted, NumberSpan truth) {
    if (predicted.hasIntervals()) return intervalScores(predicted, truth);
    if (!decision.setsThreshold()) return {};
    const Outcomes outcomes = outcomesOf(predicted, truth);
    Scores scores{{Metric::Precision, outcomes.precision()}, {Metric::Recall, outcomes.recall()}};
    if (const std::optional<ErrorCosts> costs = decision.costs()) scores[Metric::ExpectedCost] = costs->of(outcomes);
    return scores;
}

} // namespace core
