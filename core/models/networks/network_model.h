#pragma once

#include "core/models/inputs.h"
#include "core/models/model.h"
#include "core/models/networks/network.h"

namespace core::networks {

/// How one pass over the training rows went, with dropout on and the weights still moving.
struct Epoch {
    double loss = 0;
    std::optional<double> accuracy; ///< Of classes.
};

/// All that a network has learnt.
struct NetworkState {
    Parameters parameters; ///< With the defaults filled in.
    std::shared_ptr<const Inputs> inputs;
    Scale target; ///< Of values and speeds.
    std::vector<Tensor<float>> weights;
    std::vector<Epoch> epochs;
};

class NetworkModel final : public Model {
public:
    /// With `debug`, prediction runs on the debug handler.
    NetworkModel(ModelCard card, NetworkState state, bool debug)
        : Model(std::move(card)), m_state(std::move(state)), m_debug(debug) {}

    /// Reads what serialise() wrote; for Learner::load.
    [[nodiscard]] static SharedModel load(ModelCard card, const JsonValue& body);

    [[nodiscard]] const NetworkState& state() const { return m_state; }

    [[nodiscard]] Strings check(const Table& table) const override { return m_state.inputs->encoder().check(table); }
    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override;
    [[nodiscard]] std::string serialise() const override;
    /// For features that the inputs have read: the values, or one logit for each class.
    [[nodiscard]] Predictions logits(const Matrix& features) const { return run(features, false); }

private:
    [[nodiscard]] Predictions run(const Matrix& features, bool asProbabilities) const;

    NetworkState m_state;
    bool m_debug;
};

/// One for each class, or one.
[[nodiscard]] inline std::size_t outputCount(const ModelCard& card) {
    return std::max<std::size_t>(card.classes.size(), 1);
}

/// Makes `batch` the inputs of these rows of `features`.
void fillBatch(HostArray& batch, const Inputs& inputs, const Matrix& features, IndexSpan rows);

/// The Eigen handler, inside the debug handler with `debug`.
[[nodiscard]] std::unique_ptr<Handler<float>> makeHandler(bool debug, std::uint64_t seed = 0);

} // namespace core::networks
