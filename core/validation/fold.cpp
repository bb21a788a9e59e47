#include "core/validation/fold.h"

#include "core/base/random.h"
#include "core/validation/decision_fitting.h"
#include "core/validation/result_checks.h"

namespace core {
namespace {

constexpr std::size_t curveSamples = 2000;

/// Scores the growing model at rounds that lie ever further apart, since each look costs all the rounds so far.
class CurveWatcher {
public:
    CurveWatcher(const Training& training, const Indices& trained, FoldResult& result)
        : m_data(training.data),
          m_lastRound(training.settings.rounds.value_or(0)),
          m_curve(result.curve),
          m_trained(Random(training.seed).sample(trained, curveSamples)),
          m_heldOut(Random(training.seed).sample(result.samples, curveSamples)) {}

    void operator()(std::size_t rounds, const Model& model) {
        if (rounds < m_nextRound && rounds != m_lastRound) return;
        m_nextRound = rounds + 1 + rounds / 4;
        m_curve.rounds.push_back(double(rounds));
        m_curve.training.push_back(monitoredScore(model, m_data, m_trained));
        m_curve.heldOut.push_back(monitoredScore(model, m_data, m_heldOut));
    }

private:
    const Dataset& m_data;
    std::size_t m_lastRound;
    LearningCurve& m_curve;
    Indices m_trained;
    Indices m_heldOut;
    std::size_t m_nextRound = 1;
};

void trainAndPredict(const Plan& plan, FoldResult& result, const Control& control, BinPool* bins) {
    const Dataset& data = *plan.data;
    const Experiment& experiment = plan.experiment;
    const Indices trained = result.trained(data);
    Training training{data, trained, experiment.model, experiment.seed + result.repeat, experiment.debug, control};
    training.gap = experiment.gap;
    training.bins = bins;
    if (experiment.learningCurves) training.observe = CurveWatcher(training, trained, result);
    result.model = fitWithDecision(training, experiment.decision);
    constexpr std::size_t samplesBetweenStops = 8192; // The model cost takes up to 0.1 ms for each.
    for (IndexSpan left = result.samples; !left.empty();) {
        control.check();
        const IndexSpan some = left.first(std::min(samplesBetweenStops, left.size()));
        result.predictions.extend(predictDecided(*result.model, data, some));
        left = left.subspan(some.size());
    }
    if (experiment.debug) checkPredictions(result.predictions, *result.model, data, result.samples);
    requireFinite(result.predictions);
}

} // namespace

SharedFold runFold(const Plan& plan, std::size_t index, const Control& control, BinPool* bins) {
    FoldResult result{index / plan.splits.folds, index % plan.splits.folds};
    result.samples = plan.splits.heldOut(result.repeat, result.fold);
    if (!plan.splits.training.empty()) result.training = plan.splits.training[index];
    try {
        if (plan.given)
            result.predictions = *plan.given;
        else
            trainAndPredict(plan, result, control, bins);
    } catch (CheckFailure& failure) {
        failure.finding.repeat = result.repeat;
        failure.finding.fold = result.fold;
        throw;
    }
    return std::make_shared<const FoldResult>(std::move(result));
}

} // namespace core
