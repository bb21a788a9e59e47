#include "core/tensor/range.h"

#include "core/tensor/kernels/kernels.h"

namespace core {

template <class T> ValueRange rangeOf(const T* values, std::size_t count) {
    return kernels::valueRange(values, count);
}

template ValueRange rangeOf(const float*, std::size_t);
template ValueRange rangeOf(const double*, std::size_t);

} // namespace core
