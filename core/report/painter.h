#pragma once

#include "core/report/figure.h"

namespace core {

/// The size of an exported plot. Its text has the same size in points, whatever the resolution.
struct PlotSize {
    static constexpr int shortestSide = 200;
    static constexpr int longestSide = 4000;
    static constexpr int lowestResolution = 48;
    static constexpr int highestResolution = 1200;

    int width = 800; ///< In screen pixels, of which an inch has 96.
    int height = 520;
    int dotsPerInch = 192; ///< Of a PNG.

    /// Throws InputError if it is past these limits, or if a PNG would be too large for the memory.
    void check() const;
};

/// Gives the bytes of a "png", "svg" or "pdf" file. Core cannot draw, so its callers supply this.
using FigurePainter = std::function<std::string(const SharedFigure&, const std::string& format, const PlotSize&)>;

} // namespace core
