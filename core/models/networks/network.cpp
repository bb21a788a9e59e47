#include "core/models/networks/network.h"

#include <fmt/core.h>

#include <cmath>

namespace core::networks {
namespace {

/// Training holds five numbers for each, which makes 1 GB.
constexpr std::size_t mostWeights = 50'000'000;
/// With the deltas, this makes 2 GB.
constexpr std::size_t mostValuesPerBatch = 250'000'000;

} // namespace

template <class T>
Network<T>::Network(Handler<T>& handler, const Architecture& architecture, std::size_t inputs, std::size_t outputs)
    : m_handler(handler), m_architecture(architecture), m_inputs(inputs), m_shape{inputs} {
    if (!architecture.filters.empty()) addConvolutions();
    for (std::size_t number = 1; const std::size_t units : architecture.hidden) {
        const std::string name = fmt::format("dense {}", number++);
        addDense(name, units);
        add(name, Layers<T>::activation(m_shape, architecture.activation));
        addDropout(name);
    }
    addDense("output", outputs);
    requireRoomFor(predictionBatch);
}

template <class T> void Network<T>::add(const std::string& name, std::unique_ptr<Layer<T>> layer) {
    const bool hasFirstWeights = m_weightCount == 0 && !layer->weights.empty();
    for (const Weights<T>& weights : layer->weights) m_weightCount += elementCount(weights.shape);
    if (m_weightCount > mostWeights)
        throw InputError(
            fmt::format("With {} the network passes the limit of {}. Give it smaller layers or fewer features.",
                        counted(m_inputs, "input"), counted(mostWeights, "weight")));
    layer->name = name;
    m_shape = layer->outputShape;
    m_layers.push_back(std::move(layer));
    if (hasFirstWeights && m_architecture.fault == Fault::LogOfZero) add(name, Layers<T>::logarithm(m_shape));
}

template <class T> void Network<T>::addConvolutions() {
    add("input", Layers<T>::reshape(m_architecture.image));
    std::string name;
    for (std::size_t number = 1; const std::size_t filters : m_architecture.filters) {
        name = fmt::format("convolution {}", number++);
        add(name, Layers<T>::convolution(m_shape, filters, m_architecture.kernel));
        add(name, Layers<T>::activation(m_shape, m_architecture.activation));
        if (m_architecture.pooling != Pooling::None) add(name, Layers<T>::pooling(m_shape, m_architecture.pooling));
    }
    add(name, Layers<T>::reshape({elementCount(m_shape)}));
    addDropout(name);
}

template <class T> void Network<T>::addDense(const std::string& name, std::size_t units) {
    add(name, Layers<T>::dense(m_shape, units, m_weightCount == 0));
}

template <class T> void Network<T>::addDropout(const std::string& name) {
    if (m_architecture.dropout > 0) add(name, Layers<T>::dropout(m_shape, m_architecture.dropout));
}

template <class T> void Network<T>::initialise() {
    forEachWeights([&](Weights<T>& weights, const std::string& layer) {
        m_handler.whereabouts.layer = layer;
        weights.values = m_handler.zeros(weights.shape);
        weights.gradient = m_handler.allocate(weights.shape);
        // A variance of 1 / fan-in keeps the signal's size, and a rectifier passes on only half of it.
        const double gain = m_architecture.activation == Activation::Relu && layer != "output" ? 2 : 1;
        if (weights.fanIn > 0) m_handler.fillGaussian(0, std::sqrt(gain / double(weights.fanIn)), weights.values);
    });
    if (m_architecture.fault == Fault::TransposedWeights) transposeWeights();
}

template <class T> void Network<T>::transposeWeights() {
    for (const auto& layer : m_layers) {
        if (layer->weights.empty()) continue;
        Weights<T>& weights = layer->weights.front();
        if (weights.shape.size() != 2 || weights.shape[0] == weights.shape[1]) continue;
        weights.values = weights.values.reshaped({weights.shape[1], weights.shape[0]});
        return;
    }
    throw InputError("All dense layers are square, so transposed weights would go unnoticed. Choose other layers.");
}

template <class T> void Network<T>::adopt(const std::vector<Tensor<T>>& values) {
    std::size_t next = 0;
    forEachWeights([&](Weights<T>& weights, const std::string&) { weights.values = values.at(next++); });
}

template <class T> std::vector<Tensor<T>> Network<T>::values() const {
    std::vector<Tensor<T>> all;
    forEachWeights([&](const Weights<T>& weights, const std::string&) { all.push_back(weights.values); });
    return all;
}

template <class T> void Network<T>::requireRoomFor(std::size_t rows) const {
    std::size_t count = m_inputs;
    for (const auto& layer : m_layers) count += elementCount(layer->outputShape);
    if (count > mostValuesPerBatch / rows)
        throw InputError(fmt::format("A batch of {} passes the limit of {}. Lower batch_size or the layers' sizes.",
                                     counted(rows, "row"), counted(mostValuesPerBatch, "value")));
}

template <class T> const Tensor<T>& Network<T>::forward(const Tensor<T>& inputs, bool training) {
    m_layerInputs.assign(1, &inputs);
    for (const auto& layer : m_layers) {
        m_handler.whereabouts.layer = layer->name;
        m_layerInputs.push_back(&layer->forward(m_handler, *m_layerInputs.back(), training));
    }
    return *m_layerInputs.back();
}

template <class T> void Network<T>::backward(const Tensor<T>& deltas) {
    const Tensor<T>* passed = &deltas;
    for (std::size_t index = m_layers.size(); index-- > 0;) {
        m_handler.whereabouts.layer = m_layers[index]->name;
        passed = &m_layers[index]->backward(m_handler, *m_layerInputs[index], *passed);
    }
}

template class Network<float>;
template class Network<double>;

} // namespace core::networks
