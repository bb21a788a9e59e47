#pragma once

#include "core/metrics/statistics.h"
#include "core/tuning/declared/space_file.h"

namespace core::tuning {

/// A successful trial that fits the space, with its repeats.
struct Contender {
    Configuration configuration;
    std::string config; ///< As JSON.
    /// Means. If it was measured again, of the repeats alone, since its first result may have been luck.
    std::map<std::string, double> measurements;
    Numbers first;          ///< Per goal, the mean of the trial's own runs.
    Numbers repeats;        ///< Of the first goal, one per repeat.
    bool isExact = false;   ///< It has been run several times, always with the same result.
    bool isErratic = false; ///< It failed on a repeat.

    /// 95%, for the mean of the repeats. Undefined with fewer than two.
    [[nodiscard]] Interval interval() const;
};

/// What a log says about a space.
struct Standings {
    std::size_t trials = 0; ///< All in the log, without repeats.
    std::size_t failed = 0;
    std::size_t unfit = 0; ///< They lie outside the space as it is now, or lack one of its goals.
    bool inSeconds = false;
    /// Every trial that fits, in order, with one value per goal or none for a failure.
    std::vector<std::pair<Configuration, Numbers>> results;
    std::vector<Contender> leaders; ///< The best few by their first result in the first goal, best first.
    /// With one goal, the winner. With several, the trials that no other beats in all.
    std::vector<Contender> front;
    std::optional<LoggedTrial> lastFailure;
    Strings warnings;

    [[nodiscard]] static Standings of(const SpaceFile& file, std::vector<LoggedTrial> log, const std::string& logPath);

    /// Which of the leaders to measure next, if the winner is not yet clear of the noise.
    [[nodiscard]] const Contender* nextRepeat(Direction direction) const;
};

[[nodiscard]] std::vector<Direction> directionsOf(const std::vector<Goal>& goals);

/// Such as "tile = 32, layout = rows".
[[nodiscard]] std::string spellConfiguration(const Space& space, const Configuration& configuration);
/// The winner with its interval, or the size of the front.
[[nodiscard]] std::string summaryOf(const SpaceFile& file, const Standings& standings);
/// A row for each member of the front: its goals, then its knobs.
[[nodiscard]] Sheet frontSheet(const SpaceFile& file, const Standings& standings);
/// Its configuration, and what it measured or why it failed.
[[nodiscard]] std::string describeTrial(const LoggedTrial& trial);
/// Its cause and the end of its output.
[[nodiscard]] std::string describeFailure(const LoggedTrial& trial);

} // namespace core::tuning
