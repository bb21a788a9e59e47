#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <QPainter>

#include <array>
#include <numbers>

namespace ui {
namespace {

using Style = core::Series::Style;

constexpr std::size_t mostWhiskers = 3000;
constexpr int binPixels = 3;
/// Shaded points come in this many tones, and one more for those without a value.
constexpr int toneCount = 32;

QColor withOpacity(QColor colour, double opacity) {
    colour.setAlphaF(float(opacity));
    return colour;
}

/// How the points of one pass look. The more there are, the smaller and paler.
struct Mark {
    Mark(const core::Series& series, int variant, std::size_t count, bool pale, bool selected = false)
        : style(series.style),
          shape(variant),
          radius(theme().scale * (count <= 60     ? 4
                                  : count <= 1500 ? 2.7
                                                  : 1.9)),
          colour(withOpacity(theme().colour(series.colour), pale                                   ? 0.13
                                                            : series.faint && !selected            ? 0.3
                                                            : count <= 60 || style == Style::Rings ? 1
                                                                                                   : 0.65)) {}

    [[nodiscard]] Mark inTone(int tone) const {
        Mark toned = *this;
        toned.colour = withOpacity(theme().ramp(tone == toneCount ? core::undefined : tone / (toneCount - 1.0)),
                                   colour.alphaF() > 0.5 ? std::max(0.85F, colour.alphaF()) : colour.alphaF());
        return toned;
    }

    void paint(QPainter& painter, QPointF centre) const {
        painter.setPen(style == Style::Points ? QPen(Qt::NoPen) : QPen(colour, 1.3 * theme().scale));
        painter.setBrush(style == Style::Points ? QBrush(colour) : QBrush());
        if (style != Style::Crosses) {
            paintMarker(painter, centre, radius, shape);
            return;
        }
        const double arm = 0.9 * radius;
        painter.drawLine(centre + QPointF(-arm, -arm), centre + QPointF(arm, arm));
        painter.drawLine(centre + QPointF(-arm, arm), centre + QPointF(arm, -arm));
    }

