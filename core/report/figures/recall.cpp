#include "core/report/figures/figures.h"
#include "core/validation/ranked_groups.h"

#include <fmt/core.h>

namespace core {
namespace {

Figure withCurves(Figure figure, const Scene& scene, std::optional<std::size_t> top) {
    figure.x = {.title = "Picks m, in order of predicted score", .logarithmic = true, .low = 1};
    figure.y.low = 0;
    figure.y.high = 1;
    for (const NamedRun& layer : scene.layers()) {
        PickCurve curve = pickCurve(*layer.run, scene.taskIn(*layer.run), top);
        const Numbers picks = countingFrom(1, curve.mean.size());
        Series line{layer.name, Series::Style::Line, layer.colour, picks, std::move(curve.mean)};
        line.runLetters = layer.name.size();
        if (layer.run == scene.current.run) {
            figure.series.push_back({"Perfect", Series::Style::Dotted, textColour, picks, std::move(curve.perfect)});
            figure.series.push_back({"Random", Series::Style::Dashed, referenceColour, picks, std::move(curve.random)});
            if (layer.run->folds.size() > 1) {
                line.low = std::move(curve.lowest);
                line.high = std::move(curve.highest);
                figure.caption += " The band runs from the worst fold to the best.";
            }
        }
        figure.series.push_back(std::move(line));
    }
    if (top && figure.series.back().x.size() <= *top)
        figure.caption = fmt::format("No fold holds out more than {} rows of a task, so every order does equally well "
                                     "here. Choose a lower top n.",
                                     *top);
    if (figure.isEmpty()) figure.caption = "Too few held-out rows differ here to draw a curve.";
    return figure;
}

} // namespace

Figure recallFigure(const Scene& scene) {
    return withCurves({.name = "recall",
                       .title = "Recall curve",
                       .caption = "If you take the model's top m picks, what share of the true best m do you get?",
                       .y = {"Recall"}},
                      scene, std::nullopt);
}

Figure topFigure(const Scene& scene) {
    const std::size_t top = scene.run().experiment.model.at;
    return withCurves(
        {.name = "top_k",
         .title = fmt::format("Finding the best {}", top),
         .caption = fmt::format("Of the true best {}, the share that is found by measuring m picks.", top),
         .y = {fmt::format("Share of the best {} found", top)}},
        scene, top);
}

} // namespace core
