#pragma once

#include "core/base/colour_index.h"
#include "core/base/sheet.h"
#include "core/study/figure_styles.h"
#include "core/study/run_caption.h"

#include <algorithm>
#include <memory>
#include <optional>

namespace core {

struct Series {
    enum class Style {
        Line,
        Dashed,
        Dotted,
        Steps, ///< Each value holds until the next.
        Points,
        Rings,
        Crosses,
        Bars,           ///< Up from 0, at whole x.
        HorizontalBars, ///< Right from 0, at whole y.
        Blocks,         ///< Rectangles from `left` to `right` and from `low` to `high`.
        Boxes,          ///< Blocks in outline, with a line across at y.
    };

    std::string name; ///< Without one it stays out of the legend.
    Style style = Style::Line;
    union {
        ColourIndex colour = 0;
        ColourIndex ink; ///< Another name for `colour`, for programs written against 0.1.
    };
    Numbers x; ///< A point with an undefined coordinate is left out, and breaks a line.
    Numbers y;
    /// Empty, or per point: a band round a line, whiskers on points and bars.
    Numbers low;
    Numbers high;
    Indices rows;       ///< Empty, or per point its row of the table, which puts it on the shared selection.
    bool faint = false; ///< Drawn thin and pale, as a backdrop.
    Numbers shades;     ///< Empty, or per point or block its place on Figure::shade, which colours it.
    Numbers left;       ///< Of each block.
    Numbers right;
    std::vector<Indices> members; ///< Empty, or per block the rows of the table that it stands for.
    Strings notes;                ///< Per block: what is said of it under the pointer.
    std::size_t runLetters = 0;   ///< If its name starts with that of the run whose colour it has, the length of that.

    /// The name as the legend shows it.
    [[nodiscard]] std::string caption() const { return runLetters > 0 ? runCaption(name, colour) : name; }
    /// Where room is short, a run's number stands for its name: "#2: Training".
    [[nodiscard]] std::string briefCaption() const {
        const std::string full = caption();
        const bool isNumbered = full != name && full.starts_with('#');
        return isNumbered ? full.substr(0, full.find(' ')) + name.substr(std::min(runLetters, name.size())) : full;
    }
    [[nodiscard]] bool isLine() const { return style <= Style::Steps; }
    [[nodiscard]] bool isBars() const { return style == Style::Bars || style == Style::HorizontalBars; }
    [[nodiscard]] bool isBlocks() const { return style == Style::Blocks || style == Style::Boxes; }
};

/// Cells at whole coordinates from (0, 0), coloured by value.
struct Grid {
    std::string title; ///< Of the values.
    std::size_t columns = 0;
    Numbers values;               ///< By rows. An undefined cell stays blank.
    std::vector<Indices> members; ///< Empty, or per cell the rows of the table that a click selects.
    Indices marked;               ///< Cells that get a cross.
    bool printsValues = false;    ///< In the cells, where they fit, and in place of a colour bar.
    bool isSigned = false;        ///< The values are from -1 to 1, and each sign has a colour.

    [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
};

struct Axis {
    std::string title;
    Strings labels; ///< If any, the names of positions 0, 1, ..., in place of numbers.
    bool logarithmic = false;
    bool reversed = false;
    bool whole = false;     ///< Ticks only at whole numbers.
    double low = undefined; ///< The ends at first sight; where undefined, the data's.
    double high = undefined;
    bool dates = false; ///< Positions are days since 1970.
    Strings captions;   ///< Empty, or per label what is drawn in its place.

    [[nodiscard]] const Strings& shownLabels() const { return captions.empty() ? labels : captions; }
};

/// A plot as plain numbers. Workers make it; the window draws it, and saves it as an image or as CSV.
struct Figure {
    std::string name; ///< The stem of its files.
    std::string title;
    std::string caption; ///< How to read it or, if it is empty, why.
    Axis x;
    Axis y;
    std::vector<Series> series; ///< Later ones are drawn on top.
    std::optional<Grid> grid;
    /// The colour bar of the series that have shades. It has both ends, and any labels name just those two.
    std::optional<Axis> shade;
    LegendPlace legend = LegendPlace::Below;
    Lettering lettering; ///< In a file. On screen the theme decides.

    [[nodiscard]] bool isEmpty() const;
};
using SharedFigure = std::shared_ptr<const Figure>;

/// The numbers behind a figure: one line per point and cell.
[[nodiscard]] Sheet figureSheet(const SharedFigure& figure);

/// A coordinate as its axis shows it: a label, a date or the number.
[[nodiscard]] Cell coordinateOn(const Axis& axis, double position);

/// first, first + 1, and so on.
[[nodiscard]] Numbers countingFrom(double first, std::size_t count);

} // namespace core
