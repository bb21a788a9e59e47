#include "core/metrics/thresholds.h"

#include "core/report/figures/figures.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// The scene's class against the rest, for each tested sample of a run.
struct Contest {
    Contest(const Scene& scene, const Run& run) {
        const std::size_t positive = scene.positiveClass();
        for (std::size_t at = 0; at < run.tested.size(); ++at) {
            probabilities.push_back(run.rows.probabilities.probability(at, positive));
            truth.push_back(run.rows.truth[at] == double(positive) ? 1 : 0);
        }
    }

    Numbers probabilities;
    Numbers truth;
};

using Rate = double (Outcomes::*)() const;

Axis unitAxis(std::string title) {
    return {.title = std::move(title), .low = 0, .high = 1};
}

std::string percent(double share) {
    return std::isnan(share) ? "undefined" : formatFixed(100 * share, 1) + '%';
}

/// Adds each run's curve and a ring at the threshold, and returns the outcomes there.
Outcomes addCurves(Figure& figure, const Scene& scene, Rate x, Rate y) {
    for (const NamedRun& layer : scene.layers()) {
        const Contest contest(scene, *layer.run);
        Series& line = figure.series.emplace_back(Series{layer.name, Series::Style::Line, layer.colour});
        for (const Outcomes& outcomes : sweepThreshold(contest.probabilities, contest.truth)) {
            line.x.push_back((outcomes.*x)());
            line.y.push_back((outcomes.*y)());
        }
    }
    const Contest contest(scene, scene.run());
    const Outcomes chosen = outcomesAt(contest.probabilities, contest.truth, scene.threshold);
    figure.series.push_back({"Threshold", Series::Style::Rings, textColour, {(chosen.*x)()}, {(chosen.*y)()}});
    return chosen;
}

} // namespace

Figure rocFigure(const Scene& scene) {
    Figure figure{.name = "roc", .title = "ROC curve", .x = unitAxis("False positive rate"), .y = unitAxis("Recall")};
    figure.series.push_back({"Random", Series::Style::Dashed, referenceColour, {0, 1}, {0, 1}});
    const Outcomes chosen = addCurves(figure, scene, &Outcomes::falsePositiveRate, &Outcomes::recall);
    figure.caption =
        fmt::format("Recall {} at {} false positives.", percent(chosen.recall()), percent(chosen.falsePositiveRate()));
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

Figure calibrationFigure(const Scene& scene) {
    Figure figure{
        .name = "calibration",
        .title = "Calibration",
        .caption = "Does a probability of 0.8 come true 80% of the time?",
        .x = unitAxis("Predicted probability"),
        .y = unitAxis("Observed share"),
        .series = {{"Perfect", Series::Style::Dashed, referenceColour, {0, 1}, {0, 1}},
                   {"Threshold", Series::Style::Dotted, textColour, {scene.threshold, scene.threshold}, {0, 1}}}};
    for (const NamedRun& layer : scene.layers()) {
        const Contest contest(scene, *layer.run);
        Series& points = figure.series.emplace_back(Series{layer.name, Series::Style::Points, layer.colour});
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
        const std::size_t cell =
            2 * std::size_t(contest.truth[at]) + (contest.probabilities[at] > scene.threshold ? 1 : 0);
        ++grid.values[cell];
        append(grid.members[cell], run.data->rowsOf(run.tested[at]));
    }
    return {.name = "threshold",
            .title = "At a threshold of " + formatFixed(scene.threshold, 2),
            .caption =
                fmt::format("Accuracy {}, by each row's mean probability.",
                            percent(outcomesAt(contest.probabilities, contest.truth, scene.threshold).accuracy())),
            .x = {"Predicted", sides},
            .y = {.title = "True", .labels = sides, .reversed = true},
            .grid = std::move(grid)};
}

} // namespace core
