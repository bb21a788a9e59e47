#pragma once

#include "core/explain/importance.h"

/// A run in words that need no knowledge of statistics, of its files or of Foldsight.
namespace core {

/// What was predicted, from what, and how it was tested.
[[nodiscard]] std::string plainQuestion(const Run& run);
/// Whether the model is of use.
[[nodiscard]] std::string plainAnswer(const Run& run);
/// How good it is, beside guessing. Empty if it has no score.
[[nodiscard]] std::string plainScore(const Run& run);
/// The first few features whose shuffling did harm in every fold.
[[nodiscard]] std::vector<Importance> leadingFeatures(std::vector<Importance> importance);
/// A warning's first sentence without its file and line. Empty if that names a setting or other lines.
[[nodiscard]] std::string gistOf(std::string_view warning, const Table& table);

} // namespace core
