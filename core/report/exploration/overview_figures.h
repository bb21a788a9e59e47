#pragma once

#include "core/explore/components.h"
#include "core/report/exploration/column_figures.h"

/// Plots of all columns at once.
namespace core {

/// A plot, and a narrow one that goes beside it.
struct FigurePair {
    Figure main;
    Figure side;
};

[[nodiscard]] Figure leadsFigure(const Exploration& explored);
[[nodiscard]] Sheet leadsSheet(const Exploration& explored);
[[nodiscard]] Figure associationsFigure(const Exploration& explored, const Control& control = {});
/// Which cells are missing together, and how many each column lacks.
[[nodiscard]] FigurePair missingFigures(const Exploration& explored, const Control& control = {});
/// The rows by their first two principal components, and what those are made of.
[[nodiscard]] FigurePair mapFigures(const Exploration& explored, std::optional<std::size_t> colour,
                                    const Control& control = {});

/// Adds to the title how many rows the figure is of, unless they are all.
void noteScope(Figure& figure, const Exploration& explored);

/// Each view of the Explore page as it first appears, without those that are empty.
[[nodiscard]] std::vector<Figure> explorationFigures(const Exploration& explored, const Control& control = {});

} // namespace core
