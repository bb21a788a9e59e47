#include "core/report/figures/figures.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

namespace core {
namespace {

/// Folds stand side by side, and past this many they are numbered and not named.
constexpr std::size_t mostNamedFolds = 15;

Axis foldAxis(const Run& run) {
    const std::size_t repeats = run.experiment.repeats;
    if (run.foldsPlanned > mostNamedFolds) return {.title = "Fold, one repeat after another", .whole = true};
    Axis axis{repeats > 1 ? "Repeat · fold" : "Fold"};
    const std::size_t folds = run.foldsPlanned / repeats;
    for (std::size_t index = 0; index < run.foldsPlanned; ++index)
        axis.labels.push_back(repeats > 1 ? fmt::format("{}·{}", index / folds, index % folds)
                                          : fmt::format("{}", index));
    return axis;
}

Numbers foldPositions(const Run& run) {
    Numbers positions;
    for (const SharedFold& fold : run.folds)
        positions.push_back(double(fold->repeat * run.experiment.folds + fold->fold));
    return positions;
}

Figure confusionFigure(const Run& run) {
    const Strings& classes = run.data->classes;
    const std::size_t cells = classes.size() * classes.size();
    Grid grid{.title = "Rows",
              .columns = classes.size(),
              .values = Numbers(cells),
              .members = std::vector<Indices>(cells),
              .printsValues = true};
    for (std::size_t at = 0; at < run.tested.size(); ++at) {
        const std::size_t cell = std::size_t(run.rows.truth[at]) * classes.size() + std::size_t(run.rows.votes[at]);
        ++grid.values[cell];
        append(grid.members[cell], run.data->rowsOf(run.tested[at]));
    }
    return {.name = "confusion",
            .title = "Confusion matrix",
            .caption = "Right answers lie on the diagonal. With repeats, a row counts by its commonest prediction.",
            .x = {"Predicted class", classes},
            .y = {.title = "True class", .labels = classes, .reversed = true},
            .grid = std::move(grid)};
}

/// The mean over the folds that reached each round, between the lowest and the highest.
Series meanCurve(const Run& run, Numbers LearningCurve::* side, Series series) {
    std::map<double, Numbers> byRound;
    for (const SharedFold& fold : run.folds)
        for (std::size_t at = 0; at < fold->curve.rounds.size(); ++at)
            byRound[fold->curve.rounds[at]].push_back((fold->curve.*side)[at]);
    for (const auto& [round, values] : byRound) {
        series.x.push_back(round);
        series.y.push_back(mean(values));
        series.low.push_back(quantile(values, 0));
        series.high.push_back(quantile(values, 1));
    }
    return series;
}

} // namespace

Figure foldsFigure(const Scene& scene) {
    const Run& run = scene.run();
    const Metric metric = scene.metric.value_or(run.headline());
    const std::string title = titleOf(metric, run.experiment.model.at);
    Figure figure{
        .name = "folds",
        .title = title + " by fold",
        .caption = fmt::format("{}{}", infoOf(metric).meaning, infoOf(metric).lowerIsBetter ? " Lower is better." : ""),
        .x = foldAxis(run),
        .y = {title}};
    for (const NamedRun& layer : scene.layers()) {
        const double overall = valueOf(layer.run->scores, metric);
        figure.series.push_back({"",
                                 Series::Style::Dotted,
                                 layer.colour,
                                 {-0.5, double(layer.run->foldsPlanned) - 0.5},
                                 {overall, overall}});
        figure.series.push_back({fmt::format("{}: {}", layer.name, formatScore(metric, overall)), Series::Style::Points,
                                 layer.colour, foldPositions(*layer.run), valuesOf(layer.run->foldScores, metric)});
        figure.series.back().runLetters = layer.name.size();
    }
    figure.series.push_back(
        {fmt::format("{}: {}", baselineName(run), formatScore(metric, valueOf(run.baseline, metric))),
         Series::Style::Rings, referenceColour, foldPositions(run), valuesOf(run.foldBaselines, metric)});
    return figure;
}

Figure agreementFigure(const Scene& scene) {
    const Dataset& data = *scene.run().data;
    if (hasClasses(data.kind)) return confusionFigure(scene.run());
    const bool ranks = data.kind == Kind::Ranking;
    Figure figure{.name = "predicted_against_true",
                  .title = "Predicted against true",
                  .caption = ranks ? "A score counts as its percentile within its fold and task, where 1 is best."
                                   : "One point per row: the mean of its held-out predictions.",
                  .x = {data.isTrialLog() ? "Speed relative to the task's best" : "True " + data.targetName()},
                  .y = {ranks ? "Predicted percentile" : "Predicted " + data.targetName()}};
    for (const NamedRun& layer : scene.layers()) {
        const Run& run = *layer.run;
        const Indices shown = scene.testedIn(run);
        Series points{.name = layer.name,
                      .style = Series::Style::Points,
                      .colour = layer.colour,
                      .x = gather(run.rows.truth, shown),
                      .y = gather(run.rows.means, shown),
                      .faint = layer.run != scene.current.run,
                      .runLetters = layer.name.size()};
        for (const std::size_t at : shown) points.rows.push_back(run.data->firstRow(run.tested[at]));
        figure.series.push_back(std::move(points));
    }
    if (ranks) return figure;
    const auto [lowest, highest] = std::ranges::minmax(scene.run().rows.truth);
    figure.series.push_back({"Perfect", Series::Style::Dashed, referenceColour, {lowest, highest}, {lowest, highest}});
    return figure;
}

Figure learningFigure(const Scene& scene) {
    Figure figure{
        .name = "learning_curve",
        .title = "Training against held-out score",
        .caption =
            "Where the curves part, the model has begun to learn its training rows by heart. Bands span the folds.",
        .x = {.title = "Round", .whole = true},
        .y = {titleOf(monitoredMetric(scene.run().data->kind), 0)}};
    for (const NamedRun& layer : scene.layers()) {
        const std::string prefix = scene.others.empty() ? "" : layer.name + ": ";
        figure.series.push_back(meanCurve(
            *layer.run, &LearningCurve::training,
            {prefix + "Training", Series::Style::Dashed, scene.others.empty() ? referenceColour : layer.colour}));
        figure.series.back().runLetters = prefix.empty() ? 0 : layer.name.size();
        figure.series.push_back(
            meanCurve(*layer.run, &LearningCurve::heldOut, {prefix + "Held-out", Series::Style::Line, layer.colour}));
        figure.series.back().runLetters = prefix.empty() ? 0 : layer.name.size();
    }
    if (figure.isEmpty()) figure.caption = "No scores by round were recorded for this run.";
    return figure;
}

} // namespace core
