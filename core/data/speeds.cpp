#include "core/data/speeds.h"

#include "core/base/random.h"
#include "core/data/trial_states.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace core {
namespace {

std::uint64_t mixCell(std::uint64_t hash, double value) {
    return mixBits(hash, std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0)); // -0 + 0 is +0.
}

/// They cover every knob, so not where one is ignored; and not where rows were added to a study of format 1.
bool fingerprintsApply(const Dataset& data) {
    const std::vector<std::uint64_t>& all = data.table->log->fingerprints;
    const auto isOld = [](std::uint64_t print) { return print > TrialLog::fingerprintBits; };
    const auto isNew = [&](std::uint64_t print) { return print != 0 && !isOld(print); };
    const std::size_t knobs = data.table->firstMeasurement() - TrialLog::failureColumn - 1;
    const auto isKnob = [](std::size_t column) { return column > TrialLog::failureColumn; };
    return std::size_t(std::ranges::count_if(data.features, isKnob)) == knobs &&
           !(std::ranges::any_of(all, isOld) && std::ranges::any_of(all, isNew));
}

/// Relative speeds, unless the Shortfall with so many `medians` is no slowdown.
Speeds speedsOrMerits(NumberSpan costs, Direction direction, double medians) {
    Speeds speeds = relativeSpeeds(costs, direction);
    const Shortfall shortfall(costs, direction, medians);
    if (speeds.areRatios && (direction == Direction::Maximize || shortfall.isSlowdown())) return speeds;
    for (std::size_t at = 0; at < costs.size(); ++at)
        if (!std::isnan(costs[at])) speeds.values[at] = 1 / shortfall.of(costs[at]);
    speeds.areRatios = false;
    return speeds;
}

/// One for each row of the table.
std::vector<std::uint64_t> rowFingerprints(const Dataset& data) {
    const Table& table = *data.table;
    if (table.log && fingerprintsApply(data)) return table.log->fingerprints;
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

Shortfall::Shortfall(NumberSpan costs, Direction direction, double medians)
    : m_sign(direction == Direction::Maximize ? -1 : 1) {
    for (const double cost : costs) m_best = std::fmin(m_best, m_sign * cost);
    constexpr double largest = std::numeric_limits<double>::max();
    Numbers gaps;
    for (const double cost : costs)
        if (const double gap = m_sign * cost - m_best; gap > 0) gaps.push_back(gap);
    double least = 0;
    if (!gaps.empty()) {
        const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
        std::ranges::nth_element(gaps, middle);
        least = std::min(medians * *middle, largest);
    }
    if (const double unit = std::max(m_best, least); unit > 0) m_unit = unit;
}

double Shortfall::of(double cost) const {
    return std::min(1 + (m_sign * cost - m_best) / m_unit, std::numeric_limits<double>::max());
}

double Shortfall::costAt(double shortfall) const {
    return m_sign * (m_best + (shortfall - 1) * m_unit);
}

Speeds searchMerits(NumberSpan costs, Direction direction, bool areRunTimes) {
    // Hardly any kernel is typically a hundred times slower than its best. Such costs behave as a loss does.
    if (areRunTimes && Shortfall(costs, direction, 0.01).isSlowdown()) return relativeSpeeds(costs, direction);
    // The median trial gets 0.75. With less, the model sees one peak on a plain, and searches at random.
    return speedsOrMerits(costs, direction, 3);
}

Numbers speedsWithinTasks(const Dataset& data, IndexSpan samples) {
    Numbers speeds(samples.size());
    for (const Indices& positions : data.positionsByTask(samples)) {
        const Indices members = gather(samples, positions);
        const Direction direction = data.directions[data.tasks.of[members.front()]];
        const Numbers costs = gather(data.targets, members);
        const bool isLoss = data.isTrialLog() && !holdsRunTimes(data, members.front());
        const Speeds own = isLoss ? speedsOrMerits(costs, direction, 0.25) : relativeSpeeds(costs, direction);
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
