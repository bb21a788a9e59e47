#include "core/base/text.h"
#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace ui {
namespace {

/// More cells than this are drawn as one image.
constexpr std::size_t mostDrawnCells = 2500;

class GridPainter {
public:
    GridPainter(QPainter& painter, const Viewport& view, const core::Grid& grid)
        : m_painter(painter), m_view(view), m_grid(grid), m_extent(extentOf({grid.values})) {}

    void paintImage() const {
        std::array<QRgb, 256> tones{};
        for (std::size_t tone = 0; tone < tones.size(); ++tone)
            tones[tone] = cellShade(m_grid, double(tone) / 255).rgb();
        QImage image(int(m_grid.columns), int(m_grid.rows()), QImage::Format_ARGB32);
        auto* pixels = reinterpret_cast<QRgb*>(image.bits());
        for (std::size_t cell = 0; cell < m_grid.values.size(); ++cell)
            pixels[cell] = std::isfinite(m_grid.values[cell]) ? tones[std::size_t(255 * shareOf(cell))] : 0;
        const QRectF whole(m_view.at(-0.5, -0.5), m_view.at(double(m_grid.columns) - 0.5, double(m_grid.rows()) - 0.5));
        m_painter.drawImage(whole.normalized(), image.mirrored(whole.width() < 0, whole.height() < 0));
    }

    void paintCell(std::size_t cell, const core::Selection& selection) const {
        const double value = m_grid.values[cell];
        if (!std::isfinite(value)) return;
        const QRectF area = areaOf(cell);
        const double gap = std::min(area.width(), area.height()) > 10 ? 1 : 0;
        m_painter.fillRect(area.adjusted(gap, gap, -gap, -gap), cellShade(m_grid, shareOf(cell)));
        const std::size_t chosen =
            m_grid.members.empty() || selection.isEmpty()
                ? 0
                : std::ranges::count_if(m_grid.members[cell], [&](std::size_t row) { return selection.contains(row); });
        if (chosen > 0) {
            m_painter.setPen(QPen(theme().colour(1), 2 * theme().scale));
            m_painter.drawRect(area.adjusted(2, 2, -2, -2));
        }
        if (m_grid.printsValues) print(cell, area, chosen);
    }

    void paintMark(std::size_t cell) const {
        QRectF area = areaOf(cell);
        m_painter.fillRect(area, theme().alertTint);
        const double side = std::clamp(0.6 * std::min(area.width(), area.height()), 5.0, 16.0);
        area = {area.center() - QPointF(side / 2, side / 2), QSizeF(side, side)};
        m_painter.setPen(QPen(theme().alert, 1.5 * theme().scale));
        m_painter.drawLine(area.topLeft(), area.bottomRight());
        m_painter.drawLine(area.topRight(), area.bottomLeft());
    }

private:
    [[nodiscard]] QRectF areaOf(std::size_t cell) const {
        const std::size_t row = cell / m_grid.columns;
        const auto column = double(cell % m_grid.columns);
        return QRectF(m_view.at(column - 0.5, double(row) - 0.5), m_view.at(column + 0.5, double(row) + 0.5))
            .normalized();
    }

    [[nodiscard]] double shareOf(std::size_t cell) const {
        if (m_grid.isSigned) return std::clamp((m_grid.values[cell] + 1) / 2, 0.0, 1.0);
        const double span = m_extent.high / 2 - m_extent.low / 2; // Halves cannot overflow.
        const double share = span > 0 ? (m_grid.values[cell] / 2 - m_extent.low / 2) / span : 0.5;
        // Printed counts need no colour bar, and the root lets the few errors show beside the many right answers.
        return m_grid.printsValues ? std::sqrt(share) : share;
    }

    void print(std::size_t cell, const QRectF& area, std::size_t chosen) const {
        const double value = m_grid.values[cell];
        const auto fits = [&](const QString& text) {
            return m_painter.fontMetrics().horizontalAdvance(text) + 2 < area.width() &&
                   m_painter.fontMetrics().ascent() < area.height();
        };
        QString text = QString::fromStdString(value == std::trunc(value) ? core::formatFixed(value, 0)
                                                                         : core::formatRounded(value));
        if (m_grid.isSigned && value != 1)
            text = QString::number(value, 'f', 2).replace("0.", ".").replace("-.00", ".00");
        if (const QString both = QString("%1 of %2").arg(chosen).arg(text);
            chosen > 0 && double(chosen) != value && fits(both))
            text = both;
        if (!fits(text)) return;
        const double depth = m_grid.isSigned ? std::abs(value) : shareOf(cell);
        m_painter.setPen(depth > 0.55 ? theme().card : value == 0 ? theme().muted : theme().text);
        m_painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    QPainter& m_painter;
    const Viewport& m_view;
    const core::Grid& m_grid;
    core::Interval m_extent;
};

} // namespace

QColor cellShade(const core::Grid& grid, double share) {
    return grid.isSigned ? theme().signedHeat(2 * share - 1) : theme().heat(share);
}

void paintGrid(QPainter& painter, const Viewport& view, const core::Grid& grid, const core::Selection& selection) {
    const GridPainter cells(painter, view, grid);
    painter.setFont(theme().font(grid.columns <= 4 ? 15 : 11));
    painter.setBrush(Qt::NoBrush);
    if (grid.values.size() > mostDrawnCells)
        cells.paintImage();
    else
        for (std::size_t cell = 0; cell < grid.values.size(); ++cell) cells.paintCell(cell, selection);
    for (const std::size_t cell : grid.marked) cells.paintMark(cell);
}

core::Interval extentOf(std::initializer_list<core::NumberSpan> lists, bool positive) {
    const double floor = positive ? 0 : -core::infinity;
    double low = core::infinity;
    double high = -core::infinity;
    for (const core::NumberSpan values : lists)
        for (const double value : values) {
            if (value < low && value > floor) [[unlikely]]
                low = value;
            if (value > high && value > floor && value < core::infinity) [[unlikely]]
                high = value;
        }
    return low <= high ? core::Interval{low, high} : core::Interval{};
}

} // namespace ui
