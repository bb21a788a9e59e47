#pragma once

#include "core/data/dataset.h"

namespace core {

/// A column of the table, or of its sparse block.
struct FeatureId {
    bool isSparse = false;
    std::size_t index = 0;

    [[nodiscard]] std::string nameIn(const Table& table) const;
    /// NaN if it is missing or absent.
    [[nodiscard]] double valueIn(const Table& table, std::size_t row) const;
    [[nodiscard]] std::string textIn(const Table& table, std::size_t row) const;
};

/// The dataset's dense features, then the sparse ones that occur in these rows, most frequent first; `most` in all.
[[nodiscard]] std::vector<FeatureId> featuresAmong(const Dataset& data, IndexSpan rows, std::size_t most);

/// A copy of some samples whose features can be changed, to ask any model what it would then say. A sample may be
/// copied more than once.
class Probe {
public:
    Probe(const Dataset& data, IndexSpan samples);

    /// Rows count from 0, one sample after another.
    void set(std::size_t row, FeatureId feature, double value);
    /// Gives it the value of a row of any table, in which that feature is `source`.
    void copy(std::size_t row, FeatureId feature, const Table& from, std::size_t fromRow, FeatureId source);
    /// Valid until the next change.
    [[nodiscard]] const Dataset& dataset();

private:
    const Table* m_origin;
    std::shared_ptr<Table> m_table;
    Dataset m_data;
    std::vector<std::map<std::uint32_t, float>> m_entries; ///< Per row, of the sparse block.
};

} // namespace core
