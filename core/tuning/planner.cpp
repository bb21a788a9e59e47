#include "core/tuning/planner.h"

#include "core/data/speeds.h"
#include "core/metrics/statistics.h"
#include "core/tuning/annealing.h"
#include "core/tuning/opening.h"
#include "core/tuning/range_planner.h"
#include "core/tuning/surrogate.h"

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

/// Candidates times trials that one posterior may hold.
constexpr std::size_t mostPosteriorCells = 4'000'000;
/// Picks beyond this many no longer steer the later ones of their batch away.
constexpr std::size_t mostAssumedPicks = 256;
constexpr std::size_t annealedCandidates = 512;
constexpr std::size_t drawnCandidates = 2048;
constexpr std::size_t glancedCandidates = 64;
constexpr std::size_t leadingTrials = 16;
/// A process that is fitted to the few trials that a search chose is too sure of the rest of the space.
constexpr double explorationFactor = 1.5;
/// After this many, the device's own trials say more than the priors do.
constexpr std::size_t guidedTrials = 48;

/// Whether the model that sees the priors makes a trial's pick: every other at first, and later every fourth.
bool trustsPriors(std::size_t trial) {
    return trial < guidedTrials ? trial % 2 == 0 : trial % 4 == 2;
}

/// The measured configurations, then the pruned.
Configurations learntFrom(const Measurements& measurements) {
    Configurations all = measurements.configurations;
    append(all, measurements.pruned);
    return all;
}

/// Speeds, for learntFrom. A failure counts as a middling one: at 0 it would be a cliff, and the best often lies right
/// beside that. A pruned trial was behind the others when it was stopped, so it counts as a slow one.
Numbers targetsOf(const Measurements& measurements, Direction direction) {
    Numbers speeds = searchMerits(measurements.costs, direction, measurements.areRunTimes).values;
    Numbers successes;
    for (std::size_t trial = 0; trial < speeds.size(); ++trial)
        if (!std::isnan(measurements.costs[trial])) successes.push_back(speeds[trial]);
    std::ranges::sort(successes);
    const auto belowBest = [&](std::size_t fifths) {
        if (successes.empty()) return 0.0;
        const double speed = successes[successes.size() * fifths / 5];
        return speed < successes.back() ? speed : speed / 2;
    };
    for (std::size_t trial = 0; trial < speeds.size(); ++trial)
        if (std::isnan(measurements.costs[trial])) speeds[trial] = belowBest(2);
    speeds.insert(speeds.end(), measurements.pruned.size(), belowBest(1));
    return speeds;
}

class Planner {
public:
    Planner(const Problem& problem, const Measurements& measurements, std::size_t count, std::uint64_t seed,
            const Control& control)
        : m_problem(problem),
          m_measurements(measurements),
          m_count(count),
          m_control(control),
          m_random(seed, {measurements.size() + measurements.pending.size()}),
          m_features(problem.encode(learntFrom(measurements), control)),
          m_targets(targetsOf(measurements, problem.direction())) {}

    std::vector<Pick> plan() {
        if (m_problem.space().hasRanges()) {
            const Numbers costs = definedValues(m_measurements.costs);
            if (hasSomethingToLearn() && costs.size() >= openingTrials / 2 && !allEqual(costs))
                return planOverRanges(m_problem, m_measurements, m_count, m_random, m_control);
        } else if (hasSomethingToLearn()) {
            if (!m_problem.priors().empty()) fitModel(true);
            fitModel(false);
        }
        m_control.report(0.3);
        const Pool pool = m_problem.isListed()
                              ? m_problem.candidates().subset(m_problem.unmeasured(m_measurements.tried()))
                              : searchedPool();
        if (pool.size() == 0) return {};
        if (m_models.empty())
            return openingPicks(m_problem, pool, m_problem.encode(m_measurements.tried(), m_control), m_count, m_random,
                                m_control.part(0.7, 1));
        const std::size_t affordable = mostPosteriorCells / (std::min(m_targets.size(), mostModelledTrials) + 64);
        const std::size_t limit = std::max(affordable, 2 * m_count);
        return pool.size() > limit ? improvingPicks(shortlist(pool, limit)) : improvingPicks(pool);
    }

private:
    [[nodiscard]] bool hasSomethingToLearn() const {
        return m_targets.size() >= openingTrials && m_features.columns > 0 &&
               std::ranges::min(m_targets) < std::ranges::max(m_targets);
    }

