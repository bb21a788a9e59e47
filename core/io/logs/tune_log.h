#pragma once

#include "core/data/roles.h"
#include "core/io/input.h"

#include <map>

/// The log that `foldsight tune` writes: one JSON object per line, each complete in itself.
namespace core {

/// A measurement to optimise.
struct Goal {
    std::string name;
    Direction direction = Direction::Minimize;

    bool operator==(const Goal&) const = default;
};

struct LoggedTrial {
    std::string task;
    std::vector<Goal> goals;
    std::string commands; ///< A hash of those that measured it.
    std::string config;   ///< A JSON object.
    /// Each with one value per run. Empty if the trial failed.
    std::map<std::string, Numbers> measurements;
    std::string failure;     ///< Its cause, if it failed.
    std::string output;      ///< The end of what a failed trial printed.
    bool isWallTime = false; ///< It reported nothing, so its first goal holds the seconds that it ran.
    bool isRepeat = false;   ///< It measures an earlier trial again, and is none of its own.
    std::size_t line = 0;

    /// With its line end.
    [[nodiscard]] std::string serialise() const;
    /// Throws InputError.
    [[nodiscard]] static LoggedTrial parse(std::string_view line);
};

/// How each of its lines starts.
inline constexpr std::string_view tuneLogStart = R"({"foldsight_trial":)";

/// A half-written last line is dropped. Throws InputError.
[[nodiscard]] std::vector<LoggedTrial> readTuneLog(Input& input);

/// Where some trials report a result, one that reports none has failed: its wall time is no match for their numbers.
void failSilentTrials(std::vector<LoggedTrial>& trials);

} // namespace core
