#include "core/tensor/kernels/kernels.h"

#include <Eigen/Core>

namespace core::kernels {
namespace {

template <class T> ValueRange rangeOneByOne(const T* values, std::size_t count) {
    ValueRange range;
    for (const double value : std::span(values, count)) {
        if (std::isfinite(value)) {
            range.low = std::min(range.low, value);
            range.high = std::max(range.high, value);
        } else {
            ++range.nonFinite;
        }
    }
    return range;
}

/// There are at least `Width` values.
template <int Width, class T> ValueRange rangeInBlocks(const T* values, std::size_t count) {
    using Block = Eigen::Array<T, Width, 1>;
    // Starting with the last block covers whatever the whole blocks from the front leave over.
    Block low = Block::Map(values + count - Width);
    Block high = low;
    Block sum = low;
    for (std::size_t at = 0; at + Width < count; at += Width) {
        const auto block = Block::Map(values + at);
        low = low.min(block);
        high = high.max(block);
        sum += block;
    }
    // A NaN or an infinity always spoils the sum. Huge finite values may as well, which only costs the slower pass.
    return std::isfinite(sum.sum()) ? ValueRange{low.minCoeff(), high.maxCoeff()} : rangeOneByOne(values, count);
}

} // namespace

template <class T> ValueRange valueRange(const T* values, std::size_t count) {
    constexpr int wide = 4 * Eigen::internal::packet_traits<T>::size; // Independent sums hide their latency.
    constexpr int narrow = wide / 4;
    if (count >= wide) return rangeInBlocks<wide>(values, count);
    return count >= narrow ? rangeInBlocks<narrow>(values, count) : rangeOneByOne(values, count);
}

template ValueRange valueRange(const float*, std::size_t);
template ValueRange valueRange(const double*, std::size_t);

} // namespace core::kernels
