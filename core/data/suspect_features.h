#pragma once

#include "core/data/dataset.h"

/// Features that are no honest inputs: ids, row counters, and columns that were worked out from the target.
/// Those in `roles.keep` are never suspected.
namespace core {

/// Moves to `roles.ignore`, each with a warning, the text columns that are ids or nearly so and, where rows are ranked,
/// the row counters and the monotone functions of the cost. It spares the knobs that a tuner's own format declares, and
/// always leaves a feature that varies.
void leaveOutSuspects(Dataset& data);

struct Suspect {
    std::size_t column = 0;
    bool isId = false;  ///< Otherwise it follows from the target.
    std::string reason; ///< Follows the column's name.
};

/// The columns are features, or were before leaveOutSuspects.
[[nodiscard]] std::vector<Suspect> suspectsAmong(const Dataset& data, IndexSpan columns);

/// Names the suspects that are still features.
[[nodiscard]] Strings suspectWarnings(const Dataset& data);

} // namespace core
