#include "core/validation/decision_notes.h"

#include "core/validation/verdict.h"

#include <fmt/core.h>

namespace core {
namespace {

Numbers thresholdsByFold(const Run& run) {
    Numbers values;
    for (const SharedFold& fold : run.folds) values.push_back(fold->predictions.threshold.value);
    return values;
}

std::string flaggingRule(const Strings& classes, const Threshold& threshold) {
    return fmt::format("A row is predicted as {} if its probability of that is above {}",
                       inQuotes(classes[threshold.positive]), formatRounded(threshold.value));
}

double costAtOneHalf(const Run& run, const ErrorCosts& costs) {
    Numbers byFold;
    for (const SharedFold& fold : run.folds) {
        Predictions predicted = fold->predictions;
        predicted.threshold.value = 0.5;
        byFold.push_back(costs.of(outcomesOf(predicted, gather(run.data->targets, fold->samples))));
    }
    return mean(byFold);
}

std::string thresholdNote(const Run& run) {
    const std::string rule = flaggingRule(run.data->classes, thresholdOf(run));
    const std::optional<ErrorCosts> costs = run.experiment.decision.costs();
    if (!costs) return rule + '.';
    const auto [lowest, highest] = std::ranges::minmax(thresholdsByFold(run));
    const std::string origin =
        run.experiment.judgesGiven() && lowest == costs->breakEven() ? ". There the costs break even"
        : run.folds.size() == 1
            ? ". That was the cheapest within the training rows"
            : fmt::format(" on average. Each fold chose the cheapest within its training rows, from {} to {}",
                          formatRounded(lowest, 2), formatRounded(highest, 2));
    return fmt::format(
        "{}{}. With a false alarm at {} and a miss at {}, a row costs {}, against {} at a threshold of 0.5.", rule,
        origin, formatNumber(costs->falseAlarm), formatNumber(costs->miss),
        formatScore(Metric::ExpectedCost, valueOf(run.scores, Metric::ExpectedCost)),
        formatScore(Metric::ExpectedCost, costAtOneHalf(run, *costs)));
}

std::string intervalNote(const Run& run, double level) {
    const Numbers widths = intervalWidths(run);
    const auto width = [](double value) { return formatScore(Metric::IntervalWidth, value); };
    const double coverage = valueOf(run.scores, Metric::Coverage);
    // Rows count once, however many repeats tested them. The margin allows for the chance in the intervals' own fit.
    const bool fallsShort = wilsonInterval(coverage, widths.size()).high < level - (1 - level) / 10;
    return fmt::format(
        "The {} prediction intervals hold {} of the held-out values. They are {} wide on average, and most are between "
        "{} and {}.{}",
        formatLevel(level), formatScore(Metric::Coverage, coverage), width(valueOf(run.scores, Metric::IntervalWidth)),
        width(quantile(widths, 0.1)), width(quantile(widths, 0.9)),
        fallsShort ? " That is too narrow: the held-out rows are harder to predict than the training rows were." : "");
}

} // namespace

Threshold thresholdOf(const Run& run) {
    Threshold threshold = run.folds.front()->predictions.threshold;
    if (const Numbers values = thresholdsByFold(run); !allEqual(values)) threshold.value = mean(values);
    return threshold;
}

Numbers intervalWidths(const Run& run) {
    Numbers widths = run.rows.high;
    std::ranges::transform(widths, run.rows.low, widths.begin(), std::minus{});
    return widths;
}

std::string formatLevel(double level) {
    return fmt::format("{:g}%", 100 * level);
}

std::string decisionNote(const Run& run) {
    const DecisionSettings& decision = run.experiment.decision;
    if (decision.interval) return intervalNote(run, *decision.interval);
    return decision.setsThreshold() ? thresholdNote(run) : "";
}

std::string decisionNote(const ModelCard& card) {
    if (const std::optional<IntervalRule>& interval = card.decision.interval)
        return fmt::format("Each prediction has a {} interval, from low to high.", formatLevel(interval->level));
    return card.decision.threshold ? flaggingRule(card.classes, *card.decision.threshold) + '.' : "";
}

} // namespace core
