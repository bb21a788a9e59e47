#pragma once

#include "core/base/types.h"

#include <memory>

namespace core {

/// A set of a table's rows. It is immutable and cheap to copy, and any thread may read it.
class Selection {
public:
    Selection() = default;
    /// Rows may come in any order, and more than once.
    explicit Selection(IndexSpan rows) {
        std::vector<bool> bits;
        for (const std::size_t row : rows) {
            if (row >= bits.size()) bits.resize(2 * row + 1);
            m_count += bits[row] ? 0 : 1;
            bits[row] = true;
        }
        if (m_count > 0) m_bits = std::make_shared<const std::vector<bool>>(std::move(bits));
    }

    [[nodiscard]] bool isEmpty() const { return m_count == 0; }
    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] bool contains(std::size_t row) const { return m_bits && row < m_bits->size() && (*m_bits)[row]; }

    /// Ascending.
    [[nodiscard]] Indices rows() const {
        Indices all;
        all.reserve(m_count);
        for (std::size_t row = 0; all.size() < m_count; ++row)
            if ((*m_bits)[row]) all.push_back(row);
        return all;
    }

    /// Whether one is a copy of the other.
    [[nodiscard]] bool isSameAs(const Selection& other) const { return m_bits == other.m_bits; }

private:
    std::shared_ptr<const std::vector<bool>> m_bits;
    std::size_t m_count = 0;
};

} // namespace core
