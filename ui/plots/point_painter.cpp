#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace ui {
namespace {

using Style = core::Series::Style;

constexpr std::size_t mostWhiskers = 3000;
constexpr int binPixels = 3;

QColor withOpacity(QColor colour, double opacity) {
    colour.setAlphaF(float(opacity));
    return colour;
}

/// How the points of one pass look. The more there are, the smaller and paler.
struct Mark {
    Mark(const core::Series& series, std::size_t count, bool pale)
        : style(series.style),
          radius(theme().scale * (count <= 60     ? 4
                                  : count <= 1500 ? 2.7
                                                  : 1.9)),
          colour(withOpacity(theme().colour(series.colour), pale                                   ? 0.13
                                                            : series.faint                         ? 0.3
                                                            : count <= 60 || style == Style::Rings ? 1
                                                                                                   : 0.65)) {}

    void paint(QPainter& painter, QPointF centre) const {
        painter.setPen(style == Style::Points ? QPen(Qt::NoPen) : QPen(colour, 1.3 * theme().scale));
        painter.setBrush(style == Style::Points ? QBrush(colour) : QBrush());
        if (style != Style::Crosses) {
            painter.drawEllipse(centre, radius, radius);
            return;
        }
        const double arm = 0.9 * radius;
        painter.drawLine(centre + QPointF(-arm, -arm), centre + QPointF(arm, arm));
        painter.drawLine(centre + QPointF(-arm, arm), centre + QPointF(arm, -arm));
    }

    Style style;
    double radius;
    QColor colour;
};

void stamp(QPainter& painter, const Mark& mark, const std::vector<QPointF>& points) {
    const double ratio = painter.device()->devicePixelRatioF();
    const double half = std::ceil(mark.radius + 2);
    QImage image(QSizeF(2 * half * ratio, 2 * half * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(ratio);
    image.fill(Qt::transparent);
    {
        QPainter own(&image);
        own.setRenderHint(QPainter::Antialiasing);
        mark.paint(own, {half, half});
    }
    for (const QPointF point : points) painter.drawImage((point - QPointF(half, half)).toPoint(), image);
}

/// The points of one pass: all are counted in bins, and the first mostDrawnPoints are kept as they are.
class Cloud {
public:
    explicit Cloud(const QRectF& area)
        : m_area(area),
          m_columns(int(area.width()) / binPixels + 1),
          m_rows(int(area.height()) / binPixels + 1),
          m_bins(std::size_t(m_columns) * m_rows) {}

    void add(std::size_t index, QPointF point) {
        ++m_bins[int(point.y() - m_area.top()) / binPixels * m_columns + int(point.x() - m_area.left()) / binPixels];
        if (++m_count > mostDrawnPoints) return;
        m_points.push_back(point);
        m_indices.push_back(index);
    }

    [[nodiscard]] std::size_t count() const { return m_count; }

    void paint(QPainter& painter, const Viewport& view, const core::Series& series, const Mark& mark) const {
        if (m_count > mostDrawnPoints) {
            paintDensity(painter, mark.colour);
            return;
        }
        if (!series.low.empty() && m_count <= mostWhiskers) {
            painter.setPen(QPen(withOpacity(mark.colour, mark.colour.alphaF() / 2), theme().scale));
            for (std::size_t at = 0; at < m_count; ++at) {
                const QLineF whisker(m_points[at].x(), view.y(series.low[m_indices[at]]), m_points[at].x(),
                                     view.y(series.high[m_indices[at]]));
                if (!std::isnan(whisker.dy())) painter.drawLine(whisker);
            }
        }
        if (view.isExport || m_count < 200)
            for (const QPointF point : m_points) mark.paint(painter, point);
        else
            stamp(painter, mark, m_points);
    }

private:
    void paintDensity(QPainter& painter, const QColor& colour) const {
        const double strongest = std::min(1.0, 1.6 * colour.alphaF());
        const double densest = std::log1p(double(std::ranges::max(m_bins)));
        QImage image(m_columns, m_rows, QImage::Format_ARGB32);
        auto* pixels = reinterpret_cast<QRgb*>(image.bits());
        const QRgb tone = colour.rgb() & RGB_MASK;
        for (std::size_t bin = 0; bin < m_bins.size(); ++bin)
            pixels[bin] = m_bins[bin] == 0
                              ? 0
                              : tone | QRgb(255 * strongest * (0.12 + 0.88 * std::log1p(m_bins[bin]) / densest)) << 24U;
        painter.drawImage(QRectF(m_area.topLeft(), QSizeF(m_columns * binPixels, m_rows * binPixels)), image);
    }

    QRectF m_area;
    int m_columns;
    int m_rows;
    std::vector<std::uint32_t> m_bins;
    std::size_t m_count = 0;
    std::vector<QPointF> m_points;
    core::Indices m_indices;
};

} // namespace

void paintPoints(QPainter& painter, const Viewport& view, const core::Series& series,
                 const core::Selection& selection) {
    const bool isLinked = !selection.isEmpty() && !series.rows.empty();
    const QRectF area = view.area.adjusted(-4, -4, 4, 4).normalized();
    Cloud pale(area);
    Cloud strong(area);
    for (std::size_t index = 0; index < series.x.size(); ++index)
        if (const QPointF point = view.at(series.x[index], series.y[index]); isWithin(area, point))
            (isLinked && !selection.contains(series.rows[index]) ? pale : strong).add(index, point);
    // Failures and top picks are few, but should be no larger than the points around them.
    const std::size_t crowd =
        series.rows.empty() || isLinked ? strong.count() : std::max<std::size_t>(strong.count(), 61);
    pale.paint(painter, view, series, Mark(series, pale.count() + 61, true));
    strong.paint(painter, view, series, Mark(series, crowd, false));
}

void paintPointSample(QPainter& painter, const QRectF& area, const core::Series& series) {
    Mark(series, 1, false).paint(painter, area.center());
}

} // namespace ui
