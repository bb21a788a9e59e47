#pragma once

#include "core/report/figure.h"
#include "ui/plots/viewport.h"

class QCPAxis;
class QCPRange;
class QFontMetrics;
class QString;

/// A figure's axes in QCustomPlot: their ranges, ticks and text.
namespace ui {

[[nodiscard]] Scale scaleOf(const QCPAxis& axis);
void setUpAxis(QCPAxis& target, const core::Axis& axis, bool withGridLines);
/// The data's extent along one axis, with a margin.
[[nodiscard]] QCPRange rangeOf(const core::Figure& figure, bool across);
/// Wraps, turns and thins out the title and the labels to suit the axis' present length.
void fitAxisText(QCPAxis& target, const core::Axis& axis);

/// Breaks the text at spaces into at most `lines` lines, and shortens the middle of any that is still too wide.
[[nodiscard]] QString wrapped(QString text, const QFontMetrics& metrics, int width, int lines);

} // namespace ui
