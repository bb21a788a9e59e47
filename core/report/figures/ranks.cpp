#include "core/metrics/ranks.h"

#include "core/report/figures/figures.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// A tested sample with its ranks, from 1, among those of its task.
struct Ranked {
    std::size_t row = 0;
    double predicted = 0;
    double actual = 0;
    double truth = 0;
    bool failed = false;
    bool isTop = false; ///< It is among the true best n.
};

/// With `asShares`, a rank is a percentage of its task's size, so that tasks can share the axes.
std::vector<Ranked> rankTested(const Scene& scene, const Run& run, bool asShares) {
    const Dataset& data = *run.data;
    const Indices shown = scene.testedIn(run);
    std::vector<Ranked> result;
    for (const Indices& task : data.positionsByTask(gather(run.tested, shown))) {
        const Indices positions = gather(shown, task);
        const Numbers truth = gather(run.rows.truth, positions);
        const Numbers predicted = averageRanks(gather(run.rows.means, positions));
        const Numbers actual = averageRanks(truth);
        const double scale = asShares ? 100 / double(positions.size()) : 1;
        for (std::size_t at = 0; at < positions.size(); ++at) {
            const std::size_t sample = run.tested[positions[at]];
            result.push_back({data.firstRow(sample), (predicted[at] + 1) * scale, (actual[at] + 1) * scale, truth[at],
                              std::isnan(data.targets[sample]), actual[at] < double(run.experiment.model.at)});
        }
    }
    return result;
}

/// Adds every run's points. Those of the current run are parted into failures, the true best n and the rest.
void addPoints(Figure& figure, const Scene& scene, double Ranked::* x, double Ranked::* y, bool asShares) {
    for (const NamedRun& layer : scene.layers()) {
        const bool isCurrent = layer.run == scene.current.run;
        Series plain{.name = layer.name,
                     .style = Series::Style::Points,
                     .colour = layer.colour,
                     .faint = !isCurrent,
                     .runLetters = layer.name.size()};
        Series failed{"Failed", Series::Style::Crosses, alertColour};
        Series top{fmt::format("True best {}", layer.run->experiment.model.at), Series::Style::Rings, textColour};
        for (const Ranked& item : rankTested(scene, *layer.run, asShares)) {
            Series& series = !isCurrent ? plain : item.failed ? failed : item.isTop ? top : plain;
            series.x.push_back(item.*x);
            series.y.push_back(item.*y);
            series.rows.push_back(item.row);
        }
        for (Series* series : {&plain, &failed, &top})
            if (!series->x.empty()) figure.series.push_back(std::move(*series));
    }
}

bool showsSeveralTasks(const Scene& scene) {
    return !scene.task && scene.run().tasks.size() > 1;
}

} // namespace

Figure ranksFigure(const Scene& scene) {
    const bool asShares = showsSeveralTasks(scene);
    const std::string unit = asShares ? ", % of its task" : " (1 is best)";
    Figure figure{.name = "ranks",
                  .title = "Predicted against true rank",
                  .caption = "A perfect ranking lies on the diagonal, with the best at the bottom left. Equal values "
                             "share their mean rank.",
                  .x = {"True rank" + unit},
                  .y = {"Predicted rank" + unit}};
    addPoints(figure, scene, &Ranked::actual, &Ranked::predicted, asShares);
    if (figure.isEmpty()) return figure;
    const Numbers ends = asShares ? Numbers{0, 100} : Numbers{1, double(scene.testedIn(scene.run()).size())};
    figure.series.push_back({"Perfect", Series::Style::Dashed, referenceColour, ends, ends});
    return figure;
}

Figure picksFigure(const Scene& scene) {
    const bool isLog = scene.run().data->isTrialLog();
    Figure figure{.name = "picks",
                  .title = "What the picks are worth",
                  .caption = "The model's favourites are on the left, where a tuner would measure first.",
                  .x = {.title = "Predicted rank (1 is best)", .logarithmic = true},
                  .y = {isLog ? "Speed relative to the task's best" : scene.run().data->targetName()}};
    addPoints(figure, scene, &Ranked::predicted, &Ranked::truth, false);
    return figure;
}

} // namespace core
