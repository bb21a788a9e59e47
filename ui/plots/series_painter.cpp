#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"

#include <algorithm>
#include <ranges>

namespace ui {

int variantOf(const core::Figure& figure, const core::Series& series) {
    std::vector<core::ColourIndex> colours;
    for (const core::Series& other : std::views::reverse(figure.series))
        if (other.colour >= 0 && !other.name.empty() && !other.isBars() && !other.isBlocks() &&
            std::ranges::count(colours, other.colour) == 0)
            colours.push_back(other.colour);
    const auto found = std::ranges::find(colours, series.colour);
    return found == colours.end() ? 0 : int(found - colours.begin());
}

int spillOf(const core::Series& series) {
    return series.isLine() || series.isBars() || series.isBlocks() ? 0 : qRound(5 * theme().scale);
}

void paintSeries(QPainter& painter, Viewport view, const core::Figure& figure, const core::Series& series,
                 const core::Selection& selection) {
    view.variant = variantOf(figure, series);
    if (series.isBlocks())
        paintBlocks(painter, view, series, selection);
    else if (series.isBars())
        paintBars(painter, view, series);
    else
        (series.isLine() ? paintLine : paintPoints)(painter, view, series, selection);
}

} // namespace ui
