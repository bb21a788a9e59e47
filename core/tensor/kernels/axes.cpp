#include "core/tensor/kernels/kernels.h"

namespace core::kernels {
namespace {

/// A shape as three axes: all before one axis, that axis, and all after it.
struct Folded {
    std::size_t outer = 1;
    std::size_t length = 1;
    std::size_t inner = 1;
};

Folded around(const Dims& shape, std::size_t axis) {
    Folded folded{.length = shape[axis]};
    for (std::size_t other = 0; other < shape.size(); ++other)
        if (other != axis) (other < axis ? folded.outer : folded.inner) *= shape[other];
    return folded;
}

template <class T> void addTo(T* sum, const T* values, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) sum[at] += values[at];
}

template <class T> void sum(const T* a, const Folded& shape, T* out) {
    for (std::size_t outer = 0; outer < shape.outer; ++outer, out += shape.inner) {
        if (shape.inner == 1) {
            *out = T(std::accumulate(a, a + shape.length, 0.0));
            a += shape.length;
            continue;
        }
        std::fill_n(out, shape.inner, T(0));
        for (std::size_t at = 0; at < shape.length; ++at, a += shape.inner) addTo(out, a, shape.inner);
    }
}

template <class T> void broadcast(const T* a, const Folded& shape, T* out) {
    for (std::size_t outer = 0; outer < shape.outer; ++outer, a += shape.inner)
        for (std::size_t at = 0; at < shape.length; ++at) out = std::copy_n(a, shape.inner, out);
}

/// Calls move(in the whole, in the part, count) for each row of each part.
template <class T, class Move>
void forEachPart(const Tensor<T>& whole, const Tensor<T>& left, const Tensor<T>& right, Move move) {
    const std::size_t p = left.shape().back();
    const std::size_t q = right.shape().back();
    for (std::size_t row = 0; row * (p + q) < whole.size(); ++row) {
        move(whole.data() + row * (p + q), left.data() + row * p, p);
        move(whole.data() + row * (p + q) + p, right.data() + row * q, q);
    }
}

} // namespace

template <class T> void alongAxis(const Call<T>& call) {
    const auto axis = std::size_t(call.axis.value_or(0));
    switch (call.op) {
    case Op::SumT:
        return sum(call[0].data(), call.axis ? around(call[0].shape(), axis) : Folded{.length = call[0].size()},
                   call[1].data());
    case Op::BroadcastT: return broadcast(call[0].data(), around(call[1].shape(), axis), call[1].data());
    case Op::MergeTt:
        return forEachPart(call[2], call[0], call[1],
                           [](T* whole, T* part, std::size_t count) { std::copy_n(part, count, whole); });
    default: // SplitAddTt.
        return forEachPart(call[0], call[1], call[2],
                           [](T* whole, T* part, std::size_t count) { addTo(part, whole, count); });
    }
}

template void alongAxis(const Call<float>&);
template void alongAxis(const Call<double>&);

} // namespace core::kernels
