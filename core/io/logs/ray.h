#pragma once

#include "core/data/table.h"
#include "core/io/read_options.h"

/// An experiment of Ray Tune has a folder for each trial, with a result.json that gains a line for each report.
namespace core {

/// The result.json of each trial below the folder; none if it is no experiment's.
[[nodiscard]] Strings rayResultsBelow(const std::string& folder);

/// Whether these are the result.json of several trials, which readRayTrials joins into one task for each experiment.
[[nodiscard]] bool areRayResults(const Strings& files);
[[nodiscard]] Table readRayTrials(const Strings& files, const ReadOptions& options, const Control& control);

} // namespace core
