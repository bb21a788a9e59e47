#include "core/tuning/search.h"

#include "core/metrics/statistics.h"
#include "core/tuning/planner.h"

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

/// Scoring every candidate for every single pick takes too long beyond this many.
constexpr std::size_t mostListedForOnePick = 30'000;

Configurations candidatesIn(const Space& space) {
    if (space.hasRanges() || space.combinations() > mostCheckedCombinations) return {};
    Configurations all = space.list();
    return all.size() > mostListedForOnePick ? Configurations{} : all;
}

Numbers asLosses(Numbers values, const std::vector<Direction>& directions) {
    for (std::size_t at = 0; at < values.size(); ++at)
        if (directions[at] == Direction::Maximize) values[at] = -values[at];
    return values;
}

/// Weights that sum to 1, and cover the simplex evenly as the turns go by.
Numbers blendWeights(std::size_t objectives, std::size_t turn) {
    Numbers cuts{0, 1};
    for (std::size_t at = 1; at < objectives; ++at) {
        const double stride = at == 1 ? std::numbers::phi : std::sqrt(double(at * at + 1));
        // A tenth of the turns fall past each end, and so improve one objective alone.
        cuts.push_back(std::clamp(1.2 * std::fmod(double(turn) * stride, 1.0) - 0.1, 0.0, 1.0));
    }
    std::ranges::sort(cuts);
    std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
    return {cuts.begin() + 1, cuts.end()};
}

} // namespace

Search::Search(const Space& space, std::vector<Direction> directions, std::uint64_t seed, bool areRunTimes,
               const std::vector<Trials>& priors, const Control& control)
    : m_problem(space, candidatesIn(space), directions.size() == 1 ? directions.front() : Direction::Minimize, priors,
                {}, control),
      m_directions(std::move(directions)),
      m_seed(seed),
      m_areRunTimes(areRunTimes) {}

Configurations Search::ask(std::size_t count, const Control& control) {
    Configurations asked;
    while (asked.size() < count) {
        Measurements known = Measurements::merged(m_told, blendedCosts(m_told.size() + m_pending.size()));
        known.areRunTimes = m_areRunTimes && m_directions.size() == 1;
        known.pending = m_pending;
        const std::size_t together = m_directions.size() == 1 ? count - asked.size() : 1;
        const std::vector<Pick> picks = planBatch(m_problem, known, together, m_seed, control);
        if (picks.empty()) break;
        for (const Pick& pick : picks) m_pending.push_back(asked.emplace_back(pick.configuration));
    }
    return asked;
}

void Search::tell(const Configuration& configuration, const Numbers& values) {
    std::erase(m_pending, configuration);
    m_told.push_back(configuration);
    m_values.push_back(values);
}

/// Several objectives become one by an augmented Chebyshev norm, with other weights at each turn (ParEGO).
Numbers Search::blendedCosts(std::size_t turn) const {
    Numbers costs;
    for (const Numbers& values : m_values) costs.push_back(values.empty() ? undefined : values.front());
    const Indices front = m_directions.size() > 1 ? paretoFront(m_values, m_directions) : Indices{};
    if (front.empty()) return costs;
    const Numbers weights = blendWeights(m_directions.size(), turn);
    Numbers largest(costs.size(), 0);
    Numbers sums = largest;
    for (std::size_t objective = 0; objective < weights.size(); ++objective) {
        Numbers losses;
        for (const Numbers& values : m_values)
            losses.push_back(values.empty() ? undefined : asLosses(values, m_directions)[objective]);
        // The unit is the front's extent, unless the front is so far little more than a point.
        const auto [best, worst] = std::ranges::minmax(gather(losses, front));
        const double unit = std::max(worst - best, (quantile(losses, 0.5) - best) / 4);
        for (std::size_t trial = 0; trial < costs.size() && unit > 0; ++trial) {
            const double gap = (losses[trial] - best) / unit;
            largest[trial] = std::max(largest[trial], weights[objective] * (gap + 0.1));
            sums[trial] += gap;
        }
    }
    for (std::size_t trial = 0; trial < costs.size(); ++trial)
        if (!m_values[trial].empty()) costs[trial] = largest[trial] + 0.02 * sums[trial];
    return costs;
}

Indices paretoFront(const std::vector<Numbers>& results, const std::vector<Direction>& directions) {
    std::vector<Numbers> losses;
    losses.reserve(results.size());
    for (const Numbers& result : results) losses.push_back(asLosses(result, directions));
    Indices order = allIndices(results.size());
    std::erase_if(order, [&](std::size_t at) { return results[at].empty(); });
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return losses[a] < losses[b]; });
    Indices front;
    for (const std::size_t at : order) {
        const auto covers = [&](std::size_t other) {
            return std::ranges::equal(losses[other], losses[at], std::less_equal{});
        };
        if (std::ranges::none_of(front, covers)) front.push_back(at);
    }
    return front;
}

} // namespace core::tuning
