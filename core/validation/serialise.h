#pragma once

#include "core/base/json.h"
#include "core/io/read_options.h"
#include "core/validation/fold.h"

/// Settings and fold results as JSON or bytes, and back without loss. Studies hold these forms, so what is written
/// may only be added to. A function that reads throws a std::exception if its input is damaged.
namespace core {

inline constexpr Names<Direction, 3> directionNames{"direction", {"unknown", "minimize", "maximize"}};

[[nodiscard]] JsonValue toJson(const Roles& roles);
[[nodiscard]] Roles rolesFromJson(const JsonValue& json);
[[nodiscard]] JsonValue toJson(const ReadOptions& reading);
[[nodiscard]] ReadOptions readOptionsFromJson(const JsonValue& json);

/// JSON text.
[[nodiscard]] std::string serialise(const Experiment& experiment);
[[nodiscard]] Experiment parseExperiment(std::string_view text);

/// With its model, as in a model file.
[[nodiscard]] std::string serialise(const FoldResult& fold);
[[nodiscard]] SharedFold parseFold(std::string_view bytes);

} // namespace core
