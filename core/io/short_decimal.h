#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace core {

struct ShortDecimal {
    double value = 0;
    std::size_t length = 0; ///< Of its text; 0 if there is none.
    bool hasPoint = false;
};

/// Appends to `number` the digits that lead these eight bytes, all at once, and returns how many there are.
inline std::size_t appendDigits(const char* bytes, std::uint64_t& number) {
    static_assert(std::endian::native == std::endian::little);
    static constexpr std::array<std::uint64_t, 9> scales{1,       10,        100,        1000,       10'000,
                                                         100'000, 1'000'000, 10'000'000, 100'000'000};
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    word ^= '0' * eachByte;
    const std::uint64_t aboveNine = (word | (word + (0x80 - 10) * eachByte)) & (0x80 * eachByte);
    const auto count = static_cast<std::size_t>(std::countr_zero(aboveNine)) / 8;
    if (count == 0) return 0;
    word <<= 64 - 8 * count;
    // Neighbours are joined into numbers of two, four and eight digits.
    word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
    number = number * scales[count] + ((word * 10'000 + (word >> 32U)) & 0xFFFFFFFFU);
    return count;
}

/// The number that `text` starts with, if it is a minus sign or none, and up to 15 digits with a point or none.
/// The digits and the power of ten are then exact as doubles, so their quotient is rounded as std::from_chars rounds.
[[nodiscard, gnu::always_inline]] inline ShortDecimal shortDecimalAt(std::string_view text) {
    static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static constexpr std::array signs{1.0, -1.0}; // Signs come at random, so a branch would often be mispredicted.
    if (text.empty()) return {};
    const auto minus = static_cast<std::size_t>(text.front() == '-');
    std::size_t at = minus;
    std::uint64_t digits = 0;
    const auto takeDigits = [&] {
        const std::size_t start = at;
        for (unsigned digit = 0; at < text.size() && (digit = unsigned(text[at]) - '0') < 10; ++at)
            digits = 10 * digits + digit;
        return at - start;
    };
    const std::size_t whole = takeDigits();
    const bool hasPoint = at < text.size() && text[at] == '.';
    std::size_t decimals = 0;
    if (hasPoint) {
        if (++at + 8 <= text.size()) decimals = appendDigits(&text[at], digits);
        at += decimals;
        decimals += takeDigits();
    }
    if (whole == 0 || whole + decimals >= powers.size()) return {};
    return {signs[minus] * (double(std::int64_t(digits)) / powers[decimals]), at, hasPoint};
}

} // namespace core
