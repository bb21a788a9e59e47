#pragma once

#include "core/models/model.h"

/// What the files of all models share. A function that reads throws a std::exception if its input is damaged.
namespace core {

inline constexpr std::string_view modelFormatName = "foldsight-model";
/// Version 2 added how the columns are read, and their ranges and offsets.
inline constexpr int modelFormatVersion = 2;

/// Parses a JSON or UBJSON object, within the limit on nesting.
[[nodiscard]] JsonValue parseModelJson(std::string_view bytes);

/// The format's name and version, the card, and a `body` that only the model's learner understands.
[[nodiscard]] std::string wrapModel(const ModelCard& card, const JsonValue& body);
/// The card of what wrapModel wrote. The rest is its member "body".
[[nodiscard]] ModelCard unwrapCard(const JsonValue& wrapped);

} // namespace core
