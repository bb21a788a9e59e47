#pragma once

#include "core/models/networks/design.h"
#include "core/tensor/handler.h"

/// Templates here are for float, which models use, and double, in which gradients can be checked.
namespace core::networks {

/// A tensor that is learnt. Its layer states the shape, and the network supplies the memory.
template <class T> struct Weights {
    Dims shape;
    std::size_t fanIn = 0; ///< How many inputs a unit sums; 0 for a bias.
    Tensor<T> values;
    Tensor<T> gradient;
};

/// Takes a batch whose first axis is its rows. What a pass returns belongs to the layer and lasts until the next pass.
template <class T> class Layer {
public:
    virtual ~Layer() = default;

    virtual const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool training) = 0;
    /// After a forward pass in training: sets the gradients, and returns the inputs' deltas. It may overwrite `deltas`.
    virtual const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& inputs, const Tensor<T>& deltas) = 0;

    std::string name;
    Dims outputShape; ///< Of one row.
    std::vector<Weights<T>> weights;

protected:
    explicit Layer(Dims shape) : outputShape(std::move(shape)) {}

    /// Makes `m_outputs` fit the rows of `inputs`.
    const Tensor<T>& outputsFor(const Tensor<T>& inputs);

    Tensor<T> m_outputs;
};

/// Gives `tensor` the shape. It keeps its memory if it has that shape already.
template <class T> const Tensor<T>& resized(Tensor<T>& tensor, const Dims& shape) {
    if (tensor.shape() != shape) tensor = Handler<T>::allocate(shape);
    return tensor;
}

/// The kinds of layer. Shapes are those of one row.
template <class T> struct Layers {
    using Made = std::unique_ptr<Layer<T>>;

    /// The first layer with weights has nobody to pass deltas to, and returns none.
    static Made dense(const Dims& inputs, std::size_t units, bool isFirst);
    /// Stride 1, and padded so that an odd kernel keeps the image's size.
    static Made convolution(const Dims& inputs, std::size_t filters, std::size_t kernel);
    /// Halves each side that is longer than 1, rounding down.
    static Made pooling(const Dims& inputs, Pooling kind);
    static Made activation(const Dims& inputs, Activation kind);
    static Made dropout(const Dims& inputs, double rate);
    static Made reshape(Dims outputs);
    /// The logarithm of rectified inputs, which is the fault LogOfZero.
    static Made logarithm(const Dims& inputs);
};

extern template struct Layers<float>;
extern template struct Layers<double>;

} // namespace core::networks
