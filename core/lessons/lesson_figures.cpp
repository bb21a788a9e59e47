#include "core/lessons/lesson_figures.h"

#include "core/metrics/accuracy.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// The sizes of the batches in order, a step's devices side by side. The last step is filled up with empty ones.
Indices batchSizes(std::size_t rows, std::size_t devices, std::size_t batchSize) {
    Indices sizes;
    while (rows > 0 || sizes.size() % devices != 0) rows -= sizes.emplace_back(std::min(rows, batchSize));
    return sizes;
}

Numbers signedErrors(const Run& run) {
    Numbers errors = run.rows.means;
    for (std::size_t at = 0; at < errors.size(); ++at) errors[at] -= run.rows.truth[at];
    return errors;
}

} // namespace

Figure heldOutFigure(const Run& run) {
    Figure figure{.name = "held_out",
                  .title = "Which rows each fold holds out",
                  .caption = std::string("Each line is one model. It is tested on the marked rows, and trained on ") +
                             (followsTime(run.experiment.split) ? "earlier ones." : "all the others."),
                  .x = {.title = "Row", .whole = true},
                  .y = {.reversed = true}};
    for (const SharedFold& fold : run.folds) {
        const Indices rows = run.data->rowsOf(fold->samples);
        figure.series.push_back({.style = Series::Style::Points,
                                 .colour = ColourIndex(fold->repeat),
                                 .x = {rows.begin(), rows.end()},
                                 .y = Numbers(rows.size(), double(figure.y.labels.size())),
                                 .rows = rows});
        figure.y.labels.push_back(fmt::format(
            "{}fold {}", run.experiment.repeats > 1 ? fmt::format("repeat {}, ", fold->repeat) : "", fold->fold));
    }
    return figure;
}

Figure splitsFigure(const Run& run) {
    const Metric metric = run.headline();
    Figure figure{.name = "splits",
                  .title = "One model, judged in different ways",
                  .caption = fmt::format("{} is better. Whiskers are 95% intervals.",
                                         infoOf(metric).lowerIsBetter ? "Lower" : "Higher"),
                  .y = {titleOf(metric, 0)}};
    const auto addBar = [&](const std::string& label, ColourIndex colour, double value, Interval interval) {
        figure.series.push_back({"",
                                 Series::Style::Bars,
                                 colour,
                                 {double(figure.x.labels.size())},
                                 {value},
                                 {interval.low},
                                 {interval.high}});
        figure.x.labels.push_back(label);
    };
    for (const Run* each : {&run, run.counterpart.get()})
        if (each)
            addBar(each->describeSplit(), each == &run ? 0 : 1, valueOf(each->scores, metric),
                   each->intervals.contains(metric) ? each->intervals.at(metric) : Interval{});
    addBar("guessing the " + baselineName(run), referenceColour, valueOf(run.baseline, metric), {});
    return figure;
}

Figure searchFigure(const tuning::Replay& replay, const Dataset& log) {
    Figure figure{.name = "search",
                  .title = "One search, trial by trial",
                  .caption = "Each point is a configuration that was measured. A failed one has speed 0.",
                  .x = {.title = "Trial", .whole = true},
                  .y = {.title = "Speed relative to the best", .low = 0, .high = 1}};
    const Numbers speeds = truthOf(log);
    Numbers speedOfRow(log.table->rows());
    for (std::size_t sample = 0; sample < log.size(); ++sample) speedOfRow[log.firstRow(sample)] = speeds[sample];
    for (const tuning::StrategyResult& result : replay.results) {
        const Indices& rows = result.rows.front();
        const bool isRandom = result.strategy == tuning::StrategyKind::Random;
        figure.series.push_back({.name = tuning::strategyNames(result.strategy),
                                 .style = isRandom ? Series::Style::Rings : Series::Style::Points,
                                 .colour = ColourIndex(result.strategy),
                                 .x = countingFrom(1, rows.size()),
                                 .y = gather(speedOfRow, rows),
                                 .rows = rows});
    }
    return figure;
}

