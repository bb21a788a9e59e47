#include "core/explain/coverage.h"
#include "core/report/figures/figures.h"
#include "core/validation/decision_notes.h"

#include <fmt/core.h>

#include <cmath>

namespace core {

Figure intervalsFigure(const Scene& scene) {
    const Run& run = scene.run();
    const Aggregate& rows = run.rows;
    Figure figure{.name = "intervals",
                  .title = "Prediction intervals",
                  .caption = "Each row's interval, and its true value within it or outside.",
                  .x = {.title = "Rows, by the width of their interval", .whole = true},
                  .y = {"True less predicted"}};
    if (rows.low.empty()) return figure;
    Series band{formatLevel(run.experiment.decision.interval.value_or(0)) + " interval", Series::Style::Line,
                scene.current.colour};
    Series within{.name = "Within", .style = Series::Style::Points, .colour = scene.current.colour, .faint = true};
    Series outside{"Outside", Series::Style::Crosses, alertColour};
    Indices order = allIndices(run.tested.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return rows.high[at] - rows.means[at]; });
    for (const std::size_t at : order) {
        const auto place = double(band.x.size() + 1);
        band.x.push_back(place);
        band.y.push_back(0);
        band.low.push_back(rows.low[at] - rows.means[at]);
        band.high.push_back(rows.high[at] - rows.means[at]);
        Series& points = rows.low[at] <= rows.truth[at] && rows.truth[at] <= rows.high[at] ? within : outside;
        points.x.push_back(place);
        points.y.push_back(rows.truth[at] - rows.means[at]);
        points.rows.push_back(run.data->firstRow(run.tested[at]));
    }
    figure.series = {std::move(band), std::move(within), std::move(outside)};
    return figure;
}

Figure coverageFigure(const Scene& scene) {
    const Run& run = scene.run();
    Figure figure{.name = "coverage",
                  .title = "Coverage by width",
                  .caption = "Rows in fifths, by width. Each should reach the level.",
                  .x = {"Mean interval width"},
                  .y = {.title = "Coverage", .high = 1}};
    if (run.rows.low.empty()) return figure;
    const double level = run.experiment.decision.interval.value_or(0);
    const Numbers errors = sampleErrors(run);
    const double constantReach = quantile(errors, level);
    Series own{scene.current.name, Series::Style::Points, scene.current.colour};
    own.runLetters = scene.current.name.size();
    Series constant{"One width for all", Series::Style::Rings, referenceColour};
    for (const Indices& fifth : equalShares(intervalWidths(run), 5)) {
        const SliceCoverage slice = coverageOf(run, {{}, fifth});
        const auto [low, high] = wilsonInterval(slice.coverage, fifth.size());
        own.x.push_back(slice.width);
        own.y.push_back(slice.coverage);
        own.low.push_back(low);
        own.high.push_back(high);
        const auto held = std::ranges::count_if(fifth, [&](std::size_t at) { return errors[at] <= constantReach; });
        constant.y.push_back(double(held) / double(fifth.size()));
    }
    constant.x = own.x;
    const Series wanted{formatLevel(level),
                        Series::Style::Dashed,
                        referenceColour,
                        {0.9 * own.x.front(), 1.1 * own.x.back()},
                        {level, level}};
    figure.series = {wanted, std::move(constant), std::move(own)};
    return figure;
}

} // namespace core
