#pragma once

#include "core/models/networks/layers.h"

namespace core::networks {

/// The rows of every batch in prediction.
inline constexpr std::size_t predictionBatch = 32;

/// A stack of layers from (rows, inputs) to (rows, outputs). It tells the handler which layer is at work. It has no
/// weights until initialise() or adopt(), and serves one thread at a time.
template <class T> class Network {
public:
    /// Throws InputError if it would be too large.
    Network(Handler<T>& handler, const Architecture& architecture, std::size_t inputs, std::size_t outputs);

    /// Draws random weights, for training.
    void initialise();
    /// Shares trained weights, for prediction. They come in the order of forEachWeights().
    void adopt(const std::vector<Tensor<T>>& values);
    [[nodiscard]] std::vector<Tensor<T>> values() const;

    /// Throws InputError if a pass over so many rows would take too much memory.
    void requireRoomFor(std::size_t rows) const;

    /// `inputs` must last until the backward pass.
    const Tensor<T>& forward(const Tensor<T>& inputs, bool training);
    /// Sets every gradient from the derivative of the loss by the outputs, which it may overwrite.
    void backward(const Tensor<T>& deltas);

    /// Calls visit(weights, their layer's name) from the first layer to the last.
    template <class Visit> void forEachWeights(const Visit& visit) const {
        for (const auto& layer : m_layers)
            for (Weights<T>& weights : layer->weights) visit(weights, layer->name);
    }

private:
    void add(const std::string& name, std::unique_ptr<Layer<T>> layer);
    void addConvolutions();
    void addDense(const std::string& name, std::size_t units);
    void addDropout(const std::string& name);
    void transposeWeights();

    Handler<T>& m_handler;
    Architecture m_architecture;
    std::size_t m_inputs;
    Dims m_shape; ///< Of a row after the layers so far.
    std::size_t m_weightCount = 0;
    std::vector<std::unique_ptr<Layer<T>>> m_layers;
    std::vector<const Tensor<T>*> m_layerInputs;
};

extern template class Network<float>;
extern template class Network<double>;

} // namespace core::networks
