#pragma once

#include <cstddef>

/// Input past one of these is refused before its memory is taken. docs/formats.md lists them for users.
namespace core::limits {

inline constexpr std::size_t fileBytes = std::size_t{4} << 30U; ///< Unpacked.
inline constexpr std::size_t lineBytes = std::size_t{64} << 20U;
inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t sparseIndex = 10'000'000;
inline constexpr std::size_t jsonDepth = 256;
inline constexpr std::size_t classes = 1'000;
/// Of a dense table that is made from sparse input: a log whose tasks have different knobs, or libsvm with zeros.
inline constexpr std::size_t filledCells = 500'000'000;

} // namespace core::limits
