#include "core/report/exploration/column_figures.h"

#include "core/base/random.h"
#include "core/explore/association.h"
#include "core/explore/groups.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace core {
namespace {

constexpr std::size_t mostPlaces = 24;
constexpr std::size_t themeColours = 8;

/// A column of numbers, dates or clock times along an axis.
struct PlacedNumbers {
    PlacedNumbers(const Exploration& explored, std::size_t index, bool logarithmic)
        : column{explored.column(index).name, explored.column(index).type},
          axis{.title = column.name,
               .logarithmic = logarithmic && column.type == ColumnType::Number,
               .dates = column.type == ColumnType::Date},
          values(gather(explored.column(index).values, explored.rows)) {
        std::ranges::replace_if(
            values, [&](double value) { return std::isinf(value) || (axis.logarithmic && value <= 0); }, undefined);
        if (column.type != ColumnType::Clock) return;
        column = {axis.title += " (hour)"};
        for (double& value : values) value *= 24;
    }

    [[nodiscard]] Bins bins(std::size_t wanted) const { return {definedValues(values), wanted, axis.logarithmic}; }
    [[nodiscard]] std::string describe(double low, double high) const {
        return fmt::format("{}: {} to {}", column.name, labelOf(column, low), labelOf(column, high));
    }

    Column column; ///< Without its cells.
    Axis axis;
    Numbers values; ///< Per row of the exploration; undefined where it has no place.
};

std::size_t countUndefined(NumberSpan values) {
    return std::ranges::count_if(values, [](double value) { return std::isnan(value); });
}

std::string unplacedNote(std::size_t count) {
    return count == 0 ? ""
                      : fmt::format(" {} no value that these axes can show.", counted(count, "row has", "rows have"));
}

/// Of the exploration's rows. The whole table decides the groups, so that a filter changes no colour.
Partition colourGroups(const Exploration& explored, std::size_t index, std::size_t most) {
    const Column& column = explored.column(index);
    Partition groups = groupRows(column, allIndices(column.values.size()), most);
    groups.of = gather(groups.of, explored.rows);
    if (column.type != ColumnType::Text)
        for (std::string& name : groups.names) name = fmt::format("{} {}", column.name, name);
    return groups;
}

ColourIndex colourOfGroup(const Partition& groups, std::size_t group) {
    return group + 1 == groups.names.size() && groups.names[group].ends_with("missing") ? referenceColour
                                                                                        : ColourIndex(group);
}

void addBlock(Series& series, Interval across, Interval up, std::pair<double, double> point, std::string note) {
    series.x.push_back(point.first);
    series.y.push_back(point.second);
    series.left.push_back(across.low);
    series.right.push_back(across.high);
    series.low.push_back(up.low);
    series.high.push_back(up.high);
    series.notes.push_back(std::move(note));
}

/// The bars of a distribution.
struct BarPlaces {
    struct Bar {
        Interval span;
        double middle = 0;
        std::string name;
    };

