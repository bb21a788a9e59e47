#pragma once

#include "core/base/control.h"
#include "core/data/matrix.h"
#include "core/models/parameters.h"

#include <memory>

/// Training rows as XGBoost holds them. A call that XGBoost refuses throws RunError.
namespace core {

class BinPool;

/// What the rows of a training matrix are fitted to.
struct Targets {
    Numbers labels;
    Numbers weights;    ///< Per row; empty if all weigh the same. A ranking loss takes none.
    Indices groupSizes; ///< For a ranking loss: each group is the next so many rows.
};

/// What Binning::rows is asked for at once, rounded up to whole rows.
inline constexpr std::size_t cellsPerBatch = std::size_t{1} << 22U;

/// Ways to spare time and memory while rows are sorted into bins. None changes the bins.
struct Binning {
    /// If set, it gives a column faster than the Matrix does.
    std::function<std::vector<float>(std::size_t index)> column;
    /// If set, it encodes the rows batch by batch, and the Matrix gives only their shape. That needs `column`, the hist
    /// method, and no groups.
    std::function<Matrix(std::size_t first, std::size_t count)> rows;
    BinPool* pool = nullptr;
    std::uint64_t key = 0; ///< Tells these rows from others in the pool.
    Control control;
};

/// A handle of XGBoost's, in the form that the parameters' tree_method trains fastest on. Throws std::invalid_argument
/// if the sizes disagree.
[[nodiscard]] std::shared_ptr<void> trainingMatrix(const Matrix& matrix, const Targets& targets,
                                                   const Parameters& parameters, const Binning& binning);
/// One that keeps the values themselves.
[[nodiscard]] std::shared_ptr<void> plainMatrix(const Matrix& matrix, const Targets& targets);

} // namespace core
