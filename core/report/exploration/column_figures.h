#pragma once

#include "core/explore/exploration.h"
#include "core/report/figure.h"

/// Plots of one or two columns.
namespace core {

struct PlotChoice {
    std::size_t x = 0;
    std::optional<std::size_t> y; ///< Without one, the plot is the distribution of x.
    std::optional<std::size_t> colour;
    bool logX = false; ///< These two are for numbers, and for the counts of a distribution.
    bool logY = false;
    bool shares = false;  ///< A distribution's colours fill each bar, as shares of it.
    bool density = false; ///< Two numbers are counted in cells, in place of points and their colours.
};

/// With the colour, axes and form that suit these columns.
[[nodiscard]] PlotChoice suitedChoice(const Exploration& explored, std::size_t x, std::optional<std::size_t> y = {});
/// The distribution of the feature that tells most of the target.
[[nodiscard]] PlotChoice tellingDistribution(const Exploration& explored);
/// That feature against the target or, with classes, against the feature that adds most to it.
[[nodiscard]] PlotChoice tellingPair(const Exploration& explored);
/// Whether the second of those two shows more than the first.
[[nodiscard]] bool opensOnPair(const Exploration& explored);

/// A histogram or counts of one column; a scatter, density, box plots or counts of two.
[[nodiscard]] Figure columnsFigure(const Exploration& explored, const PlotChoice& choice);

/// Adds a point for each row of the exploration, coloured by a column.
void addRowPoints(Figure& figure, const Exploration& explored, std::optional<std::size_t> colour, Numbers x, Numbers y);

} // namespace core
