#include "ui/plots/picking.h"

#include "core/base/spelling.h"
#include "core/base/text.h"
#include "ui/plots/painters.h"

#include <fmt/core.h>

namespace ui {
namespace {

constexpr double reach = 8;

std::string reading(const core::Cell& cell) {
    return core::isEmpty(cell) ? "undefined" : core::spell(cell);
}

std::string describe(const core::Axis& axis, double value) {
    const bool hasCaption = value >= 0 && value < double(axis.captions.size());
    return fmt::format("{}{}{}", axis.title, axis.title.empty() ? "" : ": ",
                       hasCaption ? axis.captions[std::size_t(value)] : reading(core::coordinateOn(axis, value)));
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
        if (series.isBlocks() || (series.isLine() && series.rows.empty())) continue;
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
    core::Strings lines{found->caption(), rows.empty() ? "" : fmt::format("Row {}", rows.front()),
                        describe(figure.x, found->x[at]) + (sideways ? boundsOf(*found, at) : ""),
                        describe(figure.y, found->y[at]) + (sideways ? "" : boundsOf(*found, at))};
    if (!found->shades.empty() && figure.shade->labels.empty())
        lines.push_back(describe(*figure.shade, found->shades[at]));
    std::erase(lines, "");
    return {core::joined(lines, "\n"), rows};
}

Pick pickBlock(const core::Figure& figure, const Viewport& view, QPointF position) {
    for (const core::Series& series : figure.series)
        for (std::size_t index = 0; index < series.notes.size(); ++index)
            if (isWithin(blockArea(view, series, index), position))
                return {series.notes[index], series.members.empty() ? core::Indices{} : series.members[index]};
    return {};
}

double wholePlaceOf(const Scale& scale, double pixel) {
    return std::round((pixel - scale(0)) / (scale(1) - scale(0)));
}

Pick pickCell(const core::Figure& figure, const Viewport& view, QPointF position) {
    const core::Grid& grid = *figure.grid;
    const double column = wholePlaceOf(view.x, position.x());
    const double row = wholePlaceOf(view.y, position.y());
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
        lines.push_back(fmt::format("{}: {}{}", series->caption(), reading(series->y[at]), boundsOf(*series, at)));
    }
    return {core::joined(lines, "\n")};
}

} // namespace

Pick pickAt(const core::Figure& figure, const Viewport& view, QPointF position) {
    if (!isWithin(view.area, position)) return {};
    if (Pick point = pickPoint(figure, view, position); !point.description.empty()) return point;
    if (Pick block = pickBlock(figure, view, position); !block.description.empty()) return block;
    return figure.grid ? pickCell(figure, view, position) : readLines(figure, view, position);
}

core::Indices rowsWithin(const core::Figure& figure, const Viewport& view, const QRectF& area) {
    core::Indices rows;
    for (const core::Series& series : figure.series)
        for (std::size_t index = 0; index < series.rows.size(); ++index)
            if (isWithin(area, view.at(series.x[index], series.y[index]))) rows.push_back(series.rows[index]);
    for (const core::Series& series : figure.series)
        for (std::size_t index = 0; index < series.members.size(); ++index)
            if (area.intersects(blockArea(view, series, index))) core::append(rows, series.members[index]);
    if (figure.grid)
        for (std::size_t cell = 0; cell < figure.grid->members.size(); ++cell)
            if (isWithin(area, centreOf(*figure.grid, view, cell))) core::append(rows, figure.grid->members[cell]);
    return rows;
}

std::pair<std::string, std::string> labelsAt(const core::Figure& figure, const Viewport& view, QPointF position) {
    const auto labelOf = [](const core::Axis& axis, double place) {
        return place >= 0 && place < double(axis.labels.size()) ? axis.labels[std::size_t(place)] : std::string();
    };
    return {labelOf(figure.x, wholePlaceOf(view.x, position.x())),
            labelOf(figure.y, wholePlaceOf(view.y, position.y()))};
}

bool isSelectable(const core::Figure& figure) {
    return (figure.grid && !figure.grid->members.empty()) ||
           std::ranges::any_of(figure.series, [](const core::Series& series) {
               return !series.rows.empty() || !series.members.empty();
           });
}

} // namespace ui
