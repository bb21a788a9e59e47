#pragma once

#include "core/data/dataset.h"

/// What there is to say about data before any model is fitted.
namespace core {

struct ColumnProfile {
    std::size_t missing = 0;
    double lowest = undefined; ///< Of the finite values of a number or date column.
    double highest = undefined;
    /// Counts in equal bins from lowest to highest or, for text, of the most frequent levels, descending.
    Numbers histogram;
    std::string summary; ///< "0.5 to 12", or "3 categories: a, b, c".
};

struct TaskProfile {
    std::string name;
    std::size_t trials = 0;
    std::size_t failed = 0;
    std::size_t repeats = 0; ///< Trials whose configuration occurred before.
    std::map<std::string, std::size_t> causes;
    double best = undefined; ///< Undefined without a success, or without a direction.
    bool inSeconds = false;
    std::size_t pending = 0; ///< These and the pruned are among the trials, but have not failed.
    std::size_t pruned = 0;
};

[[nodiscard]] ColumnProfile profileColumn(const Column& column);

/// For a ranking dataset.
[[nodiscard]] std::vector<TaskProfile> profileTasks(const Dataset& data);
/// The counts summed, and the lowest time of all tasks that have a unit.
[[nodiscard]] TaskProfile totalOf(const std::vector<TaskProfile>& tasks);
/// With columns for pending and pruned trials if there are any.
[[nodiscard]] Sheet taskProfileSheet(const std::vector<TaskProfile>& tasks);

/// One warning for each column that has stray cells.
[[nodiscard]] Strings strayWarnings(const Table& table);

} // namespace core