    void fitModel(bool trustPriors) {
        m_models.push_back(fitSurrogate(m_features, m_targets, m_problem.covariance(trustPriors), Keep::BestAndRandom,
                                        m_random, m_control));
    }

    /// Stands in for a space that cannot be listed: what annealing finds, the best trials' neighbours, the priors'
    /// favourites, and random draws to explore with.
    Pool searchedPool() {
        const Space& space = m_problem.space();
        const Configurations tried = m_measurements.tried();
        const std::set<Configuration> measured(tried.begin(), tried.end());
        const Configurations leaders = gather(learntFrom(m_measurements), largestOf(m_targets, leadingTrials));
        Configurations found;
        for (const Prior& prior : m_problem.priors()) append(found, prior.favourites(space, m_random));
        for (std::size_t draw = 0; draw < drawnCandidates + 2 * m_count; ++draw) found.push_back(space.draw(m_random));
        if (!m_models.empty()) {
            for (std::size_t draw = 0; draw < annealedCandidates; ++draw)
                found.push_back(space.neighbour(leaders[draw % leaders.size()], m_random));
            append(found, annealed(leaders, measured));
        }
        std::set<Configuration> distinct(found.begin(), found.end());
        std::erase_if(distinct, [&](const Configuration& configuration) { return measured.contains(configuration); });
        Pool pool{.configurations = {distinct.begin(), distinct.end()}};
        pool.features = m_problem.encode(pool.configurations, m_control);
        return pool;
    }

    /// By the model that ignores the priors, since asking them at every step would take far longer.
    Configurations annealed(const Configurations& starts, const std::set<Configuration>& measured) {
        // A walker at the first temperature readily gives up a tenth of the range of speeds.
        const double unit = (std::ranges::max(m_targets) - std::ranges::min(m_targets)) / 10;
        const auto score = [&](const Configurations& configurations) {
            Numbers means =
                m_models.back().means(m_problem.embedding().encode(configurations, m_problem.priors().size()));
            for (double& mean : means) mean /= unit;
            return means;
        };
        Annealer annealer(m_problem.space(), starts, Random(m_random.next()));
        return annealer.plan(score, annealedCandidates, measured, m_control.part(0.3, 0.7));
    }

    /// Mostly the best by predicted speed, which is cheap, and a quarter at random.
    Pool shortlist(const Pool& pool, std::size_t size) {
        std::set<std::size_t> kept;
        for (const GaussianProcess& model : m_models)
            for (const std::size_t index :
                 largestOf(model.means(pool.features, m_control), size * 3 / 4 / m_models.size()))
                kept.insert(index);
        for (const std::size_t index : m_random.sample(allIndices(pool.size()), size / 4)) kept.insert(index);
        return pool.subset(Indices(kept.begin(), kept.end()));
    }

    std::vector<Pick> improvingPicks(const Pool& pool) {
        const Matrix finished = rowsAt(m_features, allIndices(m_measurements.size()));
        const Numbers risks =
            FailureModel(m_problem, finished, m_measurements, m_random, m_control).chances(pool.features, m_control);
        // The pending trials follow the pool, and count as earlier picks.
        Matrix features = m_problem.encode(m_random.sample(m_measurements.pending, mostAssumedPicks), m_control);
        features.values.insert(features.values.begin(), pool.features.values.begin(), pool.features.values.end());
        features.rows += pool.size();
        std::vector<std::unique_ptr<Posterior>> beliefs;
        for (const GaussianProcess& model : m_models) {
            m_control.check();
            beliefs.push_back(std::make_unique<Posterior>(model, features));
            for (std::size_t row = pool.size(); row < features.rows; ++row) beliefs.back()->assumeMeasured(row);
        }
        std::vector<Pick> picks;
        Indices left = allIndices(pool.size());
        while (picks.size() < m_count && !left.empty()) {
            m_control.report(0.7 + 0.3 * double(picks.size()) / double(m_count));
            // Taking turns by the trial's number keeps the shares even with batches of one.
            const std::size_t turn = m_targets.size() + m_measurements.pending.size() + picks.size();
            const auto [choice, reason] = choiceAt(turn, pool, left);
            const std::size_t index =
                mostPromising(trustsPriors(turn) ? *beliefs.front() : *beliefs.back(), risks, choice);
            std::erase(left, index);
            picks.push_back({pool.configurations[index], reason});
            if (picks.size() < std::min(m_count, mostAssumedPicks))
                for (const auto& each : beliefs) each->assumeMeasured(index);
        }
        return picks;
    }

