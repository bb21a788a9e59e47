#pragma once

#include "core/base/sheet.h"
#include "core/search/comparison.h"
#include "core/study/study.h"

namespace core {

/// Runs set against one of them, on one metric.
struct Leaderboard {
    struct Rival : NamedRun {
        Difference difference; ///< The reference is its first run.
    };

    Metric metric = Metric::Accuracy;
    NamedRun reference;
    std::vector<Rival> rivals; ///< All the other runs, in their order.
    Difference baseline;       ///< The same for the baseline, on the reference's folds.

    /// The rivals that can be paired with the reference, best first.
    [[nodiscard]] std::vector<const Rival*> ranked() const;
    [[nodiscard]] std::string metricTitle() const;
    /// One or two sentences on a rival and the reference.
    [[nodiscard]] std::string verdictOn(const Rival& rival) const;
    /// On all of them, by name.
    [[nodiscard]] std::string verdict() const;
    /// What to bear in mind when reading the intervals.
    [[nodiscard]] std::string caveat() const;
};

/// The given metric, or the run's headline. Throws InputError for one that the run does not have.
[[nodiscard]] Metric chooseMetric(const Run& run, std::optional<Metric> metric);
/// The positions of runs that have the metric and can be paired: `like` with its partners if it has any, else the
/// largest such group, and of equal ones the latest. The last run, if none has the metric.
[[nodiscard]] Indices pairedRuns(const std::vector<StudyRun>& runs, Metric metric, const Run* like = nullptr);
/// The position of the first of those with the best score.
[[nodiscard]] std::size_t bestRun(const std::vector<StudyRun>& runs, Metric metric, const Run* like = nullptr);

[[nodiscard]] Leaderboard compareRuns(const std::vector<StudyRun>& runs, std::size_t reference, Metric metric,
                                      const Control& control = {});

/// How one of the runs stands against those that it can be paired with, by its own metric. Empty if there are none.
[[nodiscard]] std::string verdictAmong(std::vector<StudyRun> runs, const SharedRun& run, const Control& control = {});

/// differences.csv: one line per rival.
[[nodiscard]] Sheet differencesSheet(const Leaderboard& board);
/// For people: the baseline and the runs that can be paired by rank, then the other runs, as text.
[[nodiscard]] Sheet leaderboardSheet(const Leaderboard& board);

} // namespace core
