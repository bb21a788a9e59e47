#pragma once

#include "core/models/learner.h"
#include "core/models/scale.h"

namespace core {

/// A training's samples as rows to learn from. Each row of a block has the block's label and weight, and a row that
/// weighs 0 is left out.
struct Examples {
    Indices rows;    ///< Of the table.
    Indices samples; ///< Per row, ascending.
    Numbers labels;  ///< Class indices, or values that `target` has standardised.
    Numbers weights; ///< Their mean is 1.
    Scale target;

    /// Throws InputError if every row weighs 0.
    [[nodiscard]] static Examples of(const Training& training);
};

} // namespace core
