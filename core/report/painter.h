#pragma once

#include "core/report/figure.h"

namespace core {

/// Gives the bytes of a "png", "svg" or "pdf" file. Core cannot draw, so its callers supply this.
using FigurePainter = std::function<std::string(const SharedFigure&, const std::string& format, const PlotSize&)>;

} // namespace core
