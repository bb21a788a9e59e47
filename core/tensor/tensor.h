#pragma once

#include "core/base/types.h"

#include <memory>
#include <optional>

namespace core {

/// A shape: the size of each axis. A scalar has none.
using Dims = Indices;

/// Throws CheckFailure if no memory could hold them, as with a negative size that was converted.
[[nodiscard]] std::size_t elementCount(const Dims& shape);

/// What a view takes from one axis: a position, and the axis goes away, or a half-open range, and it stays.
struct Slice {
    Slice(std::size_t position) : begin(position) {}
    Slice(std::size_t from, std::size_t to) : begin(from), end(to) {}

    std::size_t begin;
    std::optional<std::size_t> end;
};

/// Numbers outside any handler, row-major.
struct HostArray {
    Dims shape;
    Numbers values;
};

/// A row-major array of float or double. It is a handle: copies and views share the elements and keep them alive, and
/// those of a const Tensor can still be written. An impossible view throws CheckFailure.
template <class T> class Tensor {
public:
    /// Of shape (0).
    Tensor() = default;
    /// The contents are unspecified.
    explicit Tensor(Dims shape);

    [[nodiscard]] const Dims& shape() const { return m_shape; }
    [[nodiscard]] std::size_t rank() const { return m_shape.size(); }
    [[nodiscard]] std::size_t size() const { return m_size; }
    /// Whether the elements follow one another from data() on.
    [[nodiscard]] bool isContiguous() const { return m_span == m_size; }
    [[nodiscard]] T* data() const { return m_first.get(); }
    /// The element at a row-major offset.
    [[nodiscard]] T& at(std::size_t offset) const { return data()[isContiguous() ? offset : distanceTo(offset)]; }

    /// A view, by one slice for each of the leading axes.
    [[nodiscard]] Tensor view(const std::vector<Slice>& slices) const;
    /// A view of the same elements in the same order. It never copies.
    [[nodiscard]] Tensor reshaped(Dims shape) const;

    /// A contiguous copy.
    [[nodiscard]] Tensor clone() const;
    /// Whether the stretches of memory from their first elements to their last ones meet.
    [[nodiscard]] bool overlaps(const Tensor& other) const;

private:
    Tensor(std::shared_ptr<T> first, Dims shape, Indices strides);
    [[nodiscard]] std::size_t distanceTo(std::size_t offset) const;

    std::shared_ptr<T> m_first;
    Dims m_shape{0};
    Indices m_strides{1};
    std::size_t m_size = 0;
    std::size_t m_span = 0; ///< From the first element to just past the last.
};

extern template class Tensor<float>;
extern template class Tensor<double>;

} // namespace core
