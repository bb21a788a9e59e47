#include "ui/plots/picking.h"

#include "core/base/spelling.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace ui {
namespace {

constexpr double reach = 8;

std::string reading(const core::Cell& cell) {
    return core::isEmpty(cell) ? "undefined" : core::spell(cell);
}

std::string describe(const core::Axis& axis, double value) {
    return fmt::format("{}{}{}", axis.title, axis.title.empty() ? "" : ": ", reading(core::coordinateOn(axis, value)));
}

std::string boundsOf(const core::Series& series, std::size_t index) {
    return series.low.empty() ? ""
                              : fmt::format(" ({} to {})", reading(series.low[index]), reading(series.high[index]));
}

QPointF centreOf(const core::Grid& grid, const Viewport& view, std::size_t cell) {
    const std::size_t row = cell / grid.columns;
    return view.at(double(cell % grid.columns), double(row));
}

Pick pickPoint(const core::Figure& figure, const Viewport& view, QPointF position) {
    double nearest = reach * reach;
    const core::Series* found = nullptr;
    std::size_t at = 0;
    for (const core::Series& series : figure.series) {
        if (series.isLine() && series.rows.empty()) continue;
        for (std::size_t index = 0; index < series.x.size(); ++index) {
            QPointF gap = view.at(series.x[index], series.y[index]) - position;
            if (series.isBars()) (series.style == core::Series::Style::Bars ? gap.ry() : gap.rx()) *= 0.01;
            if (const double distance = QPointF::dotProduct(gap, gap); distance <= nearest) {
                nearest = distance;
                found = &series;
                at = index;
            }
        }
    }
    if (!found) return {};
    const core::Indices rows = found->rows.empty() ? core::Indices{} : core::Indices{found->rows[at]};
    const bool sideways = found->style == core::Series::Style::HorizontalBars;
    core::Strings lines{found->name, rows.empty() ? "" : fmt::format("Row {}", rows.front()),
                        describe(figure.x, found->x[at]) + (sideways ? boundsOf(*found, at) : ""),
                        describe(figure.y, found->y[at]) + (sideways ? "" : boundsOf(*found, at))};
    std::erase(lines, "");
    return {core::joined(lines, "\n"), rows};
}

Pick pickCell(const core::Figure& figure, const Viewport& view, QPointF position) {
    const core::Grid& grid = *figure.grid;
    const double column = std::round((position.x() - view.x(0)) / (view.x(1) - view.x(0)));
    const double row = std::round((position.y() - view.y(0)) / (view.y(1) - view.y(0)));
    if (!(column >= 0 && column < double(grid.columns) && row >= 0 && row < double(grid.rows()))) return {};
    const std::size_t cell = std::size_t(row) * grid.columns + std::size_t(column);
    return {fmt::format("{}\n{}\n{}: {}", describe(figure.y, row), describe(figure.x, column), grid.title,
                        reading(grid.values[cell])),
            grid.members.empty() ? core::Indices{} : grid.members[cell]};
}

Pick readLines(const core::Figure& figure, const Viewport& view, QPointF position) {
    core::Strings lines;
    for (auto series = figure.series.rbegin(); series != figure.series.rend(); ++series) {
        if (!series->isLine() || series->name.empty() || series->x.size() < 3 || !series->rows.empty()) continue;
        const auto distance = [&](double x) { return std::fmin(std::abs(view.x(x) - position.x()), core::infinity); };
        const std::size_t at = std::ranges::min_element(series->x, {}, distance) - series->x.begin();
        if (lines.empty()) lines.push_back(describe(figure.x, series->x[at]));
        lines.push_back(fmt::format("{}: {}{}", series->name, reading(series->y[at]), boundsOf(*series, at)));
    }
    return {core::joined(lines, "\n")};
}

} // namespace

Pick pickAt(const core::Figure& figure, const Viewport& view, QPointF position) {
    if (!isWithin(view.area, position)) return {};
    if (Pick point = pickPoint(figure, view, position); !point.description.empty()) return point;
    return figure.grid ? pickCell(figure, view, position) : readLines(figure, view, position);
}

core::Indices rowsWithin(const core::Figure& figure, const Viewport& view, const QRectF& area) {
    core::Indices rows;
    for (const core::Series& series : figure.series)
        for (std::size_t index = 0; index < series.rows.size(); ++index)
            if (isWithin(area, view.at(series.x[index], series.y[index]))) rows.push_back(series.rows[index]);
    if (figure.grid)
        for (std::size_t cell = 0; cell < figure.grid->members.size(); ++cell)
            if (isWithin(area, centreOf(*figure.grid, view, cell))) core::append(rows, figure.grid->members[cell]);
    return rows;
}

bool isSelectable(const core::Figure& figure) {
    return (figure.grid && !figure.grid->members.empty()) ||
           std::ranges::any_of(figure.series, [](const core::Series& series) { return !series.rows.empty(); });
}

} // namespace ui
