#pragma once

#include "core/report/figure.h"
#include "core/search/leaderboard.h"

/// The figures in which runs are set against each other.
namespace core {

/// Each rival's difference from the reference, with its interval.
[[nodiscard]] Figure differencesFigure(const Leaderboard& board);
/// For one of the groups of sweepsAmong: the score against the first setting, with a line for each value of the second.
[[nodiscard]] Figure sweepFigure(const std::vector<StudyRun>& sweep, Metric metric);

} // namespace core
