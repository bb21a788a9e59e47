#pragma once

#include "core/report/figure.h"
#include "core/tuning/landscape.h"
#include "core/tuning/live/standings.h"
#include "core/tuning/replay.h"

/// The figures of a search, and of the space that it searches.
namespace core {

/// Best so far against trials, for each strategy and for random search's exact expectation.
[[nodiscard]] Figure replayFigure(const tuning::Replay& replay);

/// Every trial's cost in the order of the log, with the best so far.
[[nodiscard]] Figure progressFigure(const tuning::Landscape& landscape);

/// As progressFigure or, with several goals, the trials in the plane of the first two, with their front.
[[nodiscard]] Figure standingsFigure(const tuning::SpaceFile& file, const tuning::Standings& standings);

/// Every trial's cost against one knob, with the best of each value.
[[nodiscard]] Figure knobFigure(const tuning::Landscape& landscape, std::size_t knob);

/// The best speed for each pair of two knobs' values.
[[nodiscard]] Figure knobPairFigure(const tuning::Landscape& landscape, std::size_t x, std::size_t y);

} // namespace core
