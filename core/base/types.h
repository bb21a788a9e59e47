#pragma once

#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace core {

using Indices = std::vector<std::size_t>;
using IndexSpan = std::span<const std::size_t>;
using Numbers = std::vector<double>;
using NumberSpan = std::span<const double>;
using Strings = std::vector<std::string>;

/// A missing cell, a failed trial's cost or an undefined metric. Test for it with std::isnan.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// 0, 1, ..., count - 1.
[[nodiscard]] inline Indices allIndices(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), std::size_t{0});
    return indices;
}

/// The values at `indices`, in that order.
template <class Range> [[nodiscard]] auto gather(const Range& values, IndexSpan indices) {
    std::vector<typename Range::value_type> picked;
    picked.reserve(indices.size());
    for (const std::size_t index : indices) picked.push_back(values[index]);
    return picked;
}

/// Adds `more` to the end of `values`.
template <class T, class Range> void append(std::vector<T>& values, const Range& more) {
    values.insert(values.end(), more.begin(), more.end());
}

/// For each distinct key in ascending order, the positions that hold it. Keys are small numbers, such as task indices.
[[nodiscard]] inline std::vector<Indices> positionsByKey(IndexSpan keys) {
    std::vector<Indices> positions;
    for (std::size_t position = 0; position < keys.size(); ++position) {
        if (keys[position] >= positions.size()) positions.resize(keys[position] + 1);
        positions[keys[position]].push_back(position);
    }
    std::erase_if(positions, [](const Indices& group) { return group.empty(); });
    return positions;
}

} // namespace core
