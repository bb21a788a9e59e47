#pragma once

#include "core/base/sheet.h"
#include "core/validation/experiment.h"

/// Fitting one model to all the data, and applying a model to new rows.
namespace core {

struct FinalModel {
    SharedModel model;
    std::size_t rows = 0;
    Strings warnings;
};

/// Uses the experiment's roles, model, decision and seed. Throws as runExperiment does.
[[nodiscard]] FinalModel trainFinalModel(const SharedTable& table, Experiment experiment, const Control& control = {});

struct PredictedTable {
    /// One line per row: `row`, the id of the roles or else of the model, `prediction`, then `p_<class>` for each class
    /// or, for a model of blocks, the block's column and `block_prediction`. A model with intervals adds `low` and
    /// `high`.
    Sheet sheet;
    Strings warnings;
    std::shared_ptr<const Predictions> predictions;
    SharedTable features; ///< The table as the model was given it.
    Strings copied;       ///< The table's columns that the sheet has too.
};

/// The table should have been read with the schema in the model's card. Of `roles`, the id and the block count, and a
/// model without column names passes over every column that has a role. Throws InputError if the table lacks a feature.
[[nodiscard]] PredictedTable predictTable(const Model& model, const SharedTable& table, const Roles& roles = {},
                                          const Control& control = {}, bool debug = false);

} // namespace core
