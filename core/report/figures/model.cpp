#include "core/report/figures/model.h"

#include "core/metrics/statistics.h"

#include <cctype>
#include <cmath>

namespace core {
namespace {

std::vector<ModelSummary> summariesByFold(const Run& run) {
    std::vector<ModelSummary> summaries;
    for (const SharedFold& fold : run.folds)
        if (fold && fold->model) summaries.push_back(fold->model->summary());
    return summaries;
}

} // namespace

bool hasModelSummary(const Run& run) {
    const Learner* learner = run.experiment.judgesGiven() ? nullptr : findLearner(run.experiment.model.learner);
    return learner && learner->hasSummary;
}

ModelSummary modelSummaryOf(const Run& run) {
    return ModelSummary::meanOf(summariesByFold(run));
}

Figure modelFigure(const Scene& scene) {
    constexpr std::size_t mostBars = 15;
    const std::vector<ModelSummary> folds = summariesByFold(scene.run());
    const ModelSummary summary = ModelSummary::meanOf(folds);
    if (summary.isEmpty()) return {.name = "model", .title = "Model", .caption = "This model has nothing to show."};
    Figure figure;
    figure.name = "model";
    figure.title = summary.header.back();
    figure.title.front() = char(std::toupper(figure.title.front()));
    figure.x.title = figure.title;
    figure.title += " of each " + summary.header.front();
    figure.caption = "The mean over the folds' models. Whiskers span the folds.";
    figure.y.reversed = true;
    Series& bars =
        figure.series.emplace_back(Series{.style = Series::Style::HorizontalBars, .colour = scene.current.colour});
    for (const std::size_t row : summary.order()) {
        if (std::isnan(summary.influence(row)) || bars.x.size() == mostBars) continue;
        Numbers sizes;
        for (const ModelSummary& fold : folds)
            if (const auto found = std::ranges::find(fold.names, summary.names[row]); found != fold.names.end())
                sizes.push_back(fold.influence(found - fold.names.begin()));
        bars.y.push_back(double(bars.x.size()));
        bars.x.push_back(summary.influence(row));
        bars.low.push_back(quantile(sizes, 0));
        bars.high.push_back(quantile(sizes, 1));
        figure.y.labels.push_back(summary.names[row]);
    }
    return figure;
}

} // namespace core
