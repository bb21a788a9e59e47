#include "core/models/networks/layers.h"

namespace core::networks {
namespace {

Dims withRows(std::size_t rows, const Dims& shape) {
    Dims whole(shape.size() + 1, rows);
    std::ranges::copy(shape, whole.begin() + 1);
    return whole;
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): every tensor here is a buffer that the network keeps.

template <class T> class Dense final : public Layer<T> {
public:
    Dense(std::size_t inputs, std::size_t units, bool isFirst) : Layer<T>({units}), m_isFirst(isFirst) {
        this->weights = {{{inputs, units}, inputs}, {{1, units}}};
    }

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool /*training*/) override {
        const Tensor<T>& outputs = this->outputsFor(inputs);
        handler.dotMm(inputs, this->weights[0].values, outputs);
        handler.addMv(outputs, this->weights[1].values, outputs);
        return outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& inputs, const Tensor<T>& deltas) override {
        handler.dotMm(inputs, deltas, this->weights[0].gradient, true, false);
        handler.sumT(deltas, 0, this->weights[1].gradient);
        if (!m_isFirst) handler.dotMm(deltas, this->weights[0].values, resized(m_deltas, inputs.shape()), false, true);
        return m_deltas;
    }

private:
    bool m_isFirst;
    Tensor<T> m_deltas;
};

template <class T> class Convolution final : public Layer<T> {
public:
    Convolution(const Dims& image, std::size_t filters, std::size_t kernel)
        : Layer<T>({image[0] + 1 - kernel % 2, image[1] + 1 - kernel % 2, filters}),
          m_padding(std::ptrdiff_t(kernel / 2)) {
        this->weights = {{{filters, kernel, kernel, image[2]}, kernel * kernel * image[2]}, {{filters}}};
    }

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool /*training*/) override {
        const Tensor<T>& outputs = this->outputsFor(inputs);
        handler.conv2dForwardBatch(inputs, this->weights[0].values, this->weights[1].values, outputs, m_padding, {});
        return outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& inputs, const Tensor<T>& deltas) override {
        handler.fill(resized(m_deltas, inputs.shape()), 0);
        handler.conv2dBackwardBatch(inputs, this->weights[0].values, m_padding, {}, m_deltas, deltas,
                                    this->weights[0].gradient, this->weights[1].gradient);
        return m_deltas;
    }

private:
    std::ptrdiff_t m_padding;
    Tensor<T> m_deltas;
};

template <class T> class Pool final : public Layer<T> {
public:
    Pool(const Dims& image, Pooling kind)
        : Layer<T>({std::max<std::size_t>(image[0] / 2, 1), std::max<std::size_t>(image[1] / 2, 1), image[2]}),
          m_kind(kind),
          m_window{image[0] > 1 ? 2 : 1, image[1] > 1 ? 2 : 1} {}

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool /*training*/) override {
        const Tensor<T>& outputs = this->outputsFor(inputs);
        if (m_kind == Pooling::Max)
            handler.maxpool2dForwardBatch(inputs, m_window, outputs, 0, m_window, resized(m_argmax, outputs.shape()));
        else
            handler.avgpool2dForwardBatch(inputs, m_window, outputs, 0, m_window);
        return outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& inputs, const Tensor<T>& deltas) override {
        handler.fill(resized(m_deltas, inputs.shape()), 0);
        if (m_kind == Pooling::Max)
            handler.maxpool2dBackwardBatch(inputs, m_window, this->m_outputs, 0, m_window, m_argmax, m_deltas, deltas);
        else
            handler.avgpool2dBackwardBatch(inputs, m_window, this->m_outputs, 0, m_window, m_deltas, deltas);
        return m_deltas;
    }

private:
    Pooling m_kind;
    Extent m_window;
    Tensor<T> m_argmax;
    Tensor<T> m_deltas;
};

