#pragma once

#include "core/base/types.h"

#include <cstdint>

namespace core {

/// Features as a learner takes them: float32, by rows, dense or sparse. NaN and an absent entry are missing values.
struct Matrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values;
    Indices rowStarts;                  ///< Empty if it is dense; else as in SparseBlock.
    std::vector<std::uint32_t> indices; ///< The column of each value, if it is sparse.
    std::vector<bool> categorical;      ///< Per column, whether its values number categories; empty if none does.

    [[nodiscard]] bool isSparse() const { return !rowStarts.empty(); }
    /// Of a dense matrix.
    [[nodiscard]] std::span<const float> row(std::size_t index) const {
        return std::span(values).subspan(index * columns, columns);
    }
};

} // namespace core
