#include "core/report/painter.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace core {

void PlotSize::check() const {
    if (std::min(width, height) < shortestSide || std::max(width, height) > longestSide)
        throw InputError(fmt::format("A plot's sides are from {} to {} pixels (⟦size⟧).", shortestSide, longestSide));
    if (dotsPerInch < lowestResolution || dotsPerInch > highestResolution)
        throw InputError(
            fmt::format("The resolution is from {} to {} dots per inch (⟦dpi⟧).", lowestResolution, highestResolution));
    const double magnification = dotsPerInch / 96.0;
    if (width * magnification * height * magnification > 250e6)
        throw InputError("The image would pass the limit of 250 million pixels. Choose a lower size or resolution.");
}

} // namespace core
