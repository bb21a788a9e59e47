#pragma once

// Forwards to core/report, with the names that programs written against 0.1 use.
#include "core/report/figure.h"

namespace core {

using Ink = ColourIndex;
inline constexpr Ink referenceInk = referenceColour;
inline constexpr Ink alertInk = alertColour;
inline constexpr Ink strongInk = textColour;

} // namespace core
