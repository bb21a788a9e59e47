#include "core/tensor/tensor.h"

#include "core/base/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

namespace core {
namespace {

/// Eigen splits a loop into scalar and vector parts by address, and the two round differently. With all storage
/// aligned to the widest vector, results do not depend on where the allocator put it.
constexpr std::align_val_t alignment{64};

[[noreturn]] void refuse(FindingKind kind, const std::string& operation, const std::string& problem) {
    throw CheckFailure({.kind = kind, .message = fmt::format("{}: {}.", operation, problem), .operation = operation});
}

template <class T> std::shared_ptr<T> allocateAligned(std::size_t count) {
    return {static_cast<T*>(::operator new(count * sizeof(T), alignment)),
            [](T* first) { ::operator delete(first, alignment); }};
}

Indices packedStrides(const Dims& shape) {
    Indices strides(shape.size());
    for (std::size_t axis = shape.size(), stride = 1; axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
    return strides;
}

/// The strides under which `wanted` walks the same elements as `shape` does, if there are any. No size is 0.
std::optional<Indices> stridesFor(const Dims& wanted, const Dims& shape, const Indices& strides) {
    Indices found(wanted.size());
    std::size_t axis = shape.size();
    std::size_t run = 1; // Evenly spaced elements that no wanted axis has taken yet.
    std::size_t stride = 1;
    for (std::size_t target = wanted.size(); target-- > 0;) {
        while (run % wanted[target] != 0) {
            if (shape[--axis] == 1) continue;
            if (run == 1) stride = strides[axis];
            if (strides[axis] != stride * run) return std::nullopt;
            run *= shape[axis];
        }
        found[target] = stride;
        stride *= wanted[target];
        run /= wanted[target];
    }
    return found;
}

} // namespace

std::size_t elementCount(const Dims& shape) {
    constexpr std::size_t most = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);
    std::size_t count = 1;
    for (const std::size_t size : shape) {
        if (size > most / std::max<std::size_t>(count, 1))
            refuse(FindingKind::Value, "allocate", fmt::format("the shape {} is too large", formatShape(shape)));
        count *= size;
    }
    return count;
}

template <class T>
Tensor<T>::Tensor(Dims shape)
    : m_shape(std::move(shape)), m_strides(packedStrides(m_shape)), m_size(elementCount(m_shape)), m_span(m_size) {
    m_first = allocateAligned<T>(m_size);
}

template <class T>
Tensor<T>::Tensor(std::shared_ptr<T> first, Dims shape, Indices strides)
    : m_first(std::move(first)),
      m_shape(std::move(shape)),
      m_strides(std::move(strides)),
      m_size(elementCount(m_shape)),
      m_span(m_size == 0 ? 0 : distanceTo(m_size - 1) + 1) {}

template <class T> std::size_t Tensor<T>::distanceTo(std::size_t offset) const {
    std::size_t distance = 0;
    for (std::size_t axis = rank(); axis-- > 0; offset /= m_shape[axis])
        distance += offset % m_shape[axis] * m_strides[axis];
    return distance;
}

template <class T> Tensor<T> Tensor<T>::view(const std::vector<Slice>& slices) const {
    if (slices.size() > rank())
        refuse(FindingKind::Shape, "view",
               fmt::format("the shape {} has fewer than {}", formatShape(m_shape),
                           counted(slices.size(), "axis", "axes")));
    Dims shape;
    Indices strides;
    std::size_t distance = 0;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
        const auto [begin, end] = axis < slices.size() ? slices[axis] : Slice(0, m_shape[axis]);
        if (end ? begin > *end || *end > m_shape[axis] : begin >= m_shape[axis])
            refuse(FindingKind::Value, "view",
                   fmt::format("a slice is outside axis {} of {}", axis, formatShape(m_shape)));
        distance += begin * m_strides[axis];
        if (!end) continue;
        shape.push_back(*end - begin);
        strides.push_back(m_strides[axis]);
    }
    T* const first = data() + std::min(distance, m_span); // An empty view may start beyond the storage.
    return {std::shared_ptr<T>(m_first, first), std::move(shape), std::move(strides)};
}

template <class T> Tensor<T> Tensor<T>::reshaped(Dims shape) const {
    const auto refuseFor = [&](const char* reason) {
        refuse(FindingKind::Shape, "reshape",
               fmt::format("{} cannot become {}{}", formatShape(m_shape), formatShape(shape), reason));
    };
    if (elementCount(shape) != m_size) refuseFor(", which has another number of elements");
    std::optional<Indices> strides = isContiguous() ? packedStrides(shape) : stridesFor(shape, m_shape, m_strides);
    if (!strides) refuseFor(" without a copy, because the view has gaps");
    return {m_first, std::move(shape), std::move(*strides)};
}

template <class T> Tensor<T> Tensor<T>::clone() const {
    Tensor copy(m_shape);
    for (std::size_t offset = 0; offset < m_size; ++offset) copy.data()[offset] = at(offset);
    return copy;
}

template <class T> bool Tensor<T>::overlaps(const Tensor& other) const {
    const std::less<const T*> before;
    return before(data(), other.data() + other.m_span) && before(other.data(), data() + m_span);
}

template class Tensor<float>;
template class Tensor<double>;

} // namespace core
