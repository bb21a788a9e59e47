#pragma once

#include "core/report/figure.h"
#include "ui/plots/viewport.h"

/// Finding what lies under the pointer.
namespace ui {

struct Pick {
    std::string description; ///< Empty if nothing is near.
    core::Indices rows;
};

/// The nearest point within a few pixels, else the cell, else the values of the lines at that x.
[[nodiscard]] Pick pickAt(const core::Figure& figure, const Viewport& view, QPointF position);
/// The table rows of the points, and of the cells' centres, inside `area`.
[[nodiscard]] core::Indices rowsWithin(const core::Figure& figure, const Viewport& view, const QRectF& area);
/// Whether anything in the figure stands for rows of the table.
[[nodiscard]] bool isSelectable(const core::Figure& figure);

} // namespace ui
