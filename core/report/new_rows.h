#pragma once

#include "core/explain/row.h"
#include "core/report/figure.h"
#include "core/validation/final_model.h"

/// A model's predictions for some rows, with all that is said about them.
namespace core {

struct NewRows {
    SharedModel model;
    SharedTable table;
    Indices rows;             ///< Those of the table that were asked for, ascending.
    PredictedTable predicted; ///< For the whole table.
    SharedRun scored;         ///< The predictions against the rows' labels. Null if they have none.

    /// As `predict` writes it.
    [[nodiscard]] Sheet sheet() const;
    /// The same, and then the table's other columns, with its labels first.
    [[nodiscard]] Sheet sheetWithColumns() const;
    /// What the scores say, in a sentence. It needs `scored`.
    [[nodiscard]] std::string verdict() const;
    /// For people: each metric with its interval. It needs `scored`.
    [[nodiscard]] Sheet scoresSheet() const;
    /// How many rows of which file, and how many got each class or between which values they lie.
    [[nodiscard]] std::string summary() const;
    /// One of `rows`, against the training rows if they are at hand and else against the table's own.
    [[nodiscard]] RowExplanation explain(std::size_t row, const SharedTable& training,
                                         const Control& control = {}) const;
    /// The predictions over time, with their intervals and any labels. Empty unless they are numbers and have a time.
    [[nodiscard]] Figure forecastFigure() const;
    /// A row's line of `sheet`, and its label, in words.
    [[nodiscard]] std::string describe(std::size_t row) const;
};

/// Predicts the table's rows, or only those without a label, and scores those that have one. Labels that cannot be
/// scored are a warning. The table and the roles are as for predictTable; a ranked target's direction comes from the
/// roles too. Throws InputError.
[[nodiscard]] NewRows predictNewRows(const SharedModel& model, const SharedTable& table, const Roles& roles = {},
                                     bool onlyUnlabelled = false, const Control& control = {}, bool debug = false);

} // namespace core
