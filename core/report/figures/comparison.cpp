#include "core/report/figures/comparison.h"

#include "core/validation/settings.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// In order of first appearance.
Strings valuesIn(const std::vector<StudyRun>& sweep, const std::string& name) {
    Strings values;
    for (const StudyRun& entry : sweep)
        if (std::string value = settingOf(entry.run->experiment, name); std::ranges::count(values, value) == 0)
            values.push_back(std::move(value));
    return values;
}

/// Numbers keep their distances, on a logarithmic scale if they span much. Words stand side by side.
Axis axisFor(const std::string& name, const Strings& values) {
    Numbers numbers;
    for (const std::string& value : values) numbers.push_back(parsePlainNumber(value).value_or(undefined));
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return {name, values};
    const auto [least, most] = std::ranges::minmax(numbers);
    return {.title = name,
            .logarithmic = least > 0 && most / least >= 30,
            .whole = std::ranges::all_of(numbers, [](double number) { return number == std::trunc(number); })};
}

double positionOn(const Axis& axis, const StudyRun& entry) {
    const std::string value = settingOf(entry.run->experiment, axis.title);
    return axis.labels.empty() ? *parsePlainNumber(value)
                               : double(std::ranges::find(axis.labels, value) - axis.labels.begin());
}

void addLine(Figure& figure, std::vector<StudyRun> runs, Metric metric, Series points) {
    std::ranges::stable_sort(runs, {}, [&](const StudyRun& entry) { return positionOn(figure.x, entry); });
    for (const StudyRun& entry : runs) {
        const Intervals& intervals = entry.run->intervals;
        const Interval interval = intervals.contains(metric) ? intervals.at(metric) : Interval{};
        points.x.push_back(positionOn(figure.x, entry));
        points.y.push_back(valueOf(entry.run->scores, metric));
        points.low.push_back(interval.low);
        points.high.push_back(interval.high);
    }
    if (figure.x.labels.empty()) figure.series.push_back({"", Series::Style::Line, points.colour, points.x, points.y});
    figure.series.push_back(std::move(points));
}

} // namespace

Figure sweepFigure(const std::vector<StudyRun>& sweep, Metric metric) {
    const Strings& varied = sweep.front().varied;
    const std::string title = titleOf(metric, sweep.front().run->experiment.model.at);
    const StudyRun& best = sweep[bestRun(sweep, metric)];
    Figure figure{.name = "sweep",
                  .title = fmt::format("{} against {}", title, joined(varied, " and ")),
                  .caption = fmt::format("{} is better; whiskers are 95% intervals. The best is {}, at {}.",
                                         infoOf(metric).lowerIsBetter ? "Lower" : "Higher", inQuotes(best.caption()),
                                         formatScore(metric, valueOf(best.run->scores, metric))),
                  .x = axisFor(varied.front(), valuesIn(sweep, varied.front())),
                  .y = {title}};
    if (varied.size() == 1) {
        addLine(figure, sweep, metric, {.style = Series::Style::Points, .colour = textColour});
        return figure;
    }
    if (varied.size() > 2 || valuesIn(sweep, varied.back()).size() > 8) { // A search, whose runs form no lines.
        addLine(figure, sweep, metric, {.style = Series::Style::Points, .colour = textColour});
        std::erase_if(figure.series, [](const Series& series) { return series.isLine(); });
        return figure;
    }
    ColourIndex colour = 0;
    for (const std::string& value : valuesIn(sweep, varied.back())) {
        std::vector<StudyRun> runs = sweep;
        std::erase_if(runs,
                      [&](const StudyRun& entry) { return settingOf(entry.run->experiment, varied.back()) != value; });
        addLine(figure, std::move(runs), metric,
                {fmt::format("{}={}", varied.back(), value), Series::Style::Points, colour++});
    }
    return figure;
}

Figure differencesFigure(const Leaderboard& board) {
    Figure figure{.name = "differences",
                  .title = fmt::format("Difference from {}", inQuotes(board.reference.caption())),
                  .caption = fmt::format("{} is better. If a line (95% interval) crosses 0, the gap may be chance.",
                                         infoOf(board.metric).lowerIsBetter ? "Left" : "Right"),
                  .x = {"Difference in " + board.metricTitle()},
                  .y = {.reversed = true}};
    double reach = 0;
    for (const Leaderboard::Rival* rival : board.ranked()) {
        const Difference& gap = rival->difference;
        for (const double end : {gap.value, gap.interval.low, gap.interval.high})
            if (std::isfinite(end)) reach = std::max(reach, std::abs(end));
        figure.series.push_back({.style = Series::Style::HorizontalBars,
                                 .colour = rival->colour,
                                 .x = {gap.value},
                                 .y = {double(figure.y.labels.size())},
                                 .low = {gap.interval.low},
                                 .high = {gap.interval.high}});
        figure.y.labels.push_back(rival->name);
        figure.y.captions.push_back(rival->caption());
    }
    // With 0 in the middle, the side of a bar is seen at once.
    figure.x.low = -reach;
    figure.x.high = reach;
    if (figure.series.empty()) figure.caption = "No other run has the same rows and folds.";
    return figure;
}

} // namespace core
