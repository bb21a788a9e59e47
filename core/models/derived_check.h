#pragma once

#include "core/data/matrix.h"
#include "core/data/table.h"

namespace core {

/// The shape that a matrix's `values` must have.
[[nodiscard]] inline Indices valueShape(const Matrix& matrix) {
    return matrix.isSparse() ? Indices{matrix.indices.size()} : Indices{matrix.rows, matrix.columns};
}

/// Debug mode's check of features that were derived from these rows of the table. `names` has one for each column.
/// Throws a CheckFailure that gives the first infinite value's line and feature.
void checkDerived(const Matrix& matrix, const Strings& names, const Table& table, IndexSpan rows);

} // namespace core
