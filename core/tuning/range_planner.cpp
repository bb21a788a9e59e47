#include "core/tuning/range_planner.h"

#include "core/metrics/statistics.h"
#include "core/tuning/planner.h"
#include "core/tuning/surrogate.h"

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr std::size_t mostFittedTrials = 96;
constexpr std::size_t mostRangeTrials = 384;
/// Picks beyond this many in one batch are each the best of a few draws.
constexpr std::size_t mostSearchedPicks = 32;

/// Trials that run together differ by at least this squared distance, in the model's length scales.
constexpr double leastSeparation = 0.003;

constexpr double lastResort = -1e300; ///< The lowest score of a configuration that may be picked.

/// A model of the costs on a scale where higher is better.
struct WarpedFit {
    Numbers targets;
    Covariance covariance;
    double evidence = -infinity; ///< The logarithm of the costs' density under the model.
};

/// `gaps` are the costs less the best. A `bend` above 0 stretches the best costs apart by log(gap + bend × median gap),
/// one below 0 does the like for the worst, and 0 leaves them as they are.
WarpedFit fitUnderWarp(const Matrix& features, const Numbers& gaps, IndexSpan fitted, double bend,
                       const Covariance& expected, const Control& control) {
    const double worst = std::ranges::max(gaps);
    const double offset = bend > 0 ? bend * std::max(quantile(gaps, 0.5), 1e-6 * worst) : -bend * worst;
    WarpedFit fit;
    Numbers logSlopes;
    for (const double gap : gaps) {
        const double shifted = bend > 0 ? gap + offset : worst - gap + offset;
        fit.targets.push_back(bend == 0 ? -gap / worst : bend > 0 ? -std::log(shifted) : std::log(shifted));
        logSlopes.push_back(-std::log(bend == 0 ? worst : shifted));
    }
    const Matrix rows = rowsAt(features, fitted);
    const Numbers targets = gather(fit.targets, fitted);
    constexpr CovarianceSearch search{.steps = 20, .weightVariance = 2, .commonVariance = 4, .noiseVariance = 25};
    fit.covariance = fitCovariance(rows, targets, expected, control, search);
    fit.evidence = likelihoodGradient({rows, targets}, fit.covariance).logLikelihood;
    for (const std::size_t row : fitted) fit.evidence += logSlopes[row];
    return fit;
}

class RangePlanner {
public:
    RangePlanner(const Problem& problem, const Measurements& measurements, Random& random, const Control& control)
        : m_problem(problem),
          m_space(problem.space()),
          m_random(random),
          m_control(control),
          m_failures(problem, problem.encode(measurements.configurations, control), measurements, random, control) {
        const Configurations tried = measurements.tried();
        m_tried.insert(tried.begin(), tried.end());
        const double sign = problem.direction() == Direction::Maximize ? 1 : -1;
        Configurations unknown = measurements.pruned;
        Numbers merits;
        for (std::size_t trial = 0; trial < measurements.size(); ++trial) {
            const bool failed = std::isnan(measurements.costs[trial]);
            (failed ? unknown : m_trials).push_back(measurements.configurations[trial]);
            if (!failed) merits.push_back(sign * measurements.costs[trial] / 2); // Halved, so that no gap overflows.
        }
        const Indices kept = keptTrials(merits, mostRangeTrials, Keep::BestAndRandom, random);
        m_trials = gather(m_trials, kept);
        fit(gather(merits, kept));
        m_leaders = gather(m_trials, largestOf(m_fit.targets, 8));
        // The costs of these are not known, or not yet, but no pick should go where they are.
        assumeMeasured(random.sample(unknown, mostRangeTrials / 4), 1);
        assumeMeasured(random.sample(measurements.pending, mostRangeTrials / 4), 0);
    }

    std::vector<Pick> plan(std::size_t count) {
        std::vector<Pick> picks;
        while (picks.size() < count) {
            m_control.report(double(picks.size()) / double(count));
            const bool searches = picks.size() < mostSearchedPicks;
            const Climber best = searches ? search() : bestOf(draws(32), 1).front();
            if (best.score == -infinity) break;
            m_tried.insert(best.at);
            picks.push_back({best.at});
            if (searches && picks.size() < count) assumeMeasured({best.at}, 0);
        }
        return picks;
    }

private:
    struct Climber {
        Configuration at;
        double score = -infinity;
        double stride = 0.1; ///< In positions on a range.
    };

    void fit(const Numbers& merits) {
        const double best = std::ranges::max(merits);
        Numbers gaps;
        for (const double merit : merits) gaps.push_back(best - merit);
        Covariance expected = m_problem.covariance(true);
        for (double& weight : expected.weights) weight *= 3;
        expected.noise = 1e-5;
        expected.leastNoise = 1e-9;
        m_features = m_problem.encode(m_trials, m_control);
        const Indices fitted = keptTrials(merits, mostFittedTrials, Keep::BestAndRandom, m_random);
        for (const double bend : {0.0, 1.0, 0.05, -0.1}) {
            WarpedFit other = fitUnderWarp(m_features, gaps, fitted, bend, expected, m_control);
            if (!m_model || other.evidence > m_fit.evidence) {
                m_fit = std::move(other);
                m_model.emplace(m_features, m_fit.targets, m_fit.covariance);
            }
        }
        m_best = std::ranges::max(m_model->beliefs(m_features).means);
    }

