#pragma once

#include "core/models/encoder.h"
#include "core/models/parameters.h"

/// XGBoost's monotone and interaction constraints, by the names of columns.
namespace core {

[[nodiscard]] std::vector<ParameterRule> constraintRules(Kind kind);

/// The constraints among `given`, as XGBoost takes them for the encoder's matrix. Throws InputError if one is misspelt,
/// or names a column that is no feature.
[[nodiscard]] Parameters constraintsFor(const Parameters& given, const Encoder& encoder);

} // namespace core
