#include "core/data/matrix_parts.h"

#include "core/base/random.h"

#include <algorithm>
#include <bit>

namespace core {
namespace {

std::uint32_t bitsOf(float value) {
    return std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value + 0.0F); // -0 + 0 is +0.
}

void copyRow(const Matrix& from, std::size_t row, Matrix& to) {
    if (!from.isSparse()) {
        append(to.values, from.row(row));
        return;
    }
    const std::size_t start = from.rowStarts[row];
    const std::size_t count = from.rowStarts[row + 1] - start;
    append(to.values, std::span(from.values).subspan(start, count));
    append(to.indices, std::span(from.indices).subspan(start, count));
}

} // namespace

float valueAt(const Matrix& matrix, std::size_t row, std::size_t column) {
    if (!matrix.isSparse()) return matrix.values[row * matrix.columns + column];
    const auto end = matrix.indices.begin() + matrix.rowStarts[row + 1];
    const auto found = std::lower_bound(matrix.indices.begin() + matrix.rowStarts[row], end, column);
    return found != end && *found == column ? matrix.values[found - matrix.indices.begin()] : float(undefined);
}

std::vector<float> columnAt(const Matrix& matrix, std::size_t column, IndexSpan rows) {
    std::vector<float> values;
    values.reserve(rows.size());
    for (const std::size_t row : rows) values.push_back(valueAt(matrix, row, column));
    return values;
}

bool isCategorical(const Matrix& matrix, std::size_t column) {
    return !matrix.categorical.empty() && matrix.categorical[column];
}

Indices fullestColumns(const Matrix& matrix, IndexSpan rows, std::size_t most) {
    Indices counts(matrix.columns);
    for (const std::size_t row : rows) {
        if (matrix.isSparse())
            for (std::size_t at = matrix.rowStarts[row]; at < matrix.rowStarts[row + 1]; ++at)
                ++counts[matrix.indices[at]];
        else
            for (std::size_t column = 0; column < matrix.columns; ++column)
                counts[column] += std::isnan(matrix.row(row)[column]) ? 0 : 1;
    }
    Indices columns = allIndices(matrix.columns);
    std::erase_if(columns, [&](std::size_t column) { return counts[column] == 0; });
    std::ranges::stable_sort(columns, std::greater{}, [&](std::size_t column) { return counts[column]; });
    columns.resize(std::min(most, columns.size()));
    std::ranges::sort(columns);
    return columns;
}

Matrix pickRows(const Matrix& matrix, IndexSpan rows) {
    Matrix picked{.rows = rows.size(), .columns = matrix.columns, .categorical = matrix.categorical};
    if (matrix.isSparse()) picked.rowStarts = {0};
    for (const std::size_t row : rows) {
        copyRow(matrix, row, picked);
        if (matrix.isSparse()) picked.rowStarts.push_back(picked.values.size());
    }
    return picked;
}

Matrix joinColumns(const Matrix& left, const Matrix& right) {
    Matrix both{.rows = left.rows, .columns = left.columns + right.columns, .categorical = left.categorical};
    if (!both.categorical.empty()) both.categorical.resize(both.columns);
    if (left.isSparse()) both.rowStarts = {0};
    both.values.reserve(left.values.size() + right.values.size());
    for (std::size_t row = 0; row < left.rows; ++row) {
        copyRow(left, row, both);
        if (!left.isSparse()) {
            copyRow(right, row, both);
            continue;
        }
        for (std::size_t column = 0; column < right.columns; ++column) {
            if (std::isnan(right.row(row)[column])) continue;
            both.values.push_back(right.row(row)[column]);
            both.indices.push_back(static_cast<std::uint32_t>(left.columns + column));
        }
        both.rowStarts.push_back(both.values.size());
    }
    return both;
}

std::uint64_t fingerprintOf(std::span<const float> values) {
    std::uint64_t hash = 0;
    for (const float value : values) hash = mixBits(hash, bitsOf(value));
    return hash;
}

bool varies(std::span<const float> values) {
    return std::ranges::adjacent_find(values, std::not_equal_to{}, bitsOf) != values.end();
}

} // namespace core
