#pragma once

#include "core/report/figures/figures.h"

/// How a run's test file differs from its training rows. Without one, the figure is empty.
namespace core {

/// One line for each of Run::shift's columns, in their order.
[[nodiscard]] Sheet shiftSheet(const Run& run);
/// The distribution, in both files, of the column at this place among them.
[[nodiscard]] Figure columnShiftFigure(const Run& run, std::size_t place);
/// That of the column that has shifted furthest.
[[nodiscard]] Figure shiftFigure(const Scene& scene);

} // namespace core
