#include "core/tuning/problem.h"

#include "core/tuning/surrogate.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace core::tuning {
namespace {

constexpr std::size_t mostPriors = 16;

// The kernel's weight and trend for the priors' speeds, shared among all priors. The knobs' features have a total
// weight of 2 (see expectedCovariance), which is cut to a share when priors are trusted, since an exact log says more.
constexpr double priorWeight = 1.5;
constexpr double priorTrend = 5;
constexpr double knobShareBesidePriors = 0.25;

constexpr float lowestPeak = 0.5;

/// Equal for configurations that differ at most on `axis`.
std::uint64_t lineThrough(const Configuration& configuration, std::size_t axis) {
    std::uint64_t key = axis;
    for (std::size_t other = 0; other < configuration.size(); ++other)
        if (other != axis) key = mixBits(key, configuration[other]);
    return key;
}

/// The local maxima of the speeds in one column of the pool's features.
Configurations peaksOf(const Pool& pool, std::size_t column) {
    const auto speed = [&](std::size_t index) { return pool.features.row(index)[column]; };
    Indices fast = allIndices(pool.size());
    std::erase_if(fast, [&](std::size_t index) { return speed(index) <= lowestPeak; });
    Indices peaks = fast;
    for (std::size_t axis = 0; !peaks.empty() && axis < pool.configurations.front().size(); ++axis) {
        std::unordered_map<std::uint64_t, float> tops;
        const auto top = [&](std::size_t index) -> float& {
            return tops[lineThrough(pool.configurations[index], axis)];
        };
        for (const std::size_t index : fast)
            if (float& highest = top(index); speed(index) > highest) highest = speed(index);
        std::erase_if(peaks, [&](std::size_t index) { return speed(index) < top(index); });
    }
    return gather(pool.configurations, peaks);
}

} // namespace

Pool Pool::subset(IndexSpan positions) const {
    return {gather(configurations, positions), rowsAt(features, positions)};
}

Problem::Problem(Space space, Configurations candidates, Direction direction, const std::vector<Trials>& priors,
                 const Configurations& measured, const Control& control)
    : m_space(std::move(space)), m_embedding(m_space), m_direction(direction) {
    std::ranges::sort(candidates);
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    Configurations asked;
    if (!priors.empty() && !candidates.empty()) append(asked = candidates, measured);
    for (const Trials& log : priors) {
        if (m_priors.size() == mostPriors) {
            m_warnings.push_back(fmt::format("Only the first {} priors are used.", mostPriors));
            break;
        }
        append(m_warnings, log.warnings);
        if (std::optional<Prior> prior = Prior::from(log, m_space, m_embedding, asked, m_warnings, control))
            m_priors.push_back(std::move(*prior));
    }
    m_warnings.erase(std::unique(m_warnings.begin(), m_warnings.end()), m_warnings.end());
    m_candidates.features = encode(candidates, control);
    m_candidates.configurations = std::move(candidates);
    for (std::size_t column = m_embedding.weights().size(); column < m_candidates.features.columns; ++column) {
        control.check();
        for (Configuration& peak : peaksOf(m_candidates, column)) m_peaks.insert(std::move(peak));
    }
}

std::optional<std::size_t> Problem::indexOf(const Configuration& configuration) const {
    const Configurations& all = m_candidates.configurations;
    const auto found = std::ranges::lower_bound(all, configuration);
    if (found == all.end() || *found != configuration) return std::nullopt;
    return found - all.begin();
}

Indices Problem::unmeasured(const Configurations& measured) const {
    std::vector<bool> isMeasured(m_candidates.size());
    for (const Configuration& configuration : measured)
        if (const std::optional<std::size_t> index = indexOf(configuration)) isMeasured[*index] = true;
    Indices left = allIndices(m_candidates.size());
    std::erase_if(left, [&](std::size_t index) { return bool(isMeasured[index]); });
    return left;
}

Matrix Problem::encode(const Configurations& configurations, const Control& control) const {
    Matrix matrix = m_embedding.encode(configurations, m_priors.size());
    std::size_t column = m_embedding.weights().size();
    for (const Prior& prior : m_priors) {
        control.check();
        const Numbers speeds = prior.speeds(configurations, m_embedding, control);
        for (std::size_t row = 0; row < matrix.rows; ++row)
            matrix.values[row * matrix.columns + column] = float(speeds[row]);
        ++column;
    }
    return matrix;
}

Covariance Problem::covariance(bool trustPriors) const {
    Covariance expected = expectedCovariance(m_embedding.weights());
    if (m_priors.empty()) return expected;
    if (trustPriors)
        for (double& weight : expected.weights) weight *= knobShareBesidePriors;
    const double share = trustPriors ? 1 / double(m_priors.size()) : 0;
    expected.weights.insert(expected.weights.end(), m_priors.size(), priorWeight * share);
    expected.trends.insert(expected.trends.end(), m_priors.size(), priorTrend * share);
    return expected;
}

} // namespace core::tuning
