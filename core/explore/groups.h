#pragma once

#include "core/data/dataset.h"

/// Sorting a column's cells into a few groups, to count or to colour them.
namespace core {

/// At most `most` groups and then, if any cell is missing or infinite, one named "missing". Text gives its most
/// frequent categories and "other", few numbers give one group each, and many give ranges of about equal counts.
[[nodiscard]] Partition groupRows(const Column& column, IndexSpan rows, std::size_t most);

/// A value for an axis or a legend: as its file spells it, unless it has many digits.
[[nodiscard]] std::string labelOf(const Column& column, double value);

/// Intervals of equal width, or of equal ratio, that cover some values.
class Bins {
public:
    /// About `wanted` of them, with round edges. Whole numbers lie between the edges, never on them. There is at least
    /// one value; all are finite and, if `logarithmic`, above 0.
    Bins(NumberSpan values, std::size_t wanted, bool logarithmic);

    [[nodiscard]] std::size_t count() const { return m_count; }
    [[nodiscard]] std::size_t of(double value) const;
    /// The lower edge of bin `place`; a fraction gives a place inside it.
    [[nodiscard]] double at(double place) const;

private:
    bool m_logarithmic;
    double m_start = 0;
    double m_width = 1;
    std::size_t m_count = 1;
};

} // namespace core
