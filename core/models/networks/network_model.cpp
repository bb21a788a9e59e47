#include "core/models/networks/network_model.h"

#include "core/tensor/debug_handler.h"
#include "core/tensor/eigen_handler.h"

namespace core::networks {
namespace {

void appendPredictions(Numbers& predictions, const Tensor<float>& outputs, Kind kind, const Scale& target) {
    const std::size_t stride = kind == Kind::Binary ? 2 : 1; // Only the probability of class 1.
    for (std::size_t at = stride - 1; at < outputs.size(); at += stride)
        predictions.push_back(hasClasses(kind) ? outputs.at(at) : target.restore(outputs.at(at)));
}

} // namespace

std::unique_ptr<Handler<float>> makeHandler(bool debug, std::uint64_t seed) {
    auto plain = std::make_unique<EigenHandler<float>>(Random(seed));
    if (debug) return std::make_unique<DebugHandler<float>>(std::move(plain));
    return plain;
}

Predictions NetworkModel::predict(const Table& table, IndexSpan rows) const try {
    const auto handler = makeHandler(m_debug);
    const Inputs& inputs = *m_state.inputs;
    Network<float> network(*handler, architectureOf(m_state.parameters), inputs.size(), outputCount(card()));
    network.adopt(m_state.weights);
    const Matrix features = inputs.read(table, rows);

    Predictions predictions{.width = card().width()};
    HostArray batch;
    Tensor<float> uploaded;
    Tensor<float> probabilities;
    Indices members(predictionBatch);
    for (std::size_t first = 0; first < rows.size(); first += predictionBatch) {
        // Products round differently at a ragged edge. With every batch full, a row's neighbours change nothing.
        for (std::size_t at = 0; at < predictionBatch; ++at) members[at] = std::min(first + at, rows.size() - 1);
        handler->whereabouts = {.layer = "input", .step = first / predictionBatch};
        inputs.fill(batch, features, members);
        handler->setFromHost(resized(uploaded, batch.shape), batch);
        const Tensor<float>& outputs = network.forward(uploaded, false);
        const bool classifies = hasClasses(card().kind);
        if (classifies) handler->softmaxM(outputs, resized(probabilities, outputs.shape()));
        appendPredictions(predictions.values, classifies ? probabilities : outputs, card().kind, m_state.target);
    }
    predictions.values.resize(rows.size() * predictions.width);
    return predictions;
} catch (CheckFailure& failure) {
    failure.finding.stage = "predictions";
    throw;
}

} // namespace core::networks
