#include "core/tensor/kernels/kernels.h"

#include <Eigen/Core>

namespace core::kernels {
namespace {

template <class T> auto rowOf(const Tensor<T>& matrix, std::size_t row) {
    const std::size_t columns = matrix.shape()[1];
    return Eigen::ArrayX<T>::Map(matrix.data() + row * columns, Eigen::Index(columns));
}

/// Calls combine(out, m, v) for each element.
template <class T, class Combine> void repeatVector(const Call<T>& call, Combine combine) {
    const std::size_t rows = call[0].shape()[0];
    const std::size_t columns = call[0].shape()[1];
    const Dims& vector = call[1].shape();
    for (std::size_t row = 0; row < rows; ++row) {
        const T* const m = call[0].data() + row * columns;
        const T* const v = call[1].data() + (vector[0] == 1 ? 0 : row * vector[1]);
        T* const out = call[2].data() + row * columns;
        if (vector[1] == 1)
            for (std::size_t column = 0; column < columns; ++column) combine(out[column], m[column], *v);
        else
            for (std::size_t column = 0; column < columns; ++column) combine(out[column], m[column], v[column]);
    }
}

template <class T> void softmax(const Tensor<T>& m, const Tensor<T>& out) {
    if (m.size() == 0) return;
    const std::size_t rows = m.shape()[0];
    for (std::size_t row = 0; row < rows; ++row) rowOf(out, row) = rowOf(m, row) - rowOf(m, row).maxCoeff();
    // Rows are often shorter than a vector register, so all their exponentials are taken in one sweep.
    auto all = Eigen::ArrayX<T>::Map(out.data(), Eigen::Index(out.size()));
    all = all.exp();
    for (std::size_t row = 0; row < rows; ++row) {
        auto values = rowOf(out, row);
        values /= T(std::accumulate(values.begin(), values.end(), 0.0)); // Eigen's sum would depend on the address.
    }
}

} // namespace

template <class T> void withVector(const Call<T>& call) {
    switch (call.op) {
    case Op::AddMv: return repeatVector(call, [](T& out, T m, T v) { out = m + v; });
    case Op::SubtractMv: return repeatVector(call, [](T& out, T m, T v) { out = m - v; });
    case Op::DivideMv: return repeatVector(call, [](T& out, T m, T v) { out = m / v; });
    case Op::MultMv: return repeatVector(call, [](T& out, T m, T v) { out = m * v; });
    default: return repeatVector(call, [](T& out, T m, T v) { out += m * v; }); // MultAddMv.
    }
}

template <class T> void byRow(const Call<T>& call) {
    if (call.op == Op::SoftmaxM) return softmax(call[0], call[1]);
    for (std::size_t row = 0; row < call[0].shape()[0]; ++row) {
        if (call.op == Op::BinarizeV)
            rowOf(call[1], row).setZero()[Eigen::Index(call[0].data()[row])] = 1;
        else
            call[2].data()[row] = rowOf(call[0], row)[Eigen::Index(call[1].data()[row])];
    }
}

template void withVector(const Call<float>&);
template void withVector(const Call<double>&);
template void byRow(const Call<float>&);
template void byRow(const Call<double>&);

} // namespace core::kernels
