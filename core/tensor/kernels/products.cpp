#include "core/tensor/kernels/kernels.h"

#include <Eigen/Core>

namespace core::kernels {
namespace {

template <class T> using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T, class Use> void asMatrix(const Factor<T>& factor, const Use& use) {
    const auto matrix = RowMajor<T>::Map(factor.values, factor.rows, factor.columns);
    return factor.transposed ? use(matrix.transpose()) : use(matrix);
}

template <class T> Factor<T> factorOf(const Tensor<T>& matrix, bool transposed) {
    return {matrix.data(), std::ptrdiff_t(matrix.shape()[0]), std::ptrdiff_t(matrix.shape()[1]), transposed};
}

} // namespace

template <class T> void addProduct(const Factor<T>& a, const Factor<T>& b, T* sum) {
    asMatrix(a, [&](const auto& left) {
        asMatrix(
            b, [&](const auto& right) { RowMajor<T>::Map(sum, left.rows(), right.cols()).noalias() += left * right; });
    });
}

template <class T> void product(const Call<T>& call) {
    if (call.op == Op::DotMm) std::fill_n(call[2].data(), call[2].size(), T(0));
    addProduct(factorOf(call[0], call.transposeA), factorOf(call[1], call.transposeB), call[2].data());
}

template void addProduct(const Factor<float>&, const Factor<float>&, float*);
template void addProduct(const Factor<double>&, const Factor<double>&, double*);
template void product(const Call<float>&);
template void product(const Call<double>&);

} // namespace core::kernels
