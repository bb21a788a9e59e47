#include "core/report/explanation_tables.h"

#include <fmt/core.h>

namespace core {
namespace {

template <class Item, class LineOf>
Sheet sheetOf(Strings header, const std::vector<Item>& items, const LineOf& lineOf) {
    std::vector<std::vector<Cell>> lines;
    lines.reserve(items.size());
    for (const Item& item : items) lines.push_back(lineOf(item));
    return Sheet::fromRows(std::move(header), std::move(lines));
}

using Cells = std::vector<Cell>;

} // namespace

std::string describeRow(const Run& run, const RowExplanation& row) {
    if (row.truth.empty()) return "It has no label or is of another task, so the run left it out.";
    const std::string truth = fmt::format("{}: {}\n", run.data->targetName(), row.truth);
    if (row.repeats.empty()) return truth + "It was only trained on, never tested.";
    Strings predictions;
    for (const RowExplanation::Repeat& repeat : row.repeats)
        predictions.push_back(repeat.vote.empty() ? formatRounded(repeat.value, 4)
                                                  : fmt::format("{} ({})", repeat.vote, formatFixed(repeat.value, 2)));
    return fmt::format("{}{}{}{}", truth, run.data->kind == Kind::Ranking ? "Predicted percentile" : "Predicted",
                       predictions.size() > 1 ? ", by repeat: " : ": ", listed(predictions, 50));
}

Figure contributionsFigure(const RowExplanation& row) {
    constexpr std::size_t mostBars = 8;
    Figure figure{.name = "contributions",
                  .title = "Feature contributions",
                  .caption = row.output.empty()
                                 ? "No model held this row out."
                                 : fmt::format("To the {}, from {}{}.", row.output, formatRounded(row.base),
                                               row.against.empty() ? ", by the model that did not train on this row"
                                                                   : " on " + row.against),
                  .x = {"Contribution"},
                  .y = {.reversed = true}};
    if (row.isAgainstPick)
        figure.caption = fmt::format(
            "How each knob that differs from the model's pick, row {}, changes the score from the pick's {}.",
            *row.pick, formatRounded(row.base));
    Series raising{.style = Series::Style::HorizontalBars, .colour = 0};
    Series lowering{.style = Series::Style::HorizontalBars, .colour = 1};
    for (const auto& item : std::span(row.contributions).first(std::min(mostBars, row.contributions.size()))) {
        Series& bars = item.amount < 0 ? lowering : raising;
        bars.x.push_back(item.amount);
        bars.y.push_back(double(figure.y.labels.size()));
        figure.y.labels.push_back(fmt::format("{} = {}", item.feature, item.value));
        if (row.isAgainstPick)
            figure.y.labels.back() +=
                ", not " + std::ranges::find(row.differences, item.feature, &RowExplanation::Difference::knob)->picked;
    }
    figure.series = {raising, lowering};
    return figure;
}

Sheet contributionsSheet(const RowExplanation& row) {
    return sheetOf({"feature", "value", "contribution"}, row.contributions,
                   [](const auto& item) { return Cells{item.feature, item.value, item.amount}; });
}

Sheet neighboursSheet(const RowExplanation& row) {
    return sheetOf({"row", "distance", "truth"}, row.neighbours,
                   [](const auto& item) { return Cells{double(item.row), item.distance, item.target}; });
}

Sheet differencesSheet(const RowExplanation& row) {
    return sheetOf({"knob", "this trial", row.pick ? fmt::format("pick (row {})", *row.pick) : "pick"}, row.differences,
                   [](const auto& item) { return Cells{item.knob, item.own, item.picked}; });
}

Figure importanceFigure(const Run& run, const std::vector<Importance>& importance, ColourIndex colour) {
    constexpr std::size_t mostBars = 15;
    Figure figure{
        .name = "importance",
        .title = "Feature importance",
        .caption =
            importance.empty()
                ? "There is no model here to ask."
                : "How much worse held-out rows fare when a feature is shuffled among them. Whiskers span the folds.",
        .x = {"Loss of " + titleOf(monitoredMetric(run.data->kind), 0)},
        .y = {.reversed = true}};
    if (infoOf(monitoredMetric(run.data->kind)).lowerIsBetter)
        figure.x.title = "Rise in " + titleOf(monitoredMetric(run.data->kind), 0);
    Series bars{.style = Series::Style::HorizontalBars, .colour = colour};
    for (const Importance& item : std::span(importance).first(std::min(mostBars, importance.size()))) {
        bars.x.push_back(item.mean);
        bars.y.push_back(double(figure.y.labels.size()));
        bars.low.push_back(quantile(item.byFold, 0));
        bars.high.push_back(quantile(item.byFold, 1));
        figure.y.labels.push_back(item.feature);
    }
    figure.series = {bars};
    return figure;
}

Sheet importanceSheet(const std::vector<Importance>& importance) {
    return sheetOf({"feature", "importance", "spread"}, importance,
                   [](const Importance& item) { return Cells{item.feature, item.mean, spread(item.byFold)}; });
}

Sheet slicesSheet(const std::vector<ErrorSlice>& slices) {
    return sheetOf({"slice", "rows", "error", "ratio"}, slices, [](const ErrorSlice& item) {
        return Cells{item.description, double(item.rows.size()), item.error, item.ratio};
    });
}

} // namespace core
