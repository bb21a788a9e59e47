#include "core/tuning/opening.h"

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

/// A spread pick is the most remote of this many draws. The most remote of all would always be a corner.
constexpr int drawsPerPick = 6;
/// How many of the latest trials a spread pick keeps away from.
constexpr std::size_t rememberedTrials = 256;
/// Sizes that are powers of two tend to suit hardware, so each other size makes an early draw e² times less likely.
constexpr double oddSizePenalty = 2;

class Opening {
public:
    Opening(const Problem& problem, const Pool& pool, const Matrix& measured)
        : m_problem(problem), m_pool(pool), m_left(allIndices(pool.size())), m_covered(problem.priors().size(), 0) {
        for (std::size_t row = 0; row < measured.rows; ++row) note(measured.row(row));
    }

    [[nodiscard]] bool isDone() const { return m_left.empty(); }

    Pick next(Random& random) {
        // After the first trials, every other one is spread, in case the priors mislead.
        const bool followsPriors = !m_covered.empty() && (m_trials.size() < openingTrials || m_trials.size() % 2 == 0);
        const std::size_t position = followsPriors ? winner() : remote(random);
        const std::size_t index = m_left[position];
        m_left.erase(m_left.begin() + std::ptrdiff_t(position));
        note(m_pool.features.row(index));
        return {m_pool.configurations[index], followsPriors ? PickReason::PriorWinner : PickReason::Spread};
    }

private:
    using Row = std::span<const float>;

    /// A high power, since only what is near a prior's best counts.
    static double worth(double speed) { return speed * speed * speed * speed; }

    void note(Row row) {
        m_trials.push_back(row);
        const Row speeds = row.last(m_covered.size());
        for (std::size_t prior = 0; prior < speeds.size(); ++prior)
            m_covered[prior] = std::max(m_covered[prior], worth(speeds[prior]));
    }

    [[nodiscard]] double remoteness(std::size_t index) const {
        const Numbers& weights = m_problem.embedding().weights();
        const Row row = m_pool.features.row(index);
        double least = 1;
        for (const Row trial : std::span(m_trials).last(std::min(m_trials.size(), rememberedTrials))) {
            double distance = 0;
            for (std::size_t at = 0; at < weights.size(); ++at) distance += weights[at] * std::abs(row[at] - trial[at]);
            least = std::min(least, distance);
        }
        return least;
    }

    /// The one that adds most to what the trials so far would reach on the priors' devices. Once each has its winner,
    /// one that is fast on all of them and unlike the trials.
    [[nodiscard]] std::size_t winner() const {
        std::size_t best = 0;
        double bestScore = -1;
        for (std::size_t position = 0; position < m_left.size(); ++position) {
            const Row speeds = m_pool.features.row(m_left[position]).last(m_covered.size());
            double gain = 0;
            double general = 0;
            for (std::size_t prior = 0; prior < speeds.size(); ++prior) {
                gain += std::max(0.0, worth(speeds[prior]) - m_covered[prior]);
                general += 0.01 * speeds[prior] * speeds[prior];
            }
            if (gain + general <= bestScore) continue;
            if (const double score = gain + general * std::sqrt(remoteness(m_left[position])); score > bestScore)
                std::tie(best, bestScore) = std::pair(position, score);
        }
        return best;
    }

    [[nodiscard]] std::size_t remote(Random& random) const {
        Numbers chances; // Cumulative. Later draws are even, in case powers of two are wrong for this kernel.
        if (m_trials.size() < 2 * openingTrials)
            for (const std::size_t index : m_left) {
                const auto odd = double(m_problem.embedding().oddSizes(m_pool.configurations[index]));
                chances.push_back((chances.empty() ? 0 : chances.back()) + std::exp(-oddSizePenalty * odd));
            }
        std::array<std::size_t, drawsPerPick> draws{};
        std::ranges::generate(draws, [&]() -> std::size_t {
            if (chances.empty()) return random.below(m_left.size());
            return std::ranges::lower_bound(chances, random.uniform() * chances.back()) - chances.begin();
        });
        return *std::ranges::max_element(draws, {}, [&](std::size_t position) { return remoteness(m_left[position]); });
    }

    const Problem& m_problem;
    const Pool& m_pool;
    Indices m_left;
    std::vector<Row> m_trials; ///< Measured or picked.
    Numbers m_covered;         ///< Per prior: the worth there of the best of the trials.
};

} // namespace

std::vector<Pick> openingPicks(const Problem& problem, const Pool& pool, const Matrix& measured, std::size_t count,
                               Random& random, const Control& control) {
    Opening opening(problem, pool, measured);
    std::vector<Pick> picks;
    while (picks.size() < count && !opening.isDone()) {
        control.report(double(picks.size()) / double(count));
        picks.push_back(opening.next(random));
    }
    return picks;
}

} // namespace core::tuning
