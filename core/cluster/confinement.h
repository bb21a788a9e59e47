#pragma once

#include "core/cluster/team.h"

#include <optional>

namespace core {

/// Ends the warning. Its options are the launchers', not Foldsight's.
inline constexpr std::string_view confinementRemedy = "Give mpirun --bind-to none, or srun --cpus-per-task.";

/// One warning if a launcher has bound members to fewer cores than `threads` or, without that, than their share of the
/// machine. Every member calls it, and gets the same.
[[nodiscard]] Strings confinementWarnings(Team& team, std::optional<std::size_t> threads);

} // namespace core
