#pragma once

#include "core/base/evidence.h"
#include "core/tensor/tensor.h"

namespace core {

/// For float and double. One pass with vector instructions where all values are finite.
template <class T> [[nodiscard]] ValueRange rangeOf(const T* values, std::size_t count);

template <class T> [[nodiscard]] ValueRange rangeOf(const Tensor<T>& tensor) {
    return tensor.isContiguous() ? rangeOf(tensor.data(), tensor.size()) : rangeOf(tensor.clone());
}

} // namespace core