    Style style;
    int shape;
    double radius;
    QColor colour;
};

int toneOf(double share) {
    return std::isnan(share) ? toneCount : qRound(std::clamp(share, 0.0, 1.0) * (toneCount - 1));
}

QImage stampOf(const Mark& mark, double ratio) {
    const double half = std::ceil(mark.radius + 2);
    QImage image(QSizeF(2 * half * ratio, 2 * half * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(ratio);
    image.fill(Qt::transparent);
    QPainter own(&image);
    own.setRenderHint(QPainter::Antialiasing);
    mark.paint(own, {half, half});
    own.end();
    return image;
}

/// The points of one pass: all are counted in bins, and the first mostDrawnPoints are kept as they are.
class Cloud {
public:
    Cloud(const QRectF& area, bool isShaded)
        : m_area(area),
          m_columns(int(area.width()) / binPixels + 1),
          m_rows(int(area.height()) / binPixels + 1),
          m_bins(std::size_t(m_columns) * m_rows),
          m_shades(isShaded ? m_bins.size() : 0) {}

    void add(std::size_t index, QPointF point, double shade) {
        const int bin =
            int(point.y() - m_area.top()) / binPixels * m_columns + int(point.x() - m_area.left()) / binPixels;
        ++m_bins[bin];
        if (!std::isnan(shade)) m_shades[bin] = {m_shades[bin].first + float(shade), m_shades[bin].second + 1};
        if (++m_count > mostDrawnPoints) return;
        m_points.push_back(point);
        m_indices.push_back(index);
    }

    [[nodiscard]] std::size_t count() const { return m_count; }

    void paint(QPainter& painter, const Viewport& view, const core::Series& series, const Mark& mark) const {
        std::vector<Mark> marks;
        for (int tone = 0; !m_shades.empty() && tone <= toneCount; ++tone) marks.push_back(mark.inTone(tone));
        if (marks.empty()) marks.push_back(mark);
        if (m_count > mostDrawnPoints) {
            paintDensity(painter, marks);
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
        const bool stamps = !view.isExport && m_count >= 200;
        std::vector<QImage> images(marks.size());
        const double half = std::ceil(mark.radius + 2);
        for (std::size_t at = 0; at < m_count; ++at) {
            const int tone = m_shades.empty() ? 0 : toneOf(view.shade(series.shades[m_indices[at]]));
            if (!stamps) {
                marks[tone].paint(painter, m_points[at]);
                continue;
            }
            if (images[tone].isNull()) images[tone] = stampOf(marks[tone], painter.device()->devicePixelRatioF());
            painter.drawImage((m_points[at] - QPointF(half, half)).toPoint(), images[tone]);
        }
    }

private:
    void paintDensity(QPainter& painter, const std::vector<Mark>& marks) const {
        const double strongest = std::min(1.0, 1.6 * marks.front().colour.alphaF());
        const double faintest = m_shades.empty() ? 0.12 : 0.5;
        const double densest = std::log1p(double(std::ranges::max(m_bins)));
        QImage image(m_columns, m_rows, QImage::Format_ARGB32);
        auto* pixels = reinterpret_cast<QRgb*>(image.bits());
        image.fill(0);
        for (std::size_t bin = 0; bin < m_bins.size(); ++bin) {
            if (m_bins[bin] == 0) continue;
            const int tone = m_shades.empty() ? 0 : toneOf(m_shades[bin].first / m_shades[bin].second);
            const double opacity = strongest * std::lerp(faintest, 1.0, std::log1p(m_bins[bin]) / densest);
            pixels[bin] = (marks[tone].colour.rgb() & RGB_MASK) | QRgb(255 * opacity) << 24U;
        }
        painter.drawImage(QRectF(m_area.topLeft(), QSizeF(m_columns * binPixels, m_rows * binPixels)), image);
    }

    QRectF m_area;
    int m_columns;
    int m_rows;
    std::vector<std::uint32_t> m_bins;
    std::vector<std::pair<float, float>> m_shades; ///< Empty, or per bin the sum and the count of its points' shades.
    std::size_t m_count = 0;
    std::vector<QPointF> m_points;
    core::Indices m_indices;
};

} // namespace

void paintPoints(QPainter& painter, const Viewport& view, const core::Series& series,
                 const core::Selection& selection) {
    const bool isLinked = !selection.isEmpty() && !series.rows.empty();
    const QRectF area = view.area.adjusted(-4, -4, 4, 4).normalized();
    const bool isShaded = !series.shades.empty();
    Cloud pale(area, isShaded);
    Cloud strong(area, isShaded);
    for (std::size_t index = 0; index < series.x.size(); ++index)
        if (const QPointF point = view.at(series.x[index], series.y[index]); isWithin(area, point))
            (isLinked && !selection.contains(series.rows[index]) ? pale : strong)
                .add(index, point, isShaded ? std::clamp(view.shade(series.shades[index]), 0.0, 1.0) : core::undefined);
    // Failures and top picks are few, but should be no larger than the points around them.
    const std::size_t crowd =
        series.rows.empty() || isLinked ? strong.count() : std::max<std::size_t>(strong.count(), 61);
    pale.paint(painter, view, series, Mark(series, view.variant, pale.count() + 61, true));
    strong.paint(painter, view, series, Mark(series, view.variant, crowd, false, isLinked));
}

void paintPointSample(QPainter& painter, const QRectF& area, const core::Series& series, int variant) {
    Mark(series, variant, 1, false).paint(painter, area.center());
}

void paintMarker(QPainter& painter, QPointF centre, double radius, int variant) {
    // The corners and the turn, in degrees, of a circle, a triangle, a square, a diamond and three more triangles.
    constexpr std::array<std::pair<int, int>, 7> shapes{{{0, 0}, {3, -90}, {4, 45}, {4, 0}, {3, 90}, {3, 0}, {3, 180}}};
    const auto [corners, turn] = shapes.at(std::size_t(variant) % shapes.size());
    if (corners == 0) {
        painter.drawEllipse(centre, radius, radius);
        return;
    }
    const double reach = radius * (corners == 3 ? 1.45 : 1.25); // For about the circle's area.
    QPolygonF outline;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (turn / 360.0 + double(corner) / corners);
        outline << centre + reach * QPointF(std::cos(angle), std::sin(angle));
    }
    painter.drawPolygon(outline);
}

} // namespace ui