    Axis axis;
    std::vector<Bar> bars;
    Indices of; ///< Per row of the exploration; past the bars if it is in none.
};

BarPlaces barsOf(const Exploration& explored, const PlotChoice& choice) {
    if (explored.isCategorical(choice.x)) {
        const Column& column = explored.column(choice.x);
        Partition groups = groupRows(column, explored.rows, mostPlaces);
        BarPlaces places{{column.name, groups.names}, {}, std::move(groups.of)};
        for (const std::string& name : groups.names) {
            const auto place = double(places.bars.size());
            places.bars.push_back({{place - 0.38, place + 0.38}, place, fmt::format("{}: {}", column.name, name)});
        }
        return places;
    }
    const PlacedNumbers x(explored, choice.x, choice.logX);
    BarPlaces places{x.axis, {}, Indices(x.values.size(), SIZE_MAX)};
    if (countUndefined(x.values) == x.values.size()) return places;
    const Bins bins = x.bins(std::clamp<std::size_t>(std::size_t(3 * std::cbrt(x.values.size())), 8, 60));
    for (const double bin : countingFrom(0, bins.count()))
        places.bars.push_back(
            {{bins.at(bin), bins.at(bin + 1)}, bins.at(bin + 0.5), x.describe(bins.at(bin), bins.at(bin + 1))});
    for (std::size_t at = 0; at < x.values.size(); ++at)
        if (!std::isnan(x.values[at])) places.of[at] = bins.of(x.values[at]);
    return places;
}

Figure distributionFigure(const Exploration& explored, const PlotChoice& choice) {
    const BarPlaces places = barsOf(explored, choice);
    const Partition colours = choice.colour ? colourGroups(explored, *choice.colour,
                                                           explored.isCategorical(*choice.colour) ? themeColours : 4)
                                            : Partition{Indices(explored.rows.size()), {""}};
    const std::size_t width = places.bars.size();
    std::vector<Indices> members(colours.names.size() * width);
    Numbers totals(width);
    for (std::size_t at = 0; at < explored.rows.size(); ++at) {
        if (places.of[at] >= width) continue;
        members[colours.of[at] * width + places.of[at]].push_back(explored.rows[at]);
        ++totals[places.of[at]];
    }

    const bool shares = choice.shares && choice.colour;
    Figure figure{
        .name = "distribution",
        .title = places.axis.title + (choice.colour ? ", by " + explored.column(*choice.colour).name : ""),
        .caption = (shares          ? "The share of each colour in a bar."
                    : choice.colour ? "Counts of rows, with the colours stacked."
                                    : "Counts of rows.") +
                   unplacedNote(std::ranges::count(places.of, SIZE_MAX)),
        .x = places.axis,
        .y = {.title = shares ? "Share of rows" : "Rows", .logarithmic = choice.logY && !shares, .whole = !shares}};
    Numbers tops(width);
    for (std::size_t group = 0; group < colours.names.size(); ++group) {
        Series series{colours.names[group], Series::Style::Blocks, colourOfGroup(colours, group)};
        for (std::size_t bar = 0; bar < width; ++bar) {
            Indices& rows = members[group * width + bar];
            if (rows.empty()) continue;
            const double height = double(rows.size()) / (shares ? totals[bar] : 1);
            const double base = std::exchange(tops[bar], tops[bar] + height);
            addBlock(series, places.bars[bar].span, {std::max(base, figure.y.logarithmic ? 0.5 : 0), tops[bar]},
                     {places.bars[bar].middle, height},
                     fmt::format("{}\n{}", places.bars[bar].name, counted(rows.size(), "row")) +
                         (choice.colour
                              ? fmt::format(" ({}%): {}", formatFixed(100 * double(rows.size()) / totals[bar], 0),
                                            series.name)
                              : ""));
            series.members.push_back(std::move(rows));
        }
        if (!series.x.empty()) figure.series.push_back(std::move(series));
    }
    return figure;
}

void addDensity(Figure& figure, const Exploration& explored, const PlacedNumbers& x, const PlacedNumbers& y) {
    const std::size_t side = std::clamp<std::size_t>(std::size_t(2 * std::cbrt(x.values.size())), 8, 70);
    const Bins across = x.bins(side);
    const Bins up = y.bins(side);
    std::vector<Indices> members(across.count() * up.count());
    for (std::size_t at = 0; at < explored.rows.size(); ++at)
        if (!std::isnan(x.values[at] + y.values[at]))
            members[across.of(x.values[at]) * up.count() + up.of(y.values[at])].push_back(explored.rows[at]);
    Series& cells = figure.series.emplace_back(Series{.style = Series::Style::Blocks});
    for (std::size_t cell = 0; cell < members.size(); ++cell) {
        if (members[cell].empty()) continue;
        const auto line = double(cell % up.count());
        const double column = (double(cell) - line) / double(up.count());
        const Interval wide{across.at(column), across.at(column + 1)};
        const Interval high{up.at(line), up.at(line + 1)};
        addBlock(cells, wide, high, {across.at(column + 0.5), up.at(line + 0.5)},
                 joined({x.describe(wide.low, wide.high), y.describe(high.low, high.high),
                         counted(members[cell].size(), "row")},
                        "\n"));
        cells.shades.push_back(double(members[cell].size()));
        cells.members.push_back(std::move(members[cell]));
    }
    const double most = std::ranges::max(cells.shades);
    figure.shade = {.title = "Rows", .logarithmic = most >= 50, .whole = true, .low = 1, .high = std::max(most, 2.0)};
}

/// The median of y in ranges of x with equal counts.
Series medianLine(const PlacedNumbers& x, const PlacedNumbers& y) {
    Indices placed = allIndices(x.values.size());
    std::erase_if(placed, [&](std::size_t at) { return std::isnan(x.values[at] + y.values[at]); });
    Series line{"Median", Series::Style::Line, textColour};
    const std::size_t ranges = std::min<std::size_t>(std::size_t(std::sqrt(placed.size()) / 2), 30);
    if (ranges < 4) return line;
    for (const Indices& positions : positionsByKey(groupRows({.values = x.values}, placed, ranges).of)) {
        const Indices members = gather(placed, positions);
        line.x.push_back(quantile(gather(x.values, members), 0.5));
        line.y.push_back(quantile(gather(y.values, members), 0.5));
    }
    return line;
}

Figure scatterFigure(const Exploration& explored, const PlotChoice& choice) {
    const PlacedNumbers x(explored, choice.x, choice.logX);
    const PlacedNumbers y(explored, *choice.y, choice.logY);
    std::size_t unplaced = 0;
    for (std::size_t at = 0; at < x.values.size(); ++at) unplaced += std::isnan(x.values[at] + y.values[at]) ? 1 : 0;
    Figure figure{.caption = unplacedNote(unplaced), .x = x.axis, .y = y.axis};
    if (unplaced == x.values.size()) return figure;
    if (choice.density)
        addDensity(figure, explored, x, y);
    else
        addRowPoints(figure, explored, choice.colour, x.values, y.values);
    if (figure.series.size() == 1)
        if (Series line = medianLine(x, y); !line.x.empty()) figure.series.push_back(std::move(line));
    return figure;
}

Figure boxesFigure(const Exploration& explored, const Column& category, const PlacedNumbers& y,
                   std::optional<std::size_t> colour) {
    Indices placed = allIndices(y.values.size());
    std::erase_if(placed, [&](std::size_t at) { return std::isnan(y.values[at]); });
    const Partition groups = groupRows(category, gather(explored.rows, placed), mostPlaces);
    Figure figure{.caption = " A box holds the middle half of the rows, and its whiskers all but outliers." +
                             unplacedNote(y.values.size() - placed.size()),
                  .x = {category.name, groups.names},
                  .y = y.axis};
    if (placed.empty()) return figure;
    Numbers x(y.values.size(), undefined);
    for (std::size_t at = 0; at < placed.size(); ++at)
        x[placed[at]] = double(groups.of[at]) + 0.5 * (Random(explored.rows[placed[at]]).uniform() - 0.5);
    addRowPoints(figure, explored, colour, std::move(x), y.values);
    if (!colour) figure.series.front().faint = placed.size() > 300;

    Series boxes{.style = Series::Style::Boxes, .colour = colour ? referenceColour : 0};
    Series whiskers{.colour = textColour};
    for (const Indices& positions : positionsByKey(groups.of)) {
        const std::size_t group = groups.of[positions.front()];
        const auto place = double(group);
        Numbers values = gather(y.values, gather(placed, positions));
        std::ranges::sort(values);
        const Interval box{quantile(values, 0.25), quantile(values, 0.75)};
        const double median = quantile(values, 0.5);
        addBlock(boxes, {place - 0.33, place + 0.33}, box, {place, median},
                 fmt::format("{}: {}\n{}\nMedian: {}\nQuartiles of {}", category.name, groups.names[group],
                             counted(values.size(), "row"), labelOf(y.column, median), y.describe(box.low, box.high)));
        const double reach = 1.5 * (box.high - box.low);
        const double lowest = *std::ranges::lower_bound(values, box.low - reach);
        const double highest = *std::prev(std::ranges::upper_bound(values, box.high + reach));
        for (const Interval whisker : {Interval{lowest, box.low}, Interval{box.high, highest}}) {
            if (!(whisker.low < whisker.high)) continue;
            whiskers.x.insert(whiskers.x.end(), 3, place);
            whiskers.y.insert(whiskers.y.end(), {whisker.low, whisker.high, undefined});
        }
    }
    figure.series.push_back(std::move(whiskers));
    figure.series.push_back(std::move(boxes));
    return figure;
}

Figure countsFigure(const Exploration& explored, const Column& first, const Column& second) {
    const Partition x = groupRows(first, explored.rows, mostPlaces);
    const Partition y = groupRows(second, explored.rows, mostPlaces);
    Grid grid{.title = "Rows",
              .columns = x.names.size(),
              .members = std::vector<Indices>(x.names.size() * y.names.size()),
              .printsValues = true};
    for (std::size_t at = 0; at < explored.rows.size(); ++at)
        grid.members[y.of[at] * grid.columns + x.of[at]].push_back(explored.rows[at]);
    for (const Indices& rows : grid.members) grid.values.push_back(double(rows.size()));
    return {.caption = " Cells count the rows.",
            .x = {first.name, x.names},
            .y = {.title = second.name, .labels = y.names, .reversed = second.type == ColumnType::Text},
            .grid = std::move(grid)};
}

std::string describeAssociation(const Exploration& explored, std::size_t first, std::size_t second) {
    const CodedCells x = CodedCells::of(explored.column(first), explored.measured, explored.isClasses(first));
    const CodedCells y = CodedCells::of(explored.column(second), explored.measured, explored.isClasses(second));
    const double value = association(x, y);
    if (std::isnan(value)) return {};
    return fmt::format("{} is {}{}.",
                       x.isOrdered != y.isOrdered ? "The correlation ratio η"
                       : x.isOrdered              ? "Spearman's ρ"
                                                  : "Cramér's V",
                       formatFixed(value, 2), explored.sampleNote());
}

Figure pairFigure(const Exploration& explored, const PlotChoice& choice) {
    const std::size_t x = choice.x;
    const std::size_t y = *choice.y;
    Figure figure;
    if (explored.isCategorical(x) && explored.isCategorical(y))
        figure = countsFigure(explored, explored.column(x), explored.column(y));
    else if (explored.isCategorical(x))
        figure = boxesFigure(explored, explored.column(x), {explored, y, choice.logY}, choice.colour);
    else if (explored.isCategorical(y))
        figure = boxesFigure(explored, explored.column(y), {explored, x, choice.logX}, choice.colour);
    else
        figure = scatterFigure(explored, choice);
    figure.name = "pair";
    figure.title = fmt::format("{} against {}", figure.y.title, figure.x.title);
    if (choice.colour && !figure.grid && !figure.shade) figure.title += ", by " + explored.column(*choice.colour).name;
    figure.caption = std::string(trimmed(describeAssociation(explored, x, y) + figure.caption));
    return figure;
}

} // namespace

