#pragma once

#include "core/models/networks/layers.h"

namespace core::networks {

/// Half the squared error of one output, or the cross-entropy of the softmax of several.
template <class T> class Loss {
public:
    explicit Loss(Handler<T>& handler) : m_handler(handler) {}

    /// The sum of the rows' losses times their weights. Labels (values or class indices) and weights are (rows, 1).
    double evaluate(const Tensor<T>& outputs, const Tensor<T>& labels, const Tensor<T>& weights) {
        m_handler.whereabouts.layer = "loss";
        resized(m_deltas, outputs.shape());
        resized(m_losses, labels.shape());
        const bool classifies = outputs.shape()[1] > 1;
        classifies ? crossEntropy(outputs, labels) : squaredError(outputs, labels);
        m_handler.multMv(m_deltas, weights, m_deltas);
        m_handler.multTt(m_losses, weights, m_losses);
        m_handler.sumT(m_losses, std::nullopt, m_total);
        return m_total.at(0);
    }

    /// The derivative of the last loss by the outputs.
    [[nodiscard]] const Tensor<T>& deltas() const { return m_deltas; }

private:
    void squaredError(const Tensor<T>& outputs, const Tensor<T>& labels) {
        m_handler.subtractTt(outputs, labels, m_deltas);
        m_handler.multTt(m_deltas, m_deltas, m_losses);
        m_handler.multSt(0.5, m_losses, m_losses);
    }

    void crossEntropy(const Tensor<T>& outputs, const Tensor<T>& labels) {
        m_handler.softmaxM(outputs, resized(m_probabilities, outputs.shape()));
        m_handler.binarizeV(labels, m_deltas);
        m_handler.subtractTt(m_probabilities, m_deltas, m_deltas);
        m_handler.indexMByV(m_probabilities, labels, m_losses);
        // A healthy network can be so sure of a wrong class that the right one's probability rounds to 0.
        m_handler.clipT(m_losses, std::numeric_limits<T>::min(), 1, m_losses);
        m_handler.logT(m_losses, m_losses);
        m_handler.multSt(-1, m_losses, m_losses);
    }

    Handler<T>& m_handler;
    Tensor<T> m_probabilities;
    Tensor<T> m_deltas;
    Tensor<T> m_losses;
    Tensor<T> m_total{Dims{}};
};

} // namespace core::networks
