#pragma once

#include "app/cli/command.h"
#include "core/search/leaderboard.h"

/// What the commands that work on several runs share.
namespace cli {

/// The verdict, the runs and their differences. A pair that has no interval gets a warning.
[[nodiscard]] Report reportComparison(const std::vector<core::StudyRun>& runs, const core::Leaderboard& board);

void declareMetric(Arguments& arguments, std::optional<core::Metric>& metric);

} // namespace cli
