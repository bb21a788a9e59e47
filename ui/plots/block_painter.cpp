#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace ui {
namespace {

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(float(opacity));
    return colour;
}

void paintBox(QPainter& painter, QRectF area, double middle, const QColor& colour) {
    const double excess = std::max(0.0, area.width() - 90 * theme().scale) / 2;
    area.adjust(excess, 0, -excess, 0);
    painter.setBrush(faded(colour, 0.18));
    painter.setPen(QPen(theme().text, 1.2 * theme().scale, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.drawRect(area);
    painter.setPen(QPen(theme().text, 2.6 * theme().scale, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(QLineF(area.left(), middle, area.right(), middle));
}

} // namespace

QColor blockShade(double share) {
    return theme().heat(0.15 + 0.85 * share);
}

QRectF blockArea(const Viewport& view, const core::Series& series, std::size_t index) {
    return QRectF(view.at(series.left[index], series.low[index]), view.at(series.right[index], series.high[index]))
        .normalized();
}

void paintBlocks(QPainter& painter, const Viewport& view, const core::Series& series,
                 const core::Selection& selection) {
    const bool isShaded = !series.shades.empty();
    for (std::size_t index = 0; index < series.x.size(); ++index) {
        QRectF area = blockArea(view, series, index);
        if (std::isnan(area.width() + area.height())) continue;
        const QColor colour = isShaded ? blockShade(view.shade(series.shades[index])) : theme().colour(series.colour);
        if (series.style == core::Series::Style::Boxes) {
            paintBox(painter, area, view.y(series.y[index]), colour);
            continue;
        }
        // Whole pixels, so that neighbours meet without a seam.
        area = QRectF(area.topLeft().toPoint(), area.bottomRight().toPoint());
        if (area.height() < 1) area.setTop(area.bottom() - 1);
        if (!isShaded && area.width() > 5) area.setWidth(area.width() - 1);
        const double opacity = isShaded ? 1 : series.faint ? 0.12 : 0.88;
        if (selection.isEmpty() || series.members.empty()) {
            painter.fillRect(area, faded(colour, opacity));
            continue;
        }
        const core::Indices& rows = series.members[index];
        const auto chosen =
            double(std::ranges::count_if(rows, [&](std::size_t row) { return selection.contains(row); }));
        painter.fillRect(area, faded(colour, 0.25 * opacity));
        if (chosen == 0) continue;
        if (!isShaded) area.setTop(area.bottom() - std::max(1.0, area.height() * chosen / double(rows.size())));
        painter.fillRect(area, faded(colour, series.faint ? 0.4 : 1));
    }
}

} // namespace ui
