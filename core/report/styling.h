#pragma once

#include "core/report/figure.h"

/// A figure as the user wants it saved.
namespace core {

[[nodiscard]] FigureKey keyOf(const Figure& figure);
/// Whether the user can set its ends. Those of names, dates and cells follow from the data.
[[nodiscard]] bool hasFreeRange(const Figure& figure, const Axis& axis);
/// Throws InputError if a range is empty, or has no place on a logarithmic axis.
void checkEdits(const Figure& figure, const FigureEdits& edits);
/// A copy with the lettering, and with the edits that are filed under its key.
[[nodiscard]] SharedFigure styled(const Figure& figure, const FigureStyles& styles);

} // namespace core
