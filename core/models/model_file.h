#pragma once

#include "core/models/model.h"

#include <filesystem>

/// A model of one booster is saved as XGBoost's JSON, with what wrapModel (model_json.h) gives as its attribute
/// "foldsight". Any other is saved as wrapModel's JSON alone.
namespace core {

/// Reads either form, and models that XGBoost saved elsewhere. Throws InputError, naming `source`, for anything else.
[[nodiscard]] SharedModel parseModel(std::string_view bytes, const std::string& source);
[[nodiscard]] SharedModel loadModel(const std::filesystem::path& path);
/// Replaces the file atomically. Throws RunError.
void saveModel(const Model& model, const std::filesystem::path& path);

/// The whole of a model's file. Throws InputError.
[[nodiscard]] std::string readModelBytes(const std::filesystem::path& path);
/// The error for a model file that failed a check with `cause`.
[[nodiscard]] InputError unusableModel(const std::string& source, const std::exception& cause);

} // namespace core
