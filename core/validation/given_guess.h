#pragma once

#include "core/validation/experiment.h"

namespace core {

/// `experiment`, set to judge the table's likeliest predictions, with the likeliest truth unless it names its target.
/// Columns go by their names, such as y_true, y_pred and p_cat, and then by how near they are to the truth.
/// Probabilities come before labels. Throws InputError if no column can be a prediction.
[[nodiscard]] Experiment withGuessedPredictions(const SharedTable& table, Experiment experiment);

/// Which columns a guess chose, and how to choose others.
[[nodiscard]] std::string describeGuess(const Experiment& guessed);

} // namespace core
