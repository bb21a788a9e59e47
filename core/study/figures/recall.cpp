#include "core/study/figures/figures.h"
#include "core/validation/ranked_groups.h"

namespace core {
namespace {

Figure withCurves(Figure figure, const Scene& scene, std::optional<std::size_t> top) {
    figure.x = {.title = "Picks m, in order of predicted score", .logarithmic = true, .low = 1};
    figure.y.low = 0;
    figure.y.high = 1;
    for (const NamedRun& layer : scene.layers()) {
        PickCurve curve = pickCurve(*layer.run, scene.taskIn(*layer.run), top);
        const Numbers picks = countingFrom(1, curve.mean.size());
        Series line{layer.name, Series::Style::Line, layer.ink, picks, std::move(curve.mean)};
        if (layer.run == scene.current.run) {
            figure.series.push_back({"Perfect", Series::Style::Dotted, strongInk, picks, std::move(curve.perfect)});
            figure.series.push_back({"Random", Series::Style::Dashed, referenceInk, picks, std::move(curve.random)});
            if (layer.run->folds.size() > 1) {
                line.low = std::move(curve.lowest);
                line.high = std::move(curve.highest);
                figure.caption += " The band runs from the worst fold to the best.";
            }
        }
        figure.series.push_back(std::move(line));
    }
    if (top && figure.series.back().x.size() <= *top)
        figure.caption = concat("No fold holds out more than ", *top,
                                " rows of a task, so every order does equally well here. Choose a lower top n.");
    if (figure.isEmpty()) figure.caption = "Too few held-out rows differ here to draw a curve.";
    return figure;
}

} // namespace

Figure recallFigure(const Scene& scene) {
    return withCurves({.name = "recall",
                       .title = "Recall curve",
                       .caption = "Of the true best m, the share that is among the model's first m picks.",
                       .y = {"Recall"}},
                      scene, std::nullopt);
}

Figure topFigure(const Scene& scene) {
    const std::size_t top = scene.run().experiment.model.at;
    return withCurves({.name = "top_k",
                       .title = concat("Finding the best ", top),
                       .caption = concat("Of the true best ", top, ", the share that is found by measuring m picks."),
                       .y = {concat("Share of the best ", top, " found")}},
                      scene, top);
}

} // namespace core
