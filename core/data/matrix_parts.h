#pragma once

#include "core/data/matrix.h"

/// Takes matrices apart and puts them together, whether they are dense or sparse.
namespace core {

/// NaN for an absent entry.
[[nodiscard]] float valueAt(const Matrix& matrix, std::size_t row, std::size_t column);
[[nodiscard]] std::vector<float> columnAt(const Matrix& matrix, std::size_t column, IndexSpan rows);
[[nodiscard]] bool isCategorical(const Matrix& matrix, std::size_t column);
/// At most `most` columns, ascending: those with the most values in these rows, and none without any.
[[nodiscard]] Indices fullestColumns(const Matrix& matrix, IndexSpan rows, std::size_t most);

[[nodiscard]] Matrix pickRows(const Matrix& matrix, IndexSpan rows);
/// `right` is dense, has as many rows as `left` and no categories. The result is sparse if `left` is.
[[nodiscard]] Matrix joinColumns(const Matrix& left, const Matrix& right);

/// Equal for equal values, with all missing ones alike.
[[nodiscard]] std::uint64_t fingerprintOf(std::span<const float> values);
/// Whether they are not all the same. Being missing counts as a value.
[[nodiscard]] bool varies(std::span<const float> values);

} // namespace core
