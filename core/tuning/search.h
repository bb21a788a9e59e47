#pragma once

#include "core/tuning/pick.h"
#include "core/tuning/problem.h"

namespace core::tuning {

/// Ask and tell: the planner of `suggest` and `replay`, with the trials so far. Its picks depend only on the
/// constructor's arguments and on what it has been asked and told.
class Search {
public:
    /// One direction for each objective. Priors speak for the first.
    Search(const Space& space, std::vector<Direction> directions, std::uint64_t seed, bool areRunTimes = false,
           const std::vector<Trials>& priors = {}, const Control& control = {});

    /// Untried configurations, which are pending until they are told. Fewer than `count` once none is left. With
    /// several objectives, each pick aims at another part of the trade-off front.
    [[nodiscard]] Configurations ask(std::size_t count, const Control& control = {});
    /// One value per objective, or none for a failure. The configuration need not have been asked for.
    void tell(const Configuration& configuration, const Numbers& values);
    /// For a trial that someone else is running.
    void markPending(const Configuration& configuration) { m_pending.push_back(configuration); }

    [[nodiscard]] const Strings& warnings() const { return m_problem.warnings(); }

private:
    [[nodiscard]] Numbers blendedCosts(std::size_t turn) const;

    Problem m_problem;
    std::vector<Direction> m_directions;
    std::uint64_t m_seed;
    bool m_areRunTimes;
    Configurations m_told;
    std::vector<Numbers> m_values;
    Configurations m_pending;
};

/// The positions of the results that no other beats or equals in every objective, best in the first objective first.
/// An empty result is a failure. Of equal results the earliest stands.
[[nodiscard]] Indices paretoFront(const std::vector<Numbers>& results, const std::vector<Direction>& directions);

} // namespace core::tuning
