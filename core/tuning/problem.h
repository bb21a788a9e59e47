#pragma once

#include "core/tuning/prior.h"

#include <set>

namespace core::tuning {

/// Configurations with their features.
struct Pool {
    Configurations configurations;
    Matrix features;

    [[nodiscard]] std::size_t size() const { return configurations.size(); }
    [[nodiscard]] Pool subset(IndexSpan positions) const;
};

/// All that a strategy may know before it measures: the space, what may be picked, and the priors. It is built without
/// any cost of the device being tuned, and does not change, so threads may share it.
class Problem {
public:
    /// Without `candidates`, any combination of the space's values may be picked, and none is listed. Otherwise they
    /// are sorted, so that their order tells nothing. `measured` may lie outside them.
    Problem(Space space, Configurations candidates, Direction direction, const std::vector<Trials>& priors,
            const Configurations& measured, const Control& control);

    [[nodiscard]] const Space& space() const { return m_space; }
    [[nodiscard]] const Embedding& embedding() const { return m_embedding; }
    [[nodiscard]] const std::vector<Prior>& priors() const { return m_priors; }
    [[nodiscard]] Direction direction() const { return m_direction; }
    [[nodiscard]] const Strings& warnings() const { return m_warnings; }

    [[nodiscard]] bool isListed() const { return m_candidates.size() > 0; }
    [[nodiscard]] const Pool& candidates() const { return m_candidates; }
    [[nodiscard]] std::optional<std::size_t> indexOf(const Configuration& configuration) const;
    /// The indices of the candidates that are not among `measured`, ascending.
    [[nodiscard]] Indices unmeasured(const Configurations& measured) const;

    /// Whether it is a candidate that is fast in some prior, where no change of one knob would make it faster.
    [[nodiscard]] bool isPriorPeak(const Configuration& configuration) const { return m_peaks.contains(configuration); }

    /// The knobs' features, then the speed in each prior.
    [[nodiscard]] Matrix encode(const Configurations& configurations, const Control& control) const;
    /// For the columns of `encode`. Without `trustPriors`, those of the priors have no effect.
    [[nodiscard]] Covariance covariance(bool trustPriors) const;

private:
    Space m_space;
    Embedding m_embedding;
    Direction m_direction;
    std::vector<Prior> m_priors;
    Pool m_candidates;
    std::set<Configuration> m_peaks;
    Strings m_warnings;
};

} // namespace core::tuning
