#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

/// How a test file differs from the rows that were trained on, and what it shares with them.
namespace core {

struct ColumnShift {
    std::size_t column = 0; ///< Of the dataset's table.
    /// From 0 to 1. For numbers, the widest gap between the two cumulative shares, with a missing value as the lowest
    /// (Kolmogorov and Smirnov). For categories, the share of rows that would have to change theirs.
    double distance = 0;
    double pValue = 1;
    /// The distance is at least 0.1, and beyond chance at 1% over all the columns together.
    bool hasShifted = false;
    std::string training; ///< What differs most, such as "median 41" or "12% missing".
    std::string test;
};

struct FileShift {
    std::vector<ColumnShift> columns; ///< The target and the features but calendar parts; the furthest apart first.
    /// The test file's rows that training has too, with the same label or, in a trial log, with any cost. Ascending.
    Indices sharedRows;

    [[nodiscard]] Strings shiftedNames(const Table& table) const;
    [[nodiscard]] Strings warnings(const Table& table) const;
};

/// Whether a feature or the target is compared as categories. The words among a log's costs only name failures.
[[nodiscard]] inline bool holdsCategories(const Dataset& data, const Column& column) {
    return column.name == data.targetName() ? hasClasses(data.kind) : column.type == ColumnType::Text;
}

/// For a dataset with a test file. Distances rest on up to 20,000 rows of each file.
[[nodiscard]] FileShift measureShift(const Dataset& data, const Control& control = {});

} // namespace core
