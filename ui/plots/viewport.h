#pragma once

#include <QRectF>

#include <algorithm>
#include <cmath>

namespace ui {

/// Maps one axis's values to pixels.
class Scale {
public:
    Scale(double low, double high, double lowPixel, double highPixel, bool logarithmic)
        : m_logarithmic(logarithmic),
          m_low(warp(low)),
          m_lowPixel(lowPixel),
          m_slope((highPixel - lowPixel) / (warp(high) - m_low)) {}

    /// NaN for a value that has no place. One far outside is brought nearer, since painters take integers.
    [[nodiscard]] double operator()(double value) const {
        return std::clamp(m_lowPixel + (warp(value) - m_low) * m_slope, -1e6, 1e6);
    }

private:
    [[nodiscard]] double warp(double value) const { return m_logarithmic ? std::log(value) : value; }

    bool m_logarithmic;
    double m_low;
    double m_lowPixel;
    double m_slope;
};

/// The part of a figure that is in view.
struct Viewport {
    QRectF area;
    Scale x;
    Scale y;
    bool isExport = false;          ///< Marks are then drawn as shapes, not stamped as images.
    Scale shade{0, 1, 0, 1, false}; ///< Maps a series' shades to shares of the colour bar.
    int variant = 0; ///< Picks the dashes and the marker that set the series apart in grey. 0 is solid and round.

    [[nodiscard]] QPointF at(double across, double up) const { return {x(across), y(up)}; }
};

/// Unlike QRectF::contains, it is inline and false for NaN.
[[nodiscard]] inline bool isWithin(const QRectF& area, QPointF point) {
    return point.x() >= area.left() && point.x() <= area.right() && point.y() >= area.top() &&
           point.y() <= area.bottom();
}

} // namespace ui
