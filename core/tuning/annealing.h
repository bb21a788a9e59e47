#pragma once

#include "core/tuning/space.h"

#include <set>

namespace core::tuning {

/// Simulated annealing over a space that is too large to list, on the schedule of AKG and AutoTVM: 128 walkers that
/// change one knob per move, for at most 500 steps, while the temperature falls from 1 to 0. It ends early after 50
/// steps that leave the plan unchanged. The walkers stay where they are between plans.
class Annealer {
public:
    /// One score per configuration. Higher is better, and differences of about 1 are large.
    using Score = std::function<Numbers(const Configurations&)>;

    /// Walkers begin at `starts`, and the rest anywhere. The space must outlive the annealer.
    Annealer(const Space& space, Configurations starts, Random random);

    /// The at most `count` best configurations that the walkers meet and that are not `excluded`, best first.
    [[nodiscard]] Configurations plan(const Score& score, std::size_t count, const std::set<Configuration>& excluded,
                                      const Control& control);

private:
    const Space& m_space;
    Configurations m_walkers;
    Random m_random;
};

} // namespace core::tuning
