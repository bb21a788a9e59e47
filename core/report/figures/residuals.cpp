#include "core/report/figures/figures.h"

#include <cmath>

namespace core {
namespace {

Numbers residualsOf(const Run& run) {
    Numbers residuals = run.rows.truth;
    for (std::size_t at = 0; at < residuals.size(); ++at) residuals[at] -= run.rows.means[at];
    return residuals;
}

} // namespace

Figure residualsFigure(const Scene& scene) {
    Figure figure{
        .name = "residuals",
        .title = "Residuals",
        .caption = "An even band around zero is healthy. A slope or a funnel is a pattern that the model has missed.",
        .x = {"Predicted " + scene.run().data->targetName()},
        .y = {"True less predicted"}};
    for (const NamedRun& layer : scene.layers()) {
        const Run& run = *layer.run;
        figure.series.push_back({.name = layer.name,
                                 .style = Series::Style::Points,
                                 .colour = layer.colour,
                                 .x = run.rows.means,
                                 .y = residualsOf(run),
                                 .rows = gather(run.data->rows, gather(run.data->rowStarts, run.tested)),
                                 .faint = layer.run != scene.current.run,
                                 .runLetters = layer.name.size()});
    }
    const auto [lowest, highest] = std::ranges::minmax(scene.run().rows.means);
    figure.series.push_back({"Perfect", Series::Style::Dashed, referenceColour, {lowest, highest}, {0, 0}});
    return figure;
}

Figure residualCountsFigure(const Scene& scene) {
    Figure figure{.name = "residual_counts",
                  .title = "Distribution of the residuals",
                  .caption = "A peak away from zero is a bias, and a long tail a few large misses.",
                  .x = {"True less predicted"},
                  .y = {.title = "Rows", .whole = true}};
    const Numbers own = residualsOf(scene.run());
    const double width = allEqual(own) ? 1
                                       : (std::ranges::max(own) - std::ranges::min(own)) /
                                             std::clamp(std::sqrt(double(own.size())), 3.0, 60.0);
    for (const NamedRun& layer : scene.layers()) {
        std::map<double, double> counts;
        for (const double residual : residualsOf(*layer.run)) {
            const double bin = std::floor(residual / width);
            ++counts[bin];
            counts.try_emplace(bin + 1, 0); // The step down after it.
        }
        Series steps{layer.name, Series::Style::Steps, layer.colour, {counts.begin()->first * width}, {0}};
        steps.runLetters = layer.name.size();
        for (const auto& [bin, count] : counts) {
            steps.x.push_back(bin * width);
            steps.y.push_back(count);
        }
        figure.series.push_back(std::move(steps));
    }
    return figure;
}

} // namespace core
