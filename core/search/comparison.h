#pragma once

#include "core/validation/run.h"

namespace core {

/// How a second run's score differs from a first one's.
struct Difference {
    enum class Outcome { FirstIsBetter, SecondIsBetter, Unclear, Equal, Unpaired };

    Outcome outcome = Outcome::Unpaired;
    double first = undefined;
    double second = undefined;
    double value = undefined; ///< The second less the first.
    /// 95%. Over folds it allows for their overlapping training sets; in a single test it comes from resampling the
    /// held-out rows, the same ones for both runs.
    Interval interval;
    Numbers byFold;
    std::string obstacle; ///< Why they cannot be paired, such as "their folds differ".
};

inline constexpr Names<Difference::Outcome, 5> outcomeNames{"outcome",
                                                            {"first", "second", "unclear", "equal", "unpaired"}};

/// Whether both predict the same labels for the same rows, on whatever folds. The features may differ.
[[nodiscard]] bool haveSameLabels(const Dataset& one, const Dataset& other);

/// Why two runs cannot be paired, or nothing if they can.
[[nodiscard]] std::string obstacleTo(const Run& first, const Run& second, Metric metric);

/// Throws only Cancelled.
[[nodiscard]] Difference pairedDifference(const Run& first, const Run& second, Metric metric,
                                          const Control& control = {});
/// The second run is the baseline, on the folds of the first. The interval is the run's own, as in its verdict.
[[nodiscard]] Difference differenceToBaseline(const Run& run, Metric metric);

/// The same run with another metric for its verdict, or the run itself if it does not have that one.
[[nodiscard]] SharedRun judgedBy(const SharedRun& run, std::optional<Metric> metric);

} // namespace core