    /// What a pick may choose from. Priors crowd the trials round their winners, while another device may prefer
    /// another region. So a quarter of the early picks try the priors' lesser peaks, and an eighth look at random
    /// places.
    std::pair<Indices, PickReason> choiceAt(std::size_t turn, const Pool& pool, const Indices& left) {
        if (m_problem.priors().empty() || turn >= guidedTrials) return {left, PickReason::Improvement};
        if (turn % 8 == 7) return {m_random.sample(left, glancedCandidates), PickReason::Improvement};
        if (turn % 4 == 2) {
            Indices peaks = left;
            std::erase_if(peaks, [&](std::size_t index) { return !m_problem.isPriorPeak(pool.configurations[index]); });
            if (!peaks.empty()) return {peaks, PickReason::PriorWinner};
        }
        return {left, PickReason::Improvement};
    }

    [[nodiscard]] std::size_t mostPromising(const Posterior& belief, const Numbers& risks, const Indices& left) const {
        const double best = std::ranges::max(m_targets);
        const double boldness = m_problem.priors().empty() ? explorationFactor : 1; // See choiceAt for priors.
        std::size_t chosen = left.front();
        double highest = -1;
        double highestMean = -infinity;
        for (const std::size_t index : left) {
            const double mean = belief.mean(index);
            // The chance counts twice: a failure neither improves on the best nor teaches anything about speed.
            const double success = 1 - risks[index];
            const double gain = expectedImprovement(mean, boldness * belief.deviation(index), best) * success * success;
            // Where the model is sure that nothing beats the best, every gain is 0 and the mean decides.
            if (std::pair(gain, mean) > std::pair(highest, highestMean))
                std::tie(chosen, highest, highestMean) = std::tuple(index, gain, mean);
        }
        return chosen;
    }

    const Problem& m_problem;
    const Measurements& m_measurements;
    std::size_t m_count;
    const Control& m_control;
    Random m_random;
    Matrix m_features;
    Numbers m_targets;
    std::vector<GaussianProcess> m_models; ///< The last ignores the priors.
};

} // namespace

FailureModel::FailureModel(const Problem& problem, const Matrix& features, const Measurements& measurements,
                           Random& random, const Control& control)
    : m_share(double(measurements.failures() + 1) / double(measurements.size() + 2)), // Laplace's rule of succession.
      m_least(1 / double(measurements.size() + 2)) {
    if (measurements.size() == 0) m_share = undefined;
    if (measurements.failures() == 0 || measurements.failures() == measurements.size()) return;
    Numbers failed;
    for (const double cost : measurements.costs) failed.push_back(std::isnan(cost) ? 1 : 0);
    m_process = fitSurrogate(features, failed, problem.covariance(true), Keep::Random, random, control);
}

Numbers FailureModel::chances(const Matrix& features, const Control& control) const {
    Numbers result(features.rows, m_share);
    if (!m_process) return result;
    result = m_process->means(features, control);
    for (double& chance : result) chance = std::clamp(chance, m_least, 1 - m_least);
    return result;
}

std::vector<Pick> planBatch(const Problem& problem, const Measurements& measurements, std::size_t count,
                            std::uint64_t seed, const Control& control) {
    return Planner(problem, measurements, count, seed, control).plan();
}

} // namespace core::tuning
