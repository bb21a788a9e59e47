#pragma once

#include "core/models/trees/boosting.h"

#include <filesystem>

namespace core {

inline constexpr std::size_t blockModelRounds = 10;

/// CINN's cost model. A sample is a block of feature rows with one label, to which each of its rows is fitted.
/// Misuse throws std::invalid_argument and changes nothing.
class BlockCostModel {
public:
    /// Dense, each with at least one row, and all of one width. NaN is a missing value.
    using Blocks = std::span<const Matrix>;

    /// Drops earlier trees and data.
    void train(Blocks samples, NumberSpan labels, const Control& control = {});
    /// Each row is a sample.
    void train(const Matrix& rows, NumberSpan labels, const Control& control = {});
    /// Adds to the data and trains again from scratch. A loaded model has no data, so it refuses.
    void update(Blocks samples, NumberSpan labels, const Control& control = {});

    /// In stacked order.
    [[nodiscard]] Numbers predictRows(Blocks samples) const;
    /// The mean of each block's rows.
    [[nodiscard]] Numbers predictBlocks(Blocks samples) const;

    /// As XGBoost's JSON, without the data.
    void save(const std::filesystem::path& path) const;
    /// Throws InputError for a file that is no such model.
    void load(const std::filesystem::path& path);

private:
    void fit(Matrix rows, Numbers labels, const Control& control);
    [[nodiscard]] const Booster& booster() const;

    Matrix m_rows;
    Numbers m_labels; ///< Per row.
    std::optional<Booster> m_booster;
};

} // namespace core