Figure columnsFigure(const Exploration& explored, const PlotChoice& choice) {
    return choice.y ? pairFigure(explored, choice) : distributionFigure(explored, choice);
}

void addRowPoints(Figure& figure, const Exploration& explored, std::optional<std::size_t> colour, Numbers x,
                  Numbers y) {
    if (colour && explored.isCategorical(*colour)) {
        const Partition groups = colourGroups(explored, *colour, 12);
        std::vector<Indices> members = positionsByKey(groups.of);
        std::ranges::stable_sort(members, std::greater{}, &Indices::size); // The rare are drawn on top.
        if (members.size() > 2)
            std::ranges::sort(members, std::greater{}, [&](const Indices& some) { return groups.of[some.front()]; });
        for (const Indices& positions : members) {
            const std::size_t group = groups.of[positions.front()];
            figure.series.push_back({.name = groups.names[group],
                                     .style = group < themeColours ? Series::Style::Points : Series::Style::Rings,
                                     .colour = colourOfGroup(groups, group),
                                     .x = gather(x, positions),
                                     .y = gather(y, positions),
                                     .rows = gather(explored.rows, positions)});
        }
        return;
    }
    Series& points = figure.series.emplace_back(
        Series{.style = Series::Style::Points, .x = std::move(x), .y = std::move(y), .rows = explored.rows});
    if (!colour) return;
    PlacedNumbers shades(explored, *colour, explored.suitsLogarithm(*colour));
    // A few extreme values would leave all others one colour.
    const Numbers sample = Random(0).sample(definedValues(shades.values), Exploration::mostMeasuredRows);
    for (const double tail : {0.01, 0.0}) {
        shades.axis.low = quantile(sample, tail);
        shades.axis.high = quantile(sample, 1 - tail);
        if (!(shades.axis.low < shades.axis.high)) continue;
        figure.shade = shades.axis;
        points.shades = std::move(shades.values);
        return;
    }
}

} // namespace core
