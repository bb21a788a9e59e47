#pragma once

#include "core/base/evidence.h"
#include "core/base/random.h"
#include "core/tensor/operation.h"

/// The Eigen handler's arithmetic, a function to a family, for float and double. Each takes a call that keeps the rules
/// and whose tensors are contiguous. Only in elementwise() and withVector() may an output be an input.
namespace core::kernels {

template <class T> void fromHost(const Call<T>& call);
template <class T> void elementwise(const Call<T>& call);
template <class T> void draw(const Call<T>& call, Random& random);
template <class T> void withVector(const Call<T>& call);
template <class T> void product(const Call<T>& call);
template <class T> void alongAxis(const Call<T>& call);
template <class T> void byRow(const Call<T>& call);
/// `scratch` grows to what is needed, and is worth keeping for the next call.
template <class T> void convolution(const Call<T>& call, Tensor<T>& scratch);
template <class T> void pooling(const Call<T>& call);
/// What rangeOf returns.
template <class T> ValueRange valueRange(const T* values, std::size_t count);

/// A row-major matrix in a product. The sizes are those before transposing.
template <class T> struct Factor {
    const T* values;
    std::ptrdiff_t rows;
    std::ptrdiff_t columns;
    bool transposed = false;
};

/// sum += a · b.
template <class T> void addProduct(const Factor<T>& a, const Factor<T>& b, T* sum);

} // namespace core::kernels
