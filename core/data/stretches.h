#pragma once

#include "core/data/folds.h"

#include <functional>

namespace core {

/// How to cut samples that follow each other in time into stretches, of which the last ones are tested.
struct Stretches {
    std::size_t count = 1;
    /// How many rows each should have, given how many there are in all.
    std::function<std::size_t(std::size_t rows)> length;
    std::size_t gap = 0; ///< At least so many rows before each stretch are not trained on.
};

/// One fold for each stretch, which trains on what came before it. Without a time role, the file's order stands for
/// time. A cut moves to the nearest change of time, so that equal times stay together. A trial log is cut within each
/// task, between configurations. With too few different times, some folds have nothing to train on or to test.
[[nodiscard]] std::vector<Fold> foldsInTime(const Dataset& data, IndexSpan samples, const Stretches& stretches);

} // namespace core
