#pragma once

#include "core/cluster/team.h"
#include "core/tuning/replay.h"

namespace core::tuning {

/// As `replay`, with the runs shared by a team. Only the leader gets the result.
[[nodiscard]] std::optional<Replay> replayInTeam(Team& team, const Trials& log, const std::vector<Trials>& priors,
                                                 const ReplaySettings& settings, const Control& control = {});

} // namespace core::tuning
