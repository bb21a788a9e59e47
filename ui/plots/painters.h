#pragma once

#include "core/base/selection.h"
#include "core/metrics/statistics.h"
#include "core/report/figure.h"
#include "ui/plots/viewport.h"

class QColor;
class QPainter;

/// Drawing straight from a figure's numbers, in time that suits a million of them. While rows are selected, the
/// others are drawn pale.
namespace ui {

/// Past this many in view, points are drawn as a map of their density.
inline constexpr std::size_t mostDrawnPoints = 20'000;

/// The place of the series' colour among those that the legend names, from the top layer down.
[[nodiscard]] int variantOf(const core::Figure& figure, const core::Series& series);
/// How many pixels past the axes the series may be drawn, so that a point at the edge is whole.
[[nodiscard]] int spillOf(const core::Series& series);
/// By the painter below that suits its style, and in its variant.
void paintSeries(QPainter& painter, Viewport view, const core::Figure& figure, const core::Series& series,
                 const core::Selection& selection);

void paintPoints(QPainter& painter, const Viewport& view, const core::Series& series, const core::Selection& selection);
void paintLine(QPainter& painter, const Viewport& view, const core::Series& series, const core::Selection& selection);
void paintBars(QPainter& painter, const Viewport& view, const core::Series& series);
void paintBlocks(QPainter& painter, const Viewport& view, const core::Series& series, const core::Selection& selection);
void paintGrid(QPainter& painter, const Viewport& view, const core::Grid& grid, const core::Selection& selection);

/// The colours of a cell and of a shaded block, at a share of the colour bar.
[[nodiscard]] QColor cellShade(const core::Grid& grid, double share);
[[nodiscard]] QColor blockShade(double share);
[[nodiscard]] QRectF blockArea(const Viewport& view, const core::Series& series, std::size_t index);

/// For the legend.
void paintPointSample(QPainter& painter, const QRectF& area, const core::Series& series, int variant);
void paintLineSample(QPainter& painter, const QRectF& area, const core::Series& series, int variant);

/// The shape of a Viewport::variant, with the painter's pen and brush.
void paintMarker(QPainter& painter, QPointF centre, double radius, int variant);

/// The lowest and highest finite value; undefined if there is none. With `positive`, of those above 0.
[[nodiscard]] core::Interval extentOf(std::initializer_list<core::NumberSpan> lists, bool positive = false);

} // namespace ui
