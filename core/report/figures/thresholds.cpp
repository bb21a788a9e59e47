#include "core/metrics/thresholds.h"

#include "core/report/figures/figures.h"
#include "core/validation/decision_notes.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace core {
namespace {

/// The scene's class against the rest, for each tested sample of a run.
struct Contest {
    Contest(const Scene& scene, const Run& run)
        : byVotes(run.experiment.decision.setsThreshold() && !scene.previewsThreshold()) {
        const std::size_t positive = scene.positiveClass();
        const double threshold = scene.shownThreshold();
        for (std::size_t at = 0; at < run.tested.size(); ++at) {
            probabilities.push_back(run.rows.probabilities.probability(at, positive));
            truth.push_back(run.rows.truth[at] == double(positive) ? 1 : 0);
            flagged.push_back(
                (byVotes ? run.rows.votes[at] == double(positive) : probabilities.back() > threshold) ? 1 : 0);
        }
    }

    [[nodiscard]] Outcomes outcomes() const { return outcomesAt(flagged, truth, 0); }

    bool byVotes; ///< The run's own predictions count, since its folds may each have had another threshold.
    Numbers probabilities;
    Numbers truth;
    Numbers flagged;
};

using Rate = std::function<double(const Outcomes&)>;

Axis unitAxis(std::string title) {
    return {.title = std::move(title), .low = 0, .high = 1};
}

std::string percent(double share) {
    return std::isnan(share) ? "undefined" : formatFixed(100 * share, 1) + '%';
}

double areaUnder(const Series& curve) {
    double area = 0;
    for (std::size_t at = 1; at < curve.x.size(); ++at)
        area += (curve.x[at] - curve.x[at - 1]) * std::midpoint(curve.y[at], curve.y[at - 1]);
    return area;
}

/// Adds each run's curve and a ring at the threshold, and returns the outcomes there.
Outcomes addCurves(Figure& figure, const Scene& scene, const Rate& x, const Rate& y) {
    for (const NamedRun& layer : scene.layers()) {
        const Contest contest(scene, *layer.run);
        Series& line = figure.series.emplace_back(Series{layer.name, Series::Style::Line, layer.colour});
        line.runLetters = layer.name.size();
        for (const Outcomes& outcomes : sweepThreshold(contest.probabilities, contest.truth)) {
            line.x.push_back(x(outcomes));
            line.y.push_back(y(outcomes));
        }
    }
    Outcomes chosen = Contest(scene, scene.run()).outcomes();
    chosen.threshold = scene.shownThreshold();
    figure.series.push_back({"Threshold", Series::Style::Rings, textColour, {x(chosen)}, {y(chosen)}});
    return chosen;
}

} // namespace

std::size_t Scene::positiveClass() const {
    const std::size_t classes = run().data->classes.size();
    if (positive < classes) return positive;
    return run().data->kind == Kind::Binary ? thresholdOf(run()).positive : classes - 1;
}

double Scene::shownThreshold() const {
    return std::isnan(threshold) ? thresholdOf(run()).value : threshold;
}

bool Scene::previewsThreshold() const {
    return Threshold{shownThreshold(), positiveClass()} != thresholdOf(run());
}

Figure rocFigure(const Scene& scene) {
    Figure figure{.name = "roc", .title = "ROC curve", .x = unitAxis("False positive rate"), .y = unitAxis("Recall")};
    figure.series.push_back({"Random", Series::Style::Dashed, referenceColour, {0, 1}, {0, 1}});
    const Outcomes chosen = addCurves(figure, scene, &Outcomes::falsePositiveRate, &Outcomes::recall);
    for (Series& curve : std::span(figure.series).subspan(1, scene.others.size() + 1))
        curve.name += fmt::format(" (AUC {})", formatScore(Metric::Auc, areaUnder(curve)));
    figure.caption = fmt::format("Finds {} with {} false alarms. AUC pools the folds.", percent(chosen.recall()),
                                 percent(chosen.falsePositiveRate()));
    return figure;
}

Figure precisionFigure(const Scene& scene) {
    Figure figure{.name = "precision_recall",
                  .title = "Precision against recall",
                  .x = unitAxis("Recall"),
                  .y = unitAxis("Precision")};
    const Outcomes chosen = addCurves(figure, scene, &Outcomes::recall, &Outcomes::precision);
    const double share = chosen.positives / (chosen.positives + chosen.negatives);
    figure.series.insert(figure.series.begin(),
                         {"Random", Series::Style::Dashed, referenceColour, {0, 1}, {share, share}});
    figure.caption = fmt::format("Precision {} at recall {}.", percent(chosen.precision()), percent(chosen.recall()));
    return figure;
}

