#include "core/models/networks/network_model.h"

#include "core/tensor/debug_handler.h"
#include "core/tensor/eigen_handler.h"

namespace core::networks {

void fillBatch(HostArray& batch, const Inputs& inputs, const Matrix& features, IndexSpan rows) {
    batch.shape = {rows.size(), inputs.size()};
    batch.values.assign(rows.size() * inputs.size(), 0);
    double* next = batch.values.data();
    for (const std::size_t row : rows) {
        inputs.forEach(features, row, [&](std::size_t input, double value) { next[input] = value; });
        next += inputs.size();
    }
}

std::unique_ptr<Handler<float>> makeHandler(bool debug, std::uint64_t seed) {
    auto plain = std::make_unique<EigenHandler<float>>(Random(seed));
    if (debug) return std::make_unique<DebugHandler<float>>(std::move(plain));
    return plain;
}

Predictions NetworkModel::predict(const Table& table, IndexSpan rows) const {
    return run(m_state.inputs->read(table, rows), hasClasses(card().kind));
}

Predictions NetworkModel::run(const Matrix& features, bool asProbabilities) const try {
    const auto handler = makeHandler(m_debug);
    const Inputs& inputs = *m_state.inputs;
    Network<float> network(*handler, architectureOf(m_state.parameters), inputs.size(), outputCount(card()));
    network.adopt(m_state.weights);

    Predictions predictions{.width = asProbabilities ? card().width() : outputCount(card())};
    const std::size_t stride =
        outputCount(card()) / predictions.width; // Of two classes, only the second's probability.
    const Scale target = hasClasses(card().kind) ? unitScale : m_state.target;
    HostArray batch;
    Tensor<float> uploaded;
    Tensor<float> probabilities;
    Indices members(predictionBatch);
    for (std::size_t first = 0; first < features.rows; first += predictionBatch) {
        // Products round differently at a ragged edge. With every batch full, a row's neighbours change nothing.
        for (std::size_t at = 0; at < predictionBatch; ++at) members[at] = std::min(first + at, features.rows - 1);
        handler->whereabouts = {.layer = "input", .step = first / predictionBatch};
        fillBatch(batch, inputs, features, members);
        handler->setFromHost(resized(uploaded, batch.shape), batch);
        const Tensor<float>& outputs = network.forward(uploaded, false);
        if (asProbabilities) handler->softmaxM(outputs, resized(probabilities, outputs.shape()));
        const Tensor<float>& results = asProbabilities ? probabilities : outputs;
        for (std::size_t at = stride - 1; at < results.size(); at += stride)
            predictions.values.push_back(target.restore(results.at(at)));
    }
    predictions.values.resize(features.rows * predictions.width);
    return predictions;
} catch (CheckFailure& failure) {
    failure.finding.stage = "predictions";
    throw;
}

} // namespace core::networks
