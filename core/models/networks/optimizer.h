#pragma once

#include "core/models/networks/network.h"

namespace core::networks {

/// Moves an initialised network's weights against their gradients. The handler and the network must outlive it.
class Optimizer {
public:
    Optimizer(Handler<float>& handler, Network<float>& network, const OptimizerSettings& optimizerSettings);

    /// `progress` is the share of all steps that came before this one.
    void step(double progress);

private:
    /// What is remembered for one tensor of weights.
    struct State {
        Weights<float>* weights;
        std::string layer;
        Tensor<float> gradients; ///< A sum in which each older term has faded further.
        Tensor<float> squares;   ///< The same of their squares, for Adam.
        Tensor<float> scratch;
    };

    void adam(const State& state, double rate);

    Handler<float>& m_handler;
    OptimizerSettings m_settings;
    std::vector<State> m_states;
    /// The sums of the fading factors, which turn the two sums into means.
    double m_gradientTerms = 0;
    double m_squareTerms = 0;
};

} // namespace core::networks
