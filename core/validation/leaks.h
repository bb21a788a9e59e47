#pragma once

#include "core/validation/splits.h"

/// Signs that held-out scores are too good to be true.
namespace core {

/// Warns if held-out rows have a duplicate, in features and label, among the rows that their model is trained on.
[[nodiscard]] Strings duplicateLeaks(const Dataset& data, const Splits& splits);

} // namespace core
