#include "core/study/painter.h"

#include "core/base/text.h"

namespace core {

void PlotSize::check() const {
    if (std::min(width, height) < shortestSide || std::max(width, height) > longestSide)
        throw InputError(concat("A plot's sides are from ", shortestSide, " to ", longestSide, " pixels (--size)."));
    if (dotsPerInch < lowestResolution || dotsPerInch > highestResolution)
        throw InputError(
            concat("The resolution is from ", lowestResolution, " to ", highestResolution, " dots per inch (--dpi)."));
    const double magnification = dotsPerInch / 96.0;
    if (width * magnification * height * magnification > 250e6)
        throw InputError("The image would pass the limit of 250 million pixels. Choose a lower size or resolution.");
}

} // namespace core
