#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <QPainter>

#include <array>

namespace ui {
namespace {

using Style = core::Series::Style;

/// A wide pen is slow on a line with more corners than this.
constexpr qsizetype mostWideCorners = 2500;

QPen penOf(const core::Series& series, double opacity = 1) {
    QColor colour = theme().colour(series.colour);
    colour.setAlphaF(float(series.faint ? 0.3 * opacity : opacity));
    const Qt::PenStyle dashes = series.style == Style::Dashed   ? Qt::DashLine
                                : series.style == Style::Dotted ? Qt::DotLine
                                                                : Qt::SolidLine;
    const double width = series.faint ? 1 : dashes == Qt::SolidLine && series.colour != core::textColour ? 2.2 : 1.4;
    return {colour, width * theme().scale, dashes, Qt::FlatCap, Qt::RoundJoin};
}

/// Four kinds of dash and seven markers give 28 lines that differ without their colours.
QPen variedPen(const core::Series& series, int variant) {
    static const std::array<QList<qreal>, 3> patterns{{{4, 1.5}, {1, 1}, {5, 1, 1, 1}}};
    QPen pen = penOf(series);
    if (pen.style() == Qt::SolidLine && variant % 4 != 0) pen.setDashPattern(patterns.at(variant % 4 - 1));
    return pen;
}

void paintLineMarker(QPainter& painter, QPointF centre, const core::Series& series, int variant) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(penOf(series).color());
    paintMarker(painter, centre, 3.2 * theme().scale, variant);
}

/// Marks corners at even distances. Each variant starts elsewhere, so that lines that coincide both show.
void markAlong(QPainter& painter, const Viewport& view, const core::Series& series, const QPolygonF& corners) {
    const double spacing = 70 * theme().scale;
    double travelled = std::fmod(0.382 * view.variant, 1) * spacing;
    for (qsizetype at = 1; at < corners.size(); ++at) {
        travelled += QLineF(corners[at - 1], corners[at]).length();
        if (travelled < spacing || !isWithin(view.area, corners[at])) continue;
        paintLineMarker(painter, corners[at], series, view.variant);
        travelled = 0;
    }
}

/// The unbroken stretches of the points that are `wanted`, without corners that are too near the one before to be seen.
template <class Wanted>
std::vector<QPolygonF> trace(const Viewport& view, const core::Series& series, const core::Numbers& heights,
                             const Wanted& wanted) {
    std::vector<QPolygonF> stretches;
    bool broken = true;
    for (std::size_t index = 0; index < heights.size(); ++index) {
        const QPointF point = view.at(series.x[index], heights[index]);
        const bool wasBroken = std::exchange(broken, std::isnan(point.x() + point.y()) || !wanted(index));
        if (broken) continue;
        if (wasBroken) stretches.emplace_back();
        QPolygonF& corners = stretches.back();
        if (!corners.empty()) {
            const QPointF last = corners.constLast();
            const bool bothAside =
                std::max(last.x(), point.x()) < view.area.left() || std::min(last.x(), point.x()) > view.area.right();
            if (bothAside && corners.size() > 1 && point.x() < view.area.left()) corners.removeLast();
            if (bothAside ? point.x() > view.area.right() : (point - last).manhattanLength() < 1.5) continue;
            if (series.style == Style::Steps) corners.append({point.x(), last.y()});
        }
        corners.append(point);
    }
    return stretches;
}

void stroke(QPainter& painter, const std::vector<QPolygonF>& stretches, QPen pen) {
    qsizetype corners = 0;
    for (const QPolygonF& stretch : stretches) corners += stretch.size();
    if (corners > mostWideCorners) pen.setWidthF(1);
    painter.setPen(pen);
    for (const QPolygonF& stretch : stretches) {
        if (stretch.size() == 1)
            painter.drawEllipse(stretch.front(), 2, 2);
        else
            painter.drawPolyline(stretch);
    }
}

void fillBand(QPainter& painter, const Viewport& view, const core::Series& series) {
    const auto bounded = [&](std::size_t index) {
        return !std::isnan(view.y(series.low[index]) + view.y(series.high[index]));
    };
    const std::vector<QPolygonF> lower = trace(view, series, series.low, bounded);
    const std::vector<QPolygonF> upper = trace(view, series, series.high, bounded);
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setBrush(penOf(series, 0.16).color());
    for (std::size_t index = 0; index < lower.size(); ++index) {
        QPolygonF outline = lower[index];
        std::copy(upper[index].rbegin(), upper[index].rend(), std::back_inserter(outline));
        if (outline.size() > mostWideCorners) painter.setRenderHint(QPainter::Antialiasing, false); // For speed.
        painter.drawPolygon(outline);
    }
    painter.restore();
}

} // namespace

void paintLine(QPainter& painter, const Viewport& view, const core::Series& series, const core::Selection& selection) {
    if (!series.low.empty()) fillBand(painter, view, series);
    painter.setBrush(Qt::NoBrush);
    if (selection.isEmpty() || series.rows.empty()) {
        const std::vector<QPolygonF> stretches = trace(view, series, series.y, [](std::size_t) { return true; });
        stroke(painter, stretches, variedPen(series, view.variant));
        if (view.variant > 0 && !series.name.empty())
            for (const QPolygonF& corners : stretches) markAlong(painter, view, series, corners);
        return;
    }
    const auto selected = [&](std::size_t index) { return selection.contains(series.rows[index]); };
    stroke(painter, trace(view, series, series.y, std::not_fn(selected)), penOf(series, 0.15));
    stroke(painter, trace(view, series, series.y, selected), penOf(series, series.faint ? 3 : 1));
}

void paintLineSample(QPainter& painter, const QRectF& area, const core::Series& series, int variant) {
    if (!series.isLine()) {
        painter.fillRect(area.adjusted(3, 1, -3, -1), theme().colour(series.colour));
        return;
    }
    painter.setPen(variedPen(series, variant));
    painter.drawLine(QLineF(area.left(), area.center().y(), area.right(), area.center().y()));
    if (variant > 0) paintLineMarker(painter, area.center(), series, variant);
}

void paintBars(QPainter& painter, const Viewport& view, const core::Series& series) {
    const bool upright = series.style == Style::Bars;
    const auto at = [&](double place, double value) { return upright ? view.at(place, value) : view.at(value, place); };
    painter.setPen(QPen(theme().text, theme().scale));
    for (std::size_t index = 0; index < series.x.size(); ++index) {
        const double place = (upright ? series.x : series.y)[index];
        const double value = (upright ? series.y : series.x)[index];
        if (std::isnan(place + value)) continue;
        const double pitch = QLineF(at(place, 0), at(place + 1, 0)).length();
        const double half = std::min(0.35, (upright ? 50 : 13) * theme().scale / pitch);
        painter.fillRect(QRectF(at(place - half, 0), at(place + half, value)).normalized(),
                         penOf(series, 0.85).color());
        if (!series.low.empty() && !std::isnan(series.low[index] + series.high[index]))
            painter.drawLine(at(place, series.low[index]), at(place, series.high[index]));
    }
}

} // namespace ui