template <class T> class Activate final : public Layer<T> {
public:
    Activate(const Dims& shape, Activation kind) : Layer<T>(shape), m_kind(kind) {}

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool /*training*/) override {
        const Tensor<T>& outputs = this->outputsFor(inputs);
        switch (m_kind) {
        case Activation::Relu: handler.rel(inputs, outputs); break;
        case Activation::Tanh: handler.tanh(inputs, outputs); break;
        case Activation::Sigmoid: handler.sigmoid(inputs, outputs); break;
        }
        return outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& /*inputs*/, const Tensor<T>& deltas) override {
        switch (m_kind) {
        case Activation::Relu: handler.relDeriv(nullptr, this->m_outputs, deltas, deltas); break;
        case Activation::Tanh: handler.tanhDeriv(nullptr, this->m_outputs, deltas, deltas); break;
        case Activation::Sigmoid: handler.sigmoidDeriv(nullptr, this->m_outputs, deltas, deltas); break;
        }
        return deltas;
    }

private:
    Activation m_kind;
};

/// What is kept is scaled up in training, so that prediction has nothing to do.
template <class T> class Dropout final : public Layer<T> {
public:
    Dropout(const Dims& shape, double rate) : Layer<T>(shape), m_kept(1 - rate) {}

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool training) override {
        if (!training) return inputs;
        handler.generateProbabilityMask(resized(m_mask, inputs.shape()), m_kept);
        handler.multSt(1 / m_kept, m_mask, m_mask);
        handler.multTt(inputs, m_mask, this->outputsFor(inputs));
        return this->m_outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& /*inputs*/, const Tensor<T>& deltas) override {
        handler.multTt(deltas, m_mask, deltas);
        return deltas;
    }

private:
    double m_kept;
    Tensor<T> m_mask;
};

template <class T> class Reshape final : public Layer<T> {
public:
    explicit Reshape(Dims shape) : Layer<T>(std::move(shape)) {}

    const Tensor<T>& forward(Handler<T>& /*handler*/, const Tensor<T>& inputs, bool /*training*/) override {
        return this->m_outputs = inputs.reshaped(withRows(inputs.shape()[0], this->outputShape));
    }

    const Tensor<T>& backward(Handler<T>& /*handler*/, const Tensor<T>& inputs, const Tensor<T>& deltas) override {
        return m_deltas = deltas.reshaped(inputs.shape());
    }

private:
    Tensor<T> m_deltas;
};

template <class T> class Logarithm final : public Layer<T> {
public:
    explicit Logarithm(const Dims& shape) : Layer<T>(shape) {}

    const Tensor<T>& forward(Handler<T>& handler, const Tensor<T>& inputs, bool /*training*/) override {
        handler.rel(inputs, resized(m_rectified, inputs.shape()));
        handler.logT(m_rectified, this->outputsFor(inputs));
        return this->m_outputs;
    }

    const Tensor<T>& backward(Handler<T>& handler, const Tensor<T>& /*inputs*/, const Tensor<T>& deltas) override {
        handler.divideTt(deltas, m_rectified, deltas);
        return deltas;
    }

private:
    Tensor<T> m_rectified;
};

// NOLINTEND(bugprone-return-const-ref-from-parameter)

} // namespace

template <class T> const Tensor<T>& Layer<T>::outputsFor(const Tensor<T>& inputs) {
    return resized(m_outputs, withRows(inputs.shape()[0], outputShape));
}

template <class T> auto Layers<T>::dense(const Dims& inputs, std::size_t units, bool isFirst) -> Made {
    return std::make_unique<Dense<T>>(inputs[0], units, isFirst);
}

template <class T> auto Layers<T>::convolution(const Dims& inputs, std::size_t filters, std::size_t kernel) -> Made {
    return std::make_unique<Convolution<T>>(inputs, filters, kernel);
}

template <class T> auto Layers<T>::pooling(const Dims& inputs, Pooling kind) -> Made {
    return std::make_unique<Pool<T>>(inputs, kind);
}

template <class T> auto Layers<T>::activation(const Dims& inputs, Activation kind) -> Made {
    return std::make_unique<Activate<T>>(inputs, kind);
}

template <class T> auto Layers<T>::dropout(const Dims& inputs, double rate) -> Made {
    return std::make_unique<Dropout<T>>(inputs, rate);
}

template <class T> auto Layers<T>::reshape(Dims outputs) -> Made {
    return std::make_unique<Reshape<T>>(std::move(outputs));
}

template <class T> auto Layers<T>::logarithm(const Dims& inputs) -> Made {
    return std::make_unique<Logarithm<T>>(inputs);
}

template struct Layers<float>;
template struct Layers<double>;

} // namespace core::networks
