#include "core/metrics/ranks.h"
#include "core/report/figures/figures.h"

#include <cmath>

namespace core {
namespace {

/// Per tested sample, what the figure shows: the mean prediction or, in multiclass, the true class's probability.
Numbers shownValues(const Run& run) {
    if (run.data->kind != Kind::Multiclass) return run.rows.means;
    Numbers values;
    for (std::size_t at = 0; at < run.tested.size(); ++at)
        values.push_back(run.rows.probabilities.probability(at, std::size_t(run.rows.truth[at])));
    return values;
}

/// Per tested sample, the population standard deviation of shownValues over the repeats.
Numbers shownSpreads(const Run& run, const Numbers& means) {
    if (run.data->kind != Kind::Multiclass || run.experiment.repeats == 1 || !run.isComplete()) return run.rows.spreads;
    Numbers squares(means.size());
    for (const SharedFold& fold : run.folds)
        for (std::size_t row = 0; row < fold->samples.size(); ++row) {
            const std::size_t at = fold->samples[row]; // With repeats, every sample is tested.
            squares[at] += std::pow(fold->predictions.probability(row, std::size_t(run.rows.truth[at])) - means[at], 2);
        }
    for (double& value : squares) value = std::sqrt(value / double(run.experiment.repeats));
    return squares;
}

/// Per sample of the current run, its place from the left: by truth, then by prediction.
Numbers placesOf(const Scene& scene, const Indices& shown) {
    const Run& run = scene.run();
    const Numbers values = shownValues(run);
    Indices order = shown;
    std::ranges::sort(order, {}, [&](std::size_t at) { return std::tuple(run.rows.truth[at], values[at], at); });
    Numbers placeOfRow(run.data->table->rows(), undefined);
    for (std::size_t place = 0; place < order.size(); ++place)
        placeOfRow[run.data->firstRow(run.tested[order[place]])] = double(place + 1);
    return placeOfRow;
}

void addRun(Figure& figure, const Scene& scene, const NamedRun& layer, const Numbers& placeOfRow) {
    const Run& run = *layer.run;
    const bool isCurrent = layer.run == scene.current.run;
    const Numbers values = shownValues(run);
    const Numbers spreads = shownSpreads(run, values);
    Series right{.name = layer.name,
                 .style = Series::Style::Points,
                 .colour = layer.colour,
                 .faint = !isCurrent,
                 .runLetters = layer.name.size()};
    Series wrong{"Wrong", Series::Style::Crosses, alertColour};
    for (const std::size_t at : scene.testedIn(run)) {
        const std::size_t row = run.data->firstRow(run.tested[at]);
        Series& series =
            isCurrent && hasClasses(run.data->kind) && run.rows.votes[at] != run.rows.truth[at] ? wrong : right;
        series.x.push_back(placeOfRow[row]);
        series.y.push_back(values[at]);
        series.rows.push_back(row);
        if (!isCurrent || run.experiment.repeats == 1) continue;
        series.low.push_back(values[at] - spreads[at]);
        series.high.push_back(values[at] + spreads[at]);
    }
    figure.series.push_back(std::move(right));
    if (!wrong.x.empty()) figure.series.push_back(std::move(wrong));
}

Series truthLine(const Run& run, const Indices& shown) {
    Numbers truth = gather(run.rows.truth, shown);
    std::ranges::sort(truth);
    if (run.data->kind == Kind::Ranking) truth = percentiles(truth);
    return {"Truth", Series::Style::Line, textColour, countingFrom(1, truth.size()), truth};
}

std::string valueTitle(const Dataset& data) {
    switch (data.kind) {
    case Kind::Binary: return "Probability of " + data.classes.back();
    case Kind::Multiclass: return "Probability of the true class";
    case Kind::Ranking: return "Percentile (1 is best)";
    case Kind::Regression: break;
    }
    return data.targetName();
}

} // namespace

Figure rowsFigure(const Scene& scene) {
    const Run& run = scene.run();
    Figure figure{
        .name = "rows",
        .title = "Every row's prediction",
        .caption = run.experiment.repeats > 1
                       ? "Points are means over the repeats, and whiskers one standard deviation."
                       : "With more than one repeat, whiskers show how much each prediction varies.",
        .x = {.title = hasClasses(run.data->kind) ? "Rows, by true class" : "Rows, by true value", .whole = true},
        .y = {valueTitle(*run.data)}};
    const Indices shown = scene.testedIn(run);
    const Numbers placeOfRow = placesOf(scene, shown);
    for (const NamedRun& layer : scene.layers()) addRun(figure, scene, layer, placeOfRow);
    const bool mixesTasks = !scene.task && run.tasks.size() > 1;
    if (run.data->kind != Kind::Multiclass && !mixesTasks) figure.series.push_back(truthLine(run, shown));
    return figure;
}

} // namespace core
