#include "core/report/styling.h"

#include <fmt/core.h>

namespace core {
namespace {

void checkAxisEdits(const Axis& axis, const AxisEdits& edits, char letter) {
    if ((edits.low || edits.high) && edits.low.value_or(axis.low) >= edits.high.value_or(axis.high))
        throw InputError(fmt::format("The {} axis must start below its end.", letter));
    if (axis.logarithmic && (edits.low.value_or(1) <= 0 || edits.high.value_or(1) <= 0))
        throw InputError(fmt::format("The {} axis is logarithmic, so its ends must be above 0.", letter));
}

void applyAxisEdits(const Figure& figure, Axis& axis, const AxisEdits& edits) {
    axis.title = edits.title.value_or(axis.title);
    if (!hasFreeRange(figure, axis)) return;
    // The edits may have been made while this axis was linear.
    if (edits.low && (!axis.logarithmic || *edits.low > 0)) axis.low = *edits.low;
    if (edits.high && (!axis.logarithmic || *edits.high > 0)) axis.high = *edits.high;
}

} // namespace

FigureKey keyOf(const Figure& figure) {
    return {figure.title, figure.x.title, figure.y.title};
}

bool hasFreeRange(const Figure& figure, const Axis& axis) {
    return !figure.grid && axis.labels.empty() && !axis.dates;
}

void checkEdits(const Figure& figure, const FigureEdits& edits) {
    checkAxisEdits(figure.x, edits.x, 'x');
    checkAxisEdits(figure.y, edits.y, 'y');
}

SharedFigure styled(const Figure& figure, const FigureStyles& styles) {
    auto result = std::make_shared<Figure>(figure);
    result->lettering = styles.lettering;
    const auto found = styles.edits.find(keyOf(figure));
    if (found == styles.edits.end()) return result;
    const FigureEdits& edits = found->second;
    result->title = edits.title.value_or(figure.title);
    result->legend = edits.legend;
    applyAxisEdits(figure, result->x, edits.x);
    applyAxisEdits(figure, result->y, edits.y);
    return result;
}

} // namespace core
