#pragma once

#include "core/base/finding.h"

#include <functional>

/// What led up to a finding, for people to look at.
namespace core {

/// "(32, 64)".
[[nodiscard]] std::string formatShape(IndexSpan shape);
/// The axes on which the shapes differ, those that only one of them has included.
[[nodiscard]] Indices differingAxes(const ShapeMismatch& shapes);

/// The span of some values' finite ones.
struct ValueRange {
    double low = infinity;
    double high = -infinity;
    std::size_t nonFinite = 0;

    /// Whether there was no finite value.
    [[nodiscard]] bool isEmpty() const { return low > high; }
    /// The largest absolute value, or 0.
    [[nodiscard]] double magnitude() const;
    void add(double value);
    void add(const ValueRange& other);
};

struct TracedArgument {
    std::string name;
    Indices shape; ///< Empty for a scalar.
    bool written = false;
    ValueRange range; ///< After the call if it was written. Empty if the call was refused before it was looked at.
};

struct TracedOperation {
    std::string name;
    std::string layer;
    std::size_t step = 0;
    std::vector<TracedArgument> arguments; ///< In call order.
};

/// The values written from one step of training up to the next entry's. A step is a batch, or a round of boosting.
struct StepRange {
    std::size_t step = 0;
    std::size_t round = 0;
    ValueRange range;
};

/// Value ranges over a training of any length, in bounded memory. When it is full, older neighbours are
/// merged: no peak is lost, and the last steps, which show a blow-up coming, stay apart.
class RangeHistory {
public:
    static constexpr std::size_t capacity = 512;

    /// Steps come in ascending order, each any number of times.
    void add(const StepRange& entry);
    [[nodiscard]] const std::vector<StepRange>& entries() const { return m_entries; }

private:
    void thin();

    std::vector<StepRange> m_entries;
};

/// A window on a tensor that is seen as a matrix: its first axis by all the others.
struct Snapshot {
    static constexpr std::size_t longestSide = 20; ///< Few enough for each cell to be marked legibly.

    Indices shape; ///< Of the whole tensor.
    std::size_t firstRow = 0;
    std::size_t firstColumn = 0;
    std::size_t rows = 0;
    std::size_t columns = 0;
    Numbers values; ///< By rows.
    Indices bad;    ///< Positions in `values`.
};

/// Of a tensor whose elements are given by their row-major offset.
struct Elements {
    Indices shape;
    std::function<double(std::size_t offset)> value;
    std::function<bool(std::size_t offset)> isBad;

    /// Nothing if none is bad.
    [[nodiscard]] std::optional<BadValues> badValues() const;
    /// The window holds the first bad element, if there is one.
    [[nodiscard]] Snapshot snapshot() const;
};

/// "3 of 2,048 values, the first inf at (0, 5)".
[[nodiscard]] std::string describe(const BadValues& values);

/// `problem` continues a sentence that starts with the operation and the argument.
[[nodiscard]] Finding findingAbout(std::string_view operation, FindingKind kind, std::string_view argument,
                                   const std::string& problem);
[[nodiscard]] Finding shapeFinding(std::string_view operation, std::string_view argument, ShapeMismatch shapes);
[[nodiscard]] Finding nonFiniteFinding(std::string_view operation, std::string_view argument, BadValues values,
                                       Origin origin);

struct Evidence {
    static constexpr std::size_t mostOperations = 32;

    std::vector<TracedOperation> operations; ///< The last ones in order, ending with the one that failed.
    std::vector<StepRange> ranges;
    std::optional<Snapshot> tensor; ///< The offending argument.
};

} // namespace core
