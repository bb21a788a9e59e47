#include "core/models/networks/evaluation.h"

namespace core::networks {

Accuracy evaluateShard(const Model& model, const Dataset& data, IndexSpan shard, Communicator& devices,
                       std::size_t batchSize) {
    Accuracy accuracy;
    // A member whose shard has run out keeps taking part with empty batches, until a step counts no row anywhere.
    for (AccuracyCounts step{.total = 1}; step.total > 0; accuracy.update(step)) {
        const IndexSpan batch = shard.first(std::min(batchSize, shard.size()));
        shard = shard.subspan(batch.size());
        const Predictions scores = batch.empty() ? Predictions{} : predictDecided(model, data, batch);
        step = countStep(scores, gather(data.targets, batch), devices);
    }
    return accuracy;
}

} // namespace core::networks
