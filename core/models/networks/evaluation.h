#pragma once

#include "core/metrics/accuracy.h"
#include "core/models/model.h"

namespace core::networks {

/// Counts a classifier's accuracy batch by batch, on samples that are divided among the members of `devices`. Each
/// member passes its own `shard`, which may be empty, and all return the same counts. A network's prediction for a row
/// does not depend on the other rows, so neither do the counts on the division.
[[nodiscard]] Accuracy evaluateShard(const Model& model, const Dataset& data, IndexSpan shard, Communicator& devices,
                                     std::size_t batchSize = 1024);

} // namespace core::networks
