#include "core/tuning/random_search.h"

#include <algorithm>

namespace core::tuning {

Numbers expectedBestOfRandom(Numbers speeds, std::size_t budget) {
    std::ranges::sort(speeds, std::greater{});
    const std::size_t total = speeds.size();
    Numbers expected(budget);
    for (std::size_t draws = 1; draws <= budget; ++draws) {
        double noneBetter = 1; // The chance that no draw is ahead of `rank`.
        for (std::size_t rank = 0; rank + draws <= total && noneBetter > 1e-18; ++rank) {
            const double drawn = double(draws) / double(total - rank);
            expected[draws - 1] += noneBetter * drawn * speeds[rank];
            noneBetter *= 1 - drawn;
        }
    }
    return expected;
}

std::size_t medianDrawsToHit(std::size_t good, std::size_t total) {
    std::size_t draws = 0;
    for (double missed = 1; missed > 0.5 + 1e-12; ++draws) missed *= 1 - double(good) / double(total - draws);
    return draws;
}

} // namespace core::tuning
