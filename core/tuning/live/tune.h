#pragma once

#include "core/cluster/team.h"
#include "core/tuning/live/standings.h"

namespace core::tuning {

struct TuneSettings {
    std::size_t budget = 60; ///< Trials in all, with those that the log has.
    std::filesystem::path log;
    std::size_t jobs = 1; ///< Trials side by side, on each member of the team.
    std::uint64_t seed = 0;
    std::vector<Trials> priors;
    /// Whether to measure the leaders again at the end, unless their results repeat exactly.
    bool confirms = true;
    /// Is called after each trial and repeat, one call at a time, on any thread.
    std::function<void(const LoggedTrial&, const Standings&)> onTrial;
};

/// Runs trials until the log has the budget or the space has no more, and appends each to the log as it ends. Only
/// the team's leader touches the log, and gets the standings.
///
/// Throws RunError if the first trials all fail alike or none succeeds, InputError, or Cancelled.
[[nodiscard]] Standings tune(const SpaceFile& file, const TuneSettings& settings, const Control& control = {},
                             Team& team = alone());

/// Of a log that may not exist yet. It runs nothing and writes nothing. Throws InputError.
[[nodiscard]] Standings standingsIn(const SpaceFile& file, const std::filesystem::path& log,
                                    const Control& control = {});

/// Measures the configuration that a search would start with, and logs nothing.
[[nodiscard]] LoggedTrial tryOneTrial(const SpaceFile& file, std::uint64_t seed, const Control& control = {});

} // namespace core::tuning
