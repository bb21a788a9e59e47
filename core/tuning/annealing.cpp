#include "core/tuning/annealing.h"

namespace core::tuning {
namespace {

constexpr std::size_t walkerCount = 128;
constexpr int mostSteps = 500;
constexpr int patience = 50;

/// The best configurations offered so far.
class Plan {
public:
    Plan(std::size_t size, const std::set<Configuration>& excluded) : m_size(size), m_excluded(excluded) {}

    /// Returns whether the plan changed.
    bool offer(const Configurations& configurations, const Numbers& scores) {
        bool changed = false;
        for (std::size_t at = 0; at < scores.size(); ++at) {
            if (m_size == 0 || (m_ranked.size() == m_size && scores[at] <= m_ranked.begin()->first)) continue;
            if (m_excluded.contains(configurations[at]) || !m_admitted.insert(configurations[at]).second) continue;
            m_ranked.emplace(scores[at], configurations[at]);
            if (m_ranked.size() > m_size) m_ranked.erase(m_ranked.begin());
            changed = true;
        }
        return changed;
    }

    [[nodiscard]] Configurations bestFirst() const {
        Configurations all;
        for (const auto& entry : m_ranked) all.push_back(entry.second);
        return {all.rbegin(), all.rend()};
    }

private:
    std::size_t m_size;
    const std::set<Configuration>& m_excluded;
    std::set<std::pair<double, Configuration>> m_ranked;
    std::set<Configuration> m_admitted; ///< A score's last bits can depend on its batch, so it is no key.
};

} // namespace

Annealer::Annealer(const Space& space, Configurations starts, Random random)
    : m_space(space), m_walkers(std::move(starts)), m_random(random) {
    while (m_walkers.size() < walkerCount) m_walkers.push_back(space.draw(m_random));
    m_walkers.resize(walkerCount);
}

Configurations Annealer::plan(const Score& score, std::size_t count, const std::set<Configuration>& excluded,
                              const Control& control) {
    Plan plan(count, excluded);
    Numbers scores = score(m_walkers);
    plan.offer(m_walkers, scores);
    for (int step = 0, lastChange = 0; step < mostSteps && step < lastChange + patience; ++step) {
        control.report(double(step) / mostSteps);
        Configurations moves;
        for (const Configuration& walker : m_walkers) moves.push_back(m_space.neighbour(walker, m_random));
        const Numbers reached = score(moves);
        if (plan.offer(moves, reached)) lastChange = step + 1;
        const double temperature = 1 - double(step) / mostSteps;
        for (std::size_t walker = 0; walker < walkerCount; ++walker) {
            if (m_random.uniform() >= std::exp((reached[walker] - scores[walker]) / temperature)) continue;
            m_walkers[walker] = std::move(moves[walker]);
            scores[walker] = reached[walker];
        }
    }
    return plan.bestFirst();
}

} // namespace core::tuning
