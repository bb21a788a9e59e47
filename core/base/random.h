#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <utility>
#include <vector>

namespace core {

/// Folds `value` into `state` so that every bit of either affects every bit of the result (SplitMix64's finaliser).
[[nodiscard]] constexpr std::uint64_t mixBits(std::uint64_t state, std::uint64_t value) {
    std::uint64_t bits = (state + 0x9E3779B97F4A7C15U) * 0xD1342543DE82EF95U + value;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/// Random numbers that are the same with every standard library, which those of <random>'s distributions are not.
class Random {
public:
    /// `stream` tells apart the generators of one seed, for example by repeat and fold.
    explicit Random(std::uint64_t seed, std::initializer_list<std::uint64_t> stream = {}) : m_key(mixBits(0, seed)) {
        for (const std::uint64_t part : stream) m_key = mixBits(m_key, part);
    }

    std::uint64_t next() { return mixBits(m_count++, m_key); }
    /// 0 to bound - 1.
    std::size_t below(std::size_t bound) { return next() % bound; }
    /// At least 0 and below 1.
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

    /// Mean 0 and standard deviation 1.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    template <class T> void shuffle(std::vector<T>& items) {
        for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
    }

    /// At most `count` of the items, in their given order.
    template <class T> std::vector<T> sample(const std::vector<T>& items, std::size_t count) {
        std::vector<T> picked;
        for (std::size_t index = 0; index < items.size(); ++index)
            if (below(items.size() - index) < count - picked.size()) picked.push_back(items[index]);
        return picked;
    }

private:
    std::uint64_t m_key;
    std::uint64_t m_count = 0;
};

} // namespace core
