#pragma once

#include "core/validation/splits.h"

namespace core {

/// An experiment that has passed its checks on some data, cut into folds that can run in any order, anywhere.
struct Plan {
    SharedDataset data;
    /// With the learner, the rounds and the split filled in, and the folds and repeats that there really are.
    Experiment experiment;
    Splits splits;
    Strings warnings;
    std::shared_ptr<const Predictions> given; ///< For the held-out samples, if the experiment judges given ones.

    /// Folds are indexed repeat × folds + fold.
    [[nodiscard]] std::size_t foldCount() const { return splits.folds * splits.repeats(); }
};

/// Throws InputError, or FindingsError for unusable cells.
[[nodiscard]] Plan makePlan(const SharedTable& table, const Experiment& experiment);

/// The dataset that the experiment's roles make of the table, checked for training; `experiment.model` gets its
/// defaults and `warnings` all that there is to say. Throws as makePlan does.
[[nodiscard]] SharedDataset prepareTraining(const SharedTable& table, Experiment& experiment, Strings& warnings);

/// The plan to set beside this one: shuffled folds against later trials, groups or the order of a table's times, and a
/// test file against folds of the training rows.
/// Nothing if there is none, or if the data is too small for it.
[[nodiscard]] std::optional<Plan> counterpartOf(const Plan& plan);

} // namespace core
