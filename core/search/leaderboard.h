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

    [[nodiscard]] std::string metricTitle() const;
    /// One or two sentences on a rival and the reference.
    [[nodiscard]] std::string verdictOn(const Rival& rival) const;
    /// On all of them.
    [[nodiscard]] std::string verdict() const;
    /// What to bear in mind when reading the intervals.
    [[nodiscard]] std::string caveat() const;
};

/// The given metric, or the run's headline. Throws InputError for one that the run does not have.
[[nodiscard]] Metric chooseMetric(const Run& run, std::optional<Metric> metric);
/// The position of the first run with the best score, among those with the labels of `like`, or else of the last.
[[nodiscard]] std::size_t bestRun(const std::vector<StudyRun>& runs, Metric metric, const Run* like = nullptr);

[[nodiscard]] Leaderboard compareRuns(const std::vector<StudyRun>& runs, std::size_t reference, Metric metric,
                                      const Control& control = {});

/// differences.csv: one line per rival.
[[nodiscard]] Sheet differencesSheet(const Leaderboard& board);
/// For people: one line per run, as text.
[[nodiscard]] Sheet leaderboardSheet(const Leaderboard& board);

} // namespace core
