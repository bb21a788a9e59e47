#include "core/validation/decision_fitting.h"

#include "core/metrics/statistics.h"
#include "core/validation/decision.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t usualInnerFolds = 5;
/// A model of fewer samples errs more, which widens the intervals. Below this size that shows, so they get twice the
/// folds.
constexpr std::size_t fewSamples = 2000;
/// With so many samples predicted, another inner fold would add more time than precision.
constexpr std::size_t plentyPredicted = 20'000;

/// Samples, ascending, and what was predicted for each by a model that had not seen it.
struct OutOfFold {
    Indices samples;
    Numbers values;
};

OutOfFold predictOutOfFold(const Training& training, std::size_t foldCount = usualInnerFolds) {
    const Dataset& data = training.data;
    const std::vector<Fold> folds =
        innerFolds(data, training.samples, foldCount, Random(training.seed, {2}), training.gap);
    Numbers bySample(data.size());
    OutOfFold result;
    for (std::size_t done = 0; done < folds.size() && result.samples.size() < plentyPredicted; ++done) {
        const Fold& fold = folds[done];
        const Control control =
            training.control.part(double(done) / double(folds.size()), double(done + 1) / double(folds.size()));
        Training inner{data, fold.training, training.settings, training.seed, training.debug, control};
        inner.gap = training.gap;
        const SharedModel model = learnerNamed(training.settings.learner).fit(inner);
        const Predictions predicted = predictSamples(*model, data, fold.test);
        requireFinite(predicted);
        for (std::size_t at = 0; at < fold.test.size(); ++at) bySample[fold.test[at]] = predicted.values[at];
        append(result.samples, fold.test);
    }
    std::ranges::sort(result.samples);
    result.values = gather(bySample, result.samples);
    return result;
}

Threshold fitThreshold(const Training& training, const ErrorCosts& costs, std::size_t positive) {
    OutOfFold inner = predictOutOfFold(training);
    Numbers isPositive = gather(training.data.targets, inner.samples);
    if (allEqual(isPositive))
        throw InputError("The training rows hold too few of one class to choose a threshold from costs. Add rows, or "
                         "set it by hand (⟦threshold⟧).");
    if (positive == 0)
        for (Numbers* side : {&inner.values, &isPositive})
            for (double& value : *side) value = 1 - value;
    return {cheapestThreshold(inner.values, isPositive, costs), positive};
}

/// By least squares. It stays above a fifth of the mean error, so that no interval shrinks to nothing.
ErrorTrend fitErrorTrend(NumberSpan predicted, NumberSpan errors) {
    const double centre = mean(predicted);
    const double usual = mean(errors);
    double products = 0;
    double squares = 0;
    for (std::size_t at = 0; at < errors.size(); ++at) {
        products += (predicted[at] - centre) * (errors[at] - usual);
        squares += std::pow(predicted[at] - centre, 2);
    }
    const double slope = squares > 0 ? products / squares : 0;
    const auto errorAt = [&](double value) { return std::max(usual + slope * (value - centre), usual / 5); };
    const auto [from, to] = std::ranges::minmax(predicted);
    return {from, to, errorAt(from), errorAt(to)};
}

/// Few and shallow, since the size of an error is mostly chance. The gamma loss keeps what they predict above 0.
const ModelSettings errorTrees{"xgboost",
                               60,
                               {{"objective", "reg:gamma"},
                                {"base_score", "1"},
                                {"eta", "0.1"},
                                {"max_depth", "3"},
                                {"min_child_weight", "20"},
                                {"max_delta_step", "1"}}};

/// Held-out errors, with all that an IntervalRule knows of each beforehand.
struct KnownErrors {
    Numbers errors;
    Numbers predicted;
    Numbers excess;

    /// Sets the rule's factor, so that it covers its share of them.
    void calibrate(IntervalRule& rule) const {
        rule.factor = 1;
        Numbers ratios = errors;
        for (std::size_t at = 0; at < ratios.size(); ++at) ratios[at] /= rule.reach(predicted[at], excess[at]);
        rule.factor = conformalQuantile(std::move(ratios), rule.level);
    }