double blendError(const Run& first, const Run& second, double share) {
    Numbers errors;
    for (std::size_t fold = 0; fold < first.folds.size(); ++fold) {
        Numbers blend = first.folds[fold]->predictions.values;
        const Numbers& others = second.folds.at(fold)->predictions.values;
        for (std::size_t at = 0; at < blend.size(); ++at) blend[at] = std::lerp(blend[at], others.at(at), share);
        errors.push_back(rmse(blend, gather(first.data->targets, first.folds[fold]->samples)));
    }
    return mean(errors);
}

Figure blendFigure(const Run& first, const Run& second) {
    constexpr int steps = 20;
    Series blend{"Error of the blend", Series::Style::Line, 0};
    for (int step = 0; step <= steps; ++step)
        blend.y.push_back(blendError(first, second, blend.x.emplace_back(double(step) / steps)));
    const Series members{"Mean of the members' errors",
                         Series::Style::Dashed,
                         referenceColour,
                         {0, 1},
                         {blend.y.front(), blend.y.back()}};
    return {.name = "blend",
            .title = "From one model to the other",
            .caption = "Each end is one model alone. Lower is better.",
            .x = {"Weight of the second model"},
            .y = {"RMSE"},
            .series = {members, blend}};
}

Figure memberErrorsFigure(const Run& first, const Run& second) {
    return {.name = "member_errors",
            .title = "Do they make the same mistakes?",
            .caption = "Each point is a held-out row. Off the diagonal, the models disagree.",
            .x = {"Error of the first model"},
            .y = {"Error of the second"},
            .series = {{.style = Series::Style::Points,
                        .x = signedErrors(first),
                        .y = signedErrors(second),
                        .rows = first.data->rowsOf(first.tested)}}};
}

DeviceAccuracy accuracyOnDevices(const Run& run, std::size_t devices, std::size_t batchSize) {
    const Predictions& scores = run.rows.probabilities;
    const Indices sizes = batchSizes(run.tested.size(), devices, batchSize);
    SoloCommunicator solo;
    Accuracy accuracy;
    std::size_t first = 0;
    for (const std::size_t size : sizes) {
        const NumberSpan own = NumberSpan(scores.values).subspan(first * scores.width, size * scores.width);
        accuracy.update(
            countStep({{own.begin(), own.end()}, scores.width}, NumberSpan(run.rows.truth).subspan(first, size), solo));
        first += size;
    }
    return {accuracy.evaluate(), double(accuracy.counts().correct) / double(sizes.size() * batchSize)};
}

Figure batchesFigure(const Run& run, std::size_t devices, std::size_t batchSize) {
    const Indices sizes = batchSizes(run.tested.size(), devices, batchSize);
    return {.name = "batches",
            .title = "Real rows in each batch",
            .caption = fmt::format("{} are dealt out, and there is room for {}.", counted(run.tested.size(), "row"),
                                   sizes.size() * batchSize),
            .x = {.title = "Device", .whole = true},
            .y = {.title = "Step", .reversed = true, .whole = true},
            .grid = Grid{
                .title = "Rows", .columns = devices, .values = {sizes.begin(), sizes.end()}, .printsValues = true}};
}

Figure deviceAccuracyFigure(const Run& run, std::size_t devices, std::size_t batchSize) {
    Series right{"Counting real rows", Series::Style::Line, 0, countingFrom(1, std::max<std::size_t>(64, batchSize))};
    Series wrong{"Assuming full batches", Series::Style::Dashed, alertColour, right.x};
    for (const double size : right.x) {
        const DeviceAccuracy accuracy = accuracyOnDevices(run, devices, std::size_t(size));
        right.y.push_back(accuracy.counted);
        wrong.y.push_back(accuracy.assumed);
    }
    const Series chosen{"This batch size",
                        Series::Style::Rings,
                        textColour,
                        Numbers(2, double(batchSize)),
                        {right.y[batchSize - 1], wrong.y[batchSize - 1]}};
    return {.name = "device_accuracy",
            .title = "The same predictions, counted in two ways",
            .caption = fmt::format("On {}.", counted(devices, "device")),
            .x = {.title = "Batch size", .whole = true},
            .y = {.title = "Accuracy", .low = 0, .high = 1},
            .series = {wrong, right, chosen}};
}

} // namespace core
