#include "core/data/speeds.h"

#include "core/base/random.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

namespace core {
namespace {

std::uint64_t mixCell(std::uint64_t hash, double value) {
    return mixBits(hash, std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0)); // -0 + 0 is +0.
}

/// One for each row of the table.
std::vector<std::uint64_t> rowFingerprints(const Dataset& data) {
    const Table& table = *data.table;
    if (table.log) return table.log->fingerprints;
    std::vector<std::uint64_t> hashes(table.rows());
    if (data.features.empty() && !table.sparse) std::iota(hashes.begin(), hashes.end(), 0);
    for (const std::size_t column : data.features)
        std::ranges::transform(hashes, table.columns[column].values, hashes.begin(), mixCell);
    if (const auto& block = table.sparse)
        for (std::size_t row = 0; row < hashes.size(); ++row)
            for (std::size_t at = block->rowStarts[row]; at < block->rowStarts[row + 1]; ++at)
                hashes[row] = mixCell(mixBits(hashes[row], block->indices[at]), block->values[at]);
    return hashes;
}

} // namespace

Speeds relativeSpeeds(NumberSpan costs, Direction direction) {
    double lowest = infinity;
    double highest = -infinity;
    for (const double cost : costs) {
        lowest = std::fmin(lowest, cost);
        highest = std::fmax(highest, cost);
    }
    const bool maximize = direction == Direction::Maximize;
    Speeds speeds{.areRatios = maximize ? lowest >= 0 : lowest > 0};
    const auto speedOf = [&](double cost) {
        if (speeds.areRatios) return maximize ? (highest > 0 ? cost / highest : 0) : lowest / cost;
        const double shortfall = maximize ? highest - cost : cost - lowest;
        return shortfall == 0 ? 1 : 1 - 0.9 * shortfall / (highest - lowest);
    };
    for (const double cost : costs) speeds.values.push_back(std::isnan(cost) ? 0 : speedOf(cost));
    return speeds;
}

Numbers speedsWithinTasks(const Dataset& data, IndexSpan samples) {
    Numbers speeds(samples.size());
    for (const Indices& positions : data.positionsByTask(samples)) {
        const Indices members = gather(samples, positions);
        const Direction direction = data.directions[data.tasks.of[members.front()]];
        const Speeds own = relativeSpeeds(gather(data.targets, members), direction);
        for (std::size_t at = 0; at < positions.size(); ++at) speeds[positions[at]] = own.values[at];
    }
    return speeds;
}

Indices configurationIds(const Dataset& data) {
    const std::vector<std::uint64_t> fingerprints = rowFingerprints(data);
    std::unordered_map<std::uint64_t, std::size_t> ids;
    Indices result;
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        std::uint64_t hash = data.tasks.isSet() ? data.tasks.of[sample] : 0;
        for (const std::size_t row : data.rowsOf(sample)) hash = mixBits(hash, fingerprints[row]);
        result.push_back(ids.try_emplace(hash, ids.size()).first->second);
    }
    return result;
}

} // namespace core