    /// In proportion to Winkler's interval score, which is least for intervals that are right for every row.
    [[nodiscard]] double lossOf(const IntervalRule& rule) const {
        double loss = 0;
        for (std::size_t at = 0; at < errors.size(); ++at) {
            const double reach = rule.reach(predicted[at], excess[at]);
            loss += reach + std::max(0.0, errors[at] - reach) / (1 - rule.level);
        }
        return loss;
    }
};

IntervalRule fitIntervalRule(const Training& training, double level) {
    const Dataset& data = training.data;
    // In time, more folds would only be shorter, and so easier than the rows to come.
    const bool doublesFolds = training.samples.size() < fewSamples && !training.splitsInOrder();
    Training ofInner = training;
    ofInner.control = training.control.part(0, 0.8);
    const OutOfFold inner = predictOutOfFold(ofInner, usualInnerFolds * (doublesFolds ? 2 : 1));
    Numbers errors = gather(data.targets, inner.samples);
    for (std::size_t at = 0; at < errors.size(); ++at) errors[at] = std::abs(errors[at] - inner.values[at]);
    IntervalRule best{.level = level,
                      .factor = conformalQuantile(errors, level),
                      .staysAboveZero = std::ranges::min(gather(data.targets, training.samples)) >= 0};
    if (std::isinf(best.factor))
        throw InputError(fmt::format("An interval of {} needs the errors of at least {}, and training gives {}. Add "
                                     "rows, or ask for less (⟦interval⟧).",
                                     level, counted(std::size_t(std::ceil(level / (1 - level) - 1e-9)), "row"),
                                     errors.size()));
    if (best.factor == 0) return best;

    // The trees learn what the trend leaves, and are themselves judged on samples that they have not seen.
    const ErrorTrend trend = fitErrorTrend(inner.values, errors);
    Dataset leftOver = data;
    leftOver.weights.clear();
    for (std::size_t at = 0; at < errors.size(); ++at)
        leftOver.targets[inner.samples[at]] = std::max(0.01, errors[at] / trend.at(inner.values[at]));
    Training ofTrees{leftOver, inner.samples, errorTrees, training.seed, false, training.control.part(0.8, 1)};
    ofTrees.gap = training.gap;
    const OutOfFold excess = predictOutOfFold(ofTrees);
    const Indices positions = ofTrees.positionsOf(excess.samples);
    const KnownErrors known{gather(errors, positions), gather(inner.values, positions), excess.values};
    if (std::isinf(conformalQuantile(known.errors, level))) return best;

    for (const double power : {0.0, 0.5, 1.0}) {
        IntervalRule rule{.level = level, .trend = trend, .power = power, .staysAboveZero = best.staysAboveZero};
        known.calibrate(rule);
        if (known.lossOf(rule) < known.lossOf(best)) best = rule;
    }
    ofTrees.control = training.control.quiet();
    if (best.power > 0)
        best.trees = learnerNamed(errorTrees.learner).fit(ofTrees);
    else
        KnownErrors{errors, inner.values, Numbers(errors.size(), 1)}.calibrate(best); // In time, these are more.
    return best;
}

} // namespace

SharedModel fitWithDecision(Training training, const DecisionSettings& decision) {
    const std::optional<ErrorCosts> costs = decision.costs();
    DecisionRule rule{.costs = costs};
    if (decision.setsThreshold()) rule.threshold = statedThreshold(training.data, decision);
    if (costs || decision.interval) {
        const Control whole = std::exchange(training.control, training.control.part(0, 0.8));
        if (costs) rule.threshold = fitThreshold(training, *costs, statedThreshold(training.data, decision).positive);
        if (decision.interval) rule.interval = fitIntervalRule(training, *decision.interval);
        training.control = whole.part(0.8, 1);
    }
    training.decision = std::move(rule);
    return learnerNamed(training.settings.learner).fit(training);
}

} // namespace core
