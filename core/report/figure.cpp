#include "core/report/figure.h"

#include "core/data/column.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

enum FigureColumn : std::size_t { Name, X, Y, Low, High, Row, Value, Left, Right };

Cell cellOf(const Figure& figure, const Series& series, std::size_t point, std::size_t column) {
    switch (column) {
    case Name: return series.name;
    case X: return coordinateOn(figure.x, series.x[point]);
    case Y: return coordinateOn(figure.y, series.y[point]);
    case Low: return series.low.empty() ? undefined : series.low[point];
    case High: return series.high.empty() ? undefined : series.high[point];
    case Row: return series.rows.empty() ? undefined : double(series.rows[point]);
    case Value: return series.shades.empty() ? undefined : series.shades[point];
    case Left: return series.left.empty() ? undefined : series.left[point];
    case Right: return series.right.empty() ? undefined : series.right[point];
    default: return undefined;
    }
}

Cell cellOf(const Figure& figure, const Grid& grid, std::size_t cell, std::size_t column) {
    const std::size_t row = cell / grid.columns;
    switch (column) {
    case Name: return grid.title;
    case X: return coordinateOn(figure.x, double(cell % grid.columns));
    case Y: return coordinateOn(figure.y, double(row));
    case Value: return grid.values[cell];
    default: return undefined;
    }
}

} // namespace

bool Figure::isEmpty() const {
    return (!grid || grid->values.empty()) &&
           std::ranges::all_of(series, [](const Series& one) { return one.x.empty(); });
}

Cell coordinateOn(const Axis& axis, double position) {
    if (axis.dates && std::isfinite(position)) return Column{.type = ColumnType::Date}.spell(position);
    const double nearest = std::round(position);
    if (nearest >= 0 && nearest < double(axis.labels.size())) return axis.labels[std::size_t(nearest)];
    return position;
}

Sheet figureSheet(const SharedFigure& figure) {
    Strings header{"series",
                   figure->x.title.empty() ? "x" : figure->x.title,
                   figure->y.title.empty() ? "y" : figure->y.title,
                   "low",
                   "high",
                   "row"};
    const bool hasBlocks = std::ranges::any_of(figure->series, &Series::isBlocks);
    if (figure->grid || figure->shade || hasBlocks) header.emplace_back("value");
    if (hasBlocks) header.insert(header.end(), {"left", "right"});
    Indices starts{0};
    for (const Series& series : figure->series) starts.push_back(starts.back() + series.x.size());
    return {header, starts.back() + (figure->grid ? figure->grid->values.size() : 0),
            [figure, starts](std::size_t line, std::size_t column) {
                const std::size_t index = std::ranges::upper_bound(starts, line) - starts.begin() - 1;
                return index < figure->series.size()
                           ? cellOf(*figure, figure->series[index], line - starts[index], column)
                           : cellOf(*figure, *figure->grid, line - starts[index], column);
            }};
}

Numbers countingFrom(double first, std::size_t count) {
    Numbers values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

} // namespace core