    /// As if they had turned out so many deviations worse than the model expects, and no better than the best.
    void assumeMeasured(const Configurations& configurations, double deviations) {
        if (configurations.empty()) return;
        const Matrix more = m_problem.encode(configurations, m_control);
        const Beliefs beliefs = m_model->beliefs(more);
        for (std::size_t row = 0; row < more.rows; ++row) {
            m_fit.targets.push_back(beliefs.means[row] - deviations * beliefs.deviations[row]);
            if (deviations == 0) m_running.push_back(m_features.rows + row);
            if (deviations > 0) m_fit.targets.back() = std::min(m_fit.targets.back(), m_best);
            m_best = std::max(m_best, m_fit.targets.back());
        }
        append(m_features.values, more.values);
        m_features.rows += more.rows;
        m_model.emplace(m_features, m_fit.targets, m_fit.covariance);
    }

    [[nodiscard]] bool crowdsARunningTrial(std::span<const float> point) const {
        return std::ranges::any_of(m_running, [&](std::size_t row) {
            double distance = 0;
            for (std::size_t at = 0; at < point.size(); ++at)
                distance += m_fit.covariance.weights[at] * std::pow(point[at] - m_features.row(row)[at], 2);
            return distance < leastSeparation;
        });
    }

    /// The logarithm of each one's expected improvement times a power of its chance of success.
    [[nodiscard]] Numbers scoresOf(const Configurations& configurations) const {
        const Matrix features = m_problem.encode(configurations, m_control);
        const Beliefs beliefs = m_model->beliefs(features);
        const Numbers risks = m_failures.chances(features, m_control);
        Numbers scores(configurations.size(), -infinity);
        for (std::size_t at = 0; at < scores.size(); ++at) {
            if (m_tried.contains(configurations[at])) continue;
            const double gain = logExpectedImprovement(beliefs.means[at], beliefs.deviations[at], m_best);
            scores[at] = crowdsARunningTrial(features.row(at))
                             ? lastResort
                             : std::fmax(gain + 4 * std::log1p(-risks[at]), lastResort);
        }
        return scores;
    }

    [[nodiscard]] std::vector<Climber> bestOf(const Configurations& configurations, std::size_t count) const {
        const Numbers scores = scoresOf(configurations);
        std::vector<Climber> best;
        for (const std::size_t at : largestOf(scores, count)) best.push_back({configurations[at], scores[at]});
        return best;
    }

    Configurations draws(std::size_t count) {
        Configurations drawn(count);
        std::ranges::generate(drawn, [&] { return m_space.draw(m_random); });
        return drawn;
    }

    /// Moves some of the ranges by about `stride`, and now and then another knob.
    Configuration stepFrom(const Configuration& from, double stride) {
        Configuration moved = m_random.below(4) == 0 ? m_space.neighbour(from, m_random) : from;
        const double share = m_random.below(2) == 0 ? 1 : 0.4;
        for (std::size_t axis = 0; axis < moved.size(); ++axis) {
            const Axis& own = m_space.axes[axis];
            if (moved[axis] >= own.rangeSize() || m_random.uniform() >= share) continue;
            moved[axis] = own.range->indexAt(own.range->positionAt(moved[axis]) + stride * m_random.normal());
        }
        return m_space.repair(moved, m_random, 0) ? moved : from;
    }

    /// Climbs from the best of random draws and from beside the best trials, with strides that shrink where no step
    /// gains, and with ever fewer climbers.
    Climber search() {
        constexpr std::size_t stepsPerRound = 12;
        Configurations nearby;
        for (std::size_t at = 0; at < 192; ++at)
            nearby.push_back(stepFrom(m_leaders[at % 2 == 0 ? 0 : at / 2 % m_leaders.size()],
                                      0.3 * std::pow(0.003, m_random.uniform())));
        for (const Prior& prior : m_problem.priors()) append(nearby, prior.favourites(m_space, m_random));
        std::vector<Climber> climbers = bestOf(nearby, 4);
        for (Climber& climber : climbers) climber.stride = 0.03;
        append(climbers, bestOf(draws(512), 6));
        for (int round = 1; round <= 24; ++round) {
            Configurations steps;
            for (const Climber& climber : climbers)
                for (std::size_t step = 0; step < stepsPerRound; ++step)
                    steps.push_back(stepFrom(climber.at, climber.stride));
            const Numbers scores = scoresOf(steps);
            for (std::size_t index = 0; index < climbers.size(); ++index) {
                const auto own = std::span(scores).subspan(index * stepsPerRound, stepsPerRound);
                const std::size_t top = &*std::ranges::max_element(own) - scores.data();
                Climber& climber = climbers[index];
                const bool gains = scores[top] > climber.score;
                if (gains) std::tie(climber.at, climber.score) = std::tie(steps[top], scores[top]);
                climber.stride *= gains ? 0.95 : 0.45;
            }
            std::ranges::stable_sort(climbers, std::greater{}, &Climber::score);
            if (round % 6 == 0) climbers.resize((climbers.size() + 1) / 2);
        }
        return climbers.front();
    }

    const Problem& m_problem;
    const Space& m_space;
    Random& m_random;
    const Control& m_control;
    FailureModel m_failures;
    std::set<Configuration> m_tried;
    Configurations m_trials;  ///< The successful ones that the model learns from.
    Configurations m_leaders; ///< The best of those, best first.
    Matrix m_features;        ///< Of m_trials, then of what is assumed to be measured.
    Indices m_running;        ///< The rows of m_features that are pending or picked.
    WarpedFit m_fit;
    std::optional<GaussianProcess> m_model;
    double m_best = 0; ///< The highest that the model believes of any trial, which discounts a lucky measurement.
};

} // namespace

std::vector<Pick> planOverRanges(const Problem& problem, const Measurements& measurements, std::size_t count,
                                 Random& random, const Control& control) {
    return RangePlanner(problem, measurements, random, control).plan(count);
}

} // namespace core::tuning
