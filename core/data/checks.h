#pragma once

#include "core/base/finding.h"
#include "core/data/dataset.h"

#include <cmath>

/// The checks that stand between a table and a learner, which accepts much in silence.
namespace core {

/// Whether the value is finite as a float32.
[[nodiscard]] inline bool fitsFloat(double value) {
    return std::abs(value) <= std::numeric_limits<float>::max();
}

/// The cells of these columns, and of the sparse block, that are stray words, infinite or beyond float32.
/// A missing feature is legal.
[[nodiscard]] Findings featureFindings(const Table& table, IndexSpan columns, IndexSpan rows);

/// Throws FindingsError if a label in `data.rows` is unusable, with the features' findings after the labels'.
void checkLabels(const Dataset& data, const Column& target, bool nanIsFinding);

/// Throws InputError if no prediction could be judged against these labels: one class, or an unknown direction.
void requireScorable(const Dataset& data);

/// Throws InputError or FindingsError if no model can be fitted. Returns the warnings.
[[nodiscard]] Strings requireTrainable(const Dataset& data);

} // namespace core
