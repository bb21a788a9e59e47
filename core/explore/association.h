#pragma once

#include "core/data/column.h"

/// How closely two columns of any types go together.
namespace core {

/// Some cells of a column, reduced to what a measure of ranks or of categories needs.
struct CodedCells {
    static constexpr std::size_t absent = SIZE_MAX;

    Indices codes; ///< Per cell, below `count` or else absent.
    std::size_t count = 0;
    bool isOrdered = false;

    /// Numbers and dates by their order. Text, and numbers that are `categories`, by their 50 most frequent values.
    [[nodiscard]] static CodedCells of(const Column& column, IndexSpan rows, bool categories = false);
    /// As categories even if they are numbers, which are cut into up to 20 ranges. A measure then sees bends too.
    [[nodiscard]] static CodedCells grouped(const Column& column, IndexSpan rows, bool missingIsCategory);
};

/// Over the rows that have both cells: Spearman's ρ of two numbers, the correlation ratio η of a number's ranks over
/// categories, or Cramér's V of two sets of categories. The last two are corrected for their bias, so that many
/// categories earn nothing by chance. Undefined if either column is constant there, or has a category for each row.
[[nodiscard]] double association(const CodedCells& first, const CodedCells& second);

} // namespace core
