#pragma once

#include "core/tuning/analysis/tuned_log.h"

/// Which configurations suit all the tasks of a log, where these are one kernel on several devices or at several sizes.
namespace core::tuning {

enum class Compromise { Mean, Worst };
inline constexpr Names<Compromise, 2> compromiseNames{"criterion", {"mean", "worst"}};

/// A configuration, with its slowdown on each task: its cost over that task's best. That is infinite where it failed,
/// and undefined where it was not measured.
struct Portable {
    std::string knobs; ///< For people.
    std::string json;
    Numbers slowdowns;
};

/// A few configurations, of which each task runs the one that suits it best.
struct Portfolio {
    std::vector<Portable> members;
    Indices choices;   ///< Per task: its member.
    Numbers slowdowns; ///< Per task; undefined for one that only failed.
    double mean = 1;   ///< Geometric, by the tasks' weights.
    double worst = 1;
    bool isExact = true; ///< Otherwise there were too many sets to try, and no exchange of one member betters this one.
};

struct Portability {
    Compromise criterion = Compromise::Mean;
    std::size_t common = 0; ///< How many configurations succeeded on every task.
    /// The best of one, two and three members, as far as such a set runs on every task and beats the smaller ones.
    std::vector<Portfolio> portfolios;
    std::vector<Portable> winners; ///< Per task. One that only failed has no slowdowns.
    Strings warnings;
};

/// `weights` has one per task, or none. Throws InputError if the tasks share no configuration, or have no ratios.
[[nodiscard]] Portability portabilityOf(const TunedLog& log, Compromise criterion, NumberSpan weights = {},
                                        const Control& control = {});

} // namespace core::tuning