Figure expectedCostFigure(const Scene& scene) {
    Figure figure{.name = "expected_cost",
                  .title = "Expected cost",
                  .caption =
                      "Give the costs of a false alarm and of a miss, and run, to see what each threshold costs.",
                  .x = unitAxis("Threshold"),
                  .y = {.title = "Cost per row", .low = 0}};
    const std::optional<ErrorCosts> costs = scene.run().experiment.decision.costs();
    if (!costs) return figure;
    const Outcomes chosen =
        addCurves(figure, scene, &Outcomes::threshold, [&](const Outcomes& outcomes) { return costs->of(outcomes); });
    const double guessing =
        std::min(costs->falseAlarm * chosen.negatives, costs->miss * chosen.positives) / chosen.rows();
    figure.series.insert(figure.series.begin(),
                         {"No model", Series::Style::Dashed, referenceColour, {0, 1}, {guessing, guessing}});
    figure.caption = fmt::format("{} per row; with no model, {}.", formatScore(Metric::ExpectedCost, costs->of(chosen)),
                                 formatScore(Metric::ExpectedCost, guessing));
    return figure;
}

Figure liftFigure(const Scene& scene) {
    Figure figure{.name = "lift",
                  .title = "Lift",
                  .x = unitAxis("Share of rows flagged"),
                  .y = {.title = "Lift over chance", .low = 0}};
    figure.series.push_back({"Random", Series::Style::Dashed, referenceColour, {0, 1}, {1, 1}});
    const Outcomes chosen = addCurves(figure, scene, &Outcomes::flaggedShare, &Outcomes::lift);
    figure.caption =
        fmt::format("Flagging {} of the rows finds {}.", percent(chosen.flaggedShare()), percent(chosen.recall()));
    return figure;
}

Figure calibrationFigure(const Scene& scene) {
    Figure figure{
        .name = "calibration",
        .title = "Calibration",
        .caption = "Does a probability of 0.8 come true 80% of the time?",
        .x = unitAxis("Predicted probability"),
        .y = unitAxis("Observed share"),
        .series = {{"Perfect", Series::Style::Dashed, referenceColour, {0, 1}, {0, 1}},
                   {"Threshold", Series::Style::Dotted, textColour, Numbers(2, scene.shownThreshold()), {0, 1}}}};
    for (const NamedRun& layer : scene.layers()) {
        const Contest contest(scene, *layer.run);
        Series& points = figure.series.emplace_back(Series{layer.name, Series::Style::Points, layer.colour});
        points.runLetters = layer.name.size();
        for (const CalibrationBin& bin : calibrationBins(contest.probabilities, contest.truth)) {
            points.x.push_back(bin.predicted);
            points.y.push_back(bin.observed);
            points.low.push_back(bin.low);
            points.high.push_back(bin.high);
        }
    }
    return figure;
}

Figure thresholdFigure(const Scene& scene) {
    const Run& run = scene.run();
    const Strings& classes = run.data->classes;
    const Strings sides{classes.size() == 2 ? classes[1 - scene.positiveClass()] : "another class",
                        classes[scene.positiveClass()]};
    const Contest contest(scene, run);
    Grid grid{
        .title = "Rows", .columns = 2, .values = Numbers(4), .members = std::vector<Indices>(4), .printsValues = true};
    for (std::size_t at = 0; at < run.tested.size(); ++at) {
        const std::size_t cell = std::size_t(2 * contest.truth[at] + contest.flagged[at]);
        ++grid.values[cell];
        append(grid.members[cell], run.data->rowsOf(run.tested[at]));
    }
    return {.name = "threshold",
            .title = "At a threshold of " + formatFixed(scene.shownThreshold(), 2),
            .caption = fmt::format("Accuracy {}, by {}.", percent(contest.outcomes().accuracy()),
                                   contest.byVotes ? "each fold's threshold" : "each row's mean probability"),
            .x = {"Predicted", sides},
            .y = {.title = "True", .labels = sides, .reversed = true},
            .grid = std::move(grid)};
}

} // namespace core
