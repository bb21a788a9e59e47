#include "core/models/networks/optimizer.h"

#include <cmath>
#include <numbers>

namespace core::networks {
namespace {

constexpr double squareMomentum = 0.999;
constexpr double epsilon = 1e-8;

} // namespace

Optimizer::Optimizer(Handler<float>& handler, Network<float>& network, const OptimizerSettings& optimizerSettings)
    : m_handler(handler), m_settings(optimizerSettings) {
    network.forEachWeights([&](Weights<float>& weights, const std::string& layer) {
        handler.whereabouts.layer = layer + " update";
        const Dims adamShape = optimizerSettings.method == Method::Adam ? weights.shape : Dims{0};
        m_states.push_back({&weights, handler.whereabouts.layer, handler.zeros(weights.shape), handler.zeros(adamShape),
                            Handler<float>::allocate(adamShape)});
    });
}

void Optimizer::step(double progress) {
    const double annealing = m_settings.anneals ? (1 + std::cos(std::numbers::pi * progress)) / 2 : 1;
    const double rate = m_settings.learningRate * annealing;
    m_gradientTerms = m_gradientTerms * m_settings.momentum + 1;
    m_squareTerms = m_squareTerms * squareMomentum + 1;
    for (const State& state : m_states) {
        const Weights<float>& weights = *state.weights;
        m_handler.whereabouts.layer = state.layer;
        if (m_settings.weightDecay > 0 && weights.fanIn > 0)
            m_handler.multSt(1 / (1 + rate * m_settings.weightDecay), weights.values, weights.values);
        m_handler.multSt(m_settings.momentum, state.gradients, state.gradients);
        m_handler.addTt(state.gradients, weights.gradient, state.gradients);
        if (m_settings.method == Method::Adam)
            adam(state, rate);
        else
            m_handler.multAddSt(-rate, state.gradients, weights.values);
    }
}

/// The step is rate × mean gradient / (root mean square + epsilon), with the means' divisors moved into the scalars.
void Optimizer::adam(const State& state, double rate) {
    const Weights<float>& weights = *state.weights;
    const double root = std::sqrt(m_squareTerms);
    m_handler.multSt(squareMomentum, state.squares, state.squares);
    m_handler.multAddTt(weights.gradient, weights.gradient, state.squares);
    m_handler.sqrtT(state.squares, state.scratch);
    m_handler.addSt(epsilon * root, state.scratch, state.scratch);
    m_handler.divideTt(state.gradients, state.scratch, state.scratch);
    m_handler.multAddSt(-rate * root / m_gradientTerms, state.scratch, weights.values);
}

} // namespace core::networks
