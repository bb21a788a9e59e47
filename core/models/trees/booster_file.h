#pragma once

#include "core/models/encoder.h"
#include "core/models/trees/booster.h"

namespace core {

/// A model in XGBoost's own format, and what it says beside its trees.
struct BoosterFile {
    Booster booster;
    std::string objective;
    std::size_t outputs = 1; ///< Numbers per row.
    Parameters attributes;
    Encoder encoder; ///< From the feature names and categories that XGBoost keeps, if any.
};

/// Reads XGBoost's JSON or UBJSON. XGBoost trusts a model's indices and dies on a bad one, so the structure is checked
/// first, and XGBoost sees only what was checked. Throws a std::exception whose message completes "the model cannot be
/// used: ".
[[nodiscard]] BoosterFile readBooster(std::string_view bytes);

} // namespace core
