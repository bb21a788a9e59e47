#pragma once

#include "core/report/document.h"
#include "core/report/painter.h"

namespace core {

/// A plot for each figure, with at most `bytes` in all, in HTML or on paper, unless even the coarsest images have more.
/// A plot with too many marks for its share of them is an image, as fine as that share allows. With `forPaper`, every
/// plot has an image.
[[nodiscard]] std::vector<Passage> plotsWithin(std::size_t bytes, const std::vector<SharedFigure>& figures,
                                               bool forPaper, const FigurePainter& paint, const Control& control = {});

/// What a plot counts for against such a limit. Any other passage counts for nothing.
[[nodiscard]] std::size_t bytesOf(const Passage& plot);

} // namespace core
