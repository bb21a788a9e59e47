#pragma once

#include <array>
#include <string>
#include <vector>

namespace tuner {

/// The side of the square matrices. Every tile size divides it.
inline constexpr int side = 192;

/// The kernel copies each tile of B into a buffer of this many floats (32 KiB, a first-level cache).
inline constexpr int packedCapacity = 8192;

using Matrix = std::vector<float>;

struct Configuration {
    std::array<int, 3> tile{}; ///< Along i (rows of C), j (columns of C) and k (the sum).
    std::string loopOrder;     ///< The loops inside a tile, outermost first, such as "ikj".
    int unroll = 1;            ///< Of the innermost loop: 1, 2, 4 or 8.
};

/// Whether a tile of B fits the kernel's buffer. Only such configurations may be run.
[[nodiscard]] bool fitsBuffer(const Configuration& configuration);

/// Adds A B to C. The innermost loop has no remainder loop, so the product is wrong unless `unroll` divides its tile.
void multiply(const Configuration& configuration, const Matrix& a, const Matrix& b, Matrix& c);

} // namespace tuner
