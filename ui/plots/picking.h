#pragma once

#include "core/report/figure.h"
#include "ui/plots/viewport.h"

/// Finding what lies under the pointer.
namespace ui {

struct Pick {
    std::string description; ///< Empty if nothing is near.
    core::Indices rows;
};

/// The nearest point within a few pixels, else the block or cell, else the values of the lines at that x.
[[nodiscard]] Pick pickAt(const core::Figure& figure, const Viewport& view, QPointF position);
/// The table rows of the points and the cells' centres inside `area`, and of the blocks that it touches.
[[nodiscard]] core::Indices rowsWithin(const core::Figure& figure, const Viewport& view, const QRectF& area);
/// The labels of the x and y axes at a position. One is empty if its axis has none there.
[[nodiscard]] std::pair<std::string, std::string> labelsAt(const core::Figure& figure, const Viewport& view,
                                                           QPointF position);
/// Whether anything in the figure stands for rows of the table.
[[nodiscard]] bool isSelectable(const core::Figure& figure);

} // namespace ui
