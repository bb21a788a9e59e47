#pragma once

namespace core {

/// Colours by meaning. 0 and up are the theme's series colours.
using ColourIndex = int;
inline constexpr ColourIndex referenceColour = -1; ///< Baselines and guides.
inline constexpr ColourIndex alertColour = -2;     ///< Failures and errors.
inline constexpr ColourIndex textColour = -3;      ///< The colour of text.

} // namespace core
