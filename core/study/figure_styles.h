#pragma once

#include "core/base/names.h"

#include <compare>
#include <map>
#include <optional>

/// How the user wants saved plots to look.
namespace core {

/// The size of an exported plot. Its text has the same size in points, whatever the resolution.
struct PlotSize {
    static constexpr int shortestSide = 200;
    static constexpr int longestSide = 4000;
    static constexpr int lowestResolution = 48;
    static constexpr int highestResolution = 1200;

    int width = 800; ///< In screen pixels, of which an inch has 96.
    int height = 520;
    int dotsPerInch = 192; ///< Of a PNG.

    /// Throws InputError if it is past these limits, or if a PNG would be too large for the memory.
    void check() const;
    bool operator==(const PlotSize&) const = default;
};

struct Lettering {
    static constexpr int usualPoints = 9;
    static constexpr int fewestPoints = 5;
    static constexpr int mostPoints = 36;

    std::string font;         ///< A family; if empty, the window's.
    int points = usualPoints; ///< Of the axes' labels. Other text, lines and marks keep in proportion.

    bool operator==(const Lettering&) const = default;
};

enum class LegendPlace { Below, TopLeft, TopRight, BottomLeft, BottomRight, None };
inline constexpr Names<LegendPlace, 6> legendPlaceNames{
    "place for a legend", {"below", "top left", "top right", "bottom left", "bottom right", "none"}};

enum class PlotPreset { Column, Page, Slide };
inline constexpr Names<PlotPreset, 3> plotPresetNames{"preset", {"column", "page", "slide"}};

/// What is unset stays as the figure has it.
struct AxisEdits {
    std::optional<std::string> title;
    std::optional<double> low;
    std::optional<double> high;

    bool operator==(const AxisEdits&) const = default;
};

struct FigureEdits {
    std::optional<std::string> title; ///< An empty one is left out.
    AxisEdits x;
    AxisEdits y;
    LegendPlace legend = LegendPlace::Below;

    bool operator==(const FigureEdits&) const = default;
};

/// A figure's own title and those of its two axes. Edits are filed under all three, so that a label or a range that
/// was meant for one metric or column is never put on another.
using FigureKey = std::array<std::string, 3>;

/// All the plots of a study share one size and lettering, as those of a paper do.
struct FigureStyles {
    PlotSize size;
    Lettering lettering;
    std::map<FigureKey, FigureEdits> edits;

    /// Sets the size and the lettering's points.
    void use(PlotPreset preset);
    bool operator==(const FigureStyles&) const = default;
};

/// As JSON.
[[nodiscard]] std::string serialise(const FigureStyles& styles);
/// Throws if the text is not what `serialise` gives.
[[nodiscard]] FigureStyles parseFigureStyles(std::string_view text);

} // namespace core
