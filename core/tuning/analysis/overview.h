#pragma once

#include "core/tuning/analysis/tuned_log.h"

/// What tuning has achieved, and where more trials should go.
namespace core::tuning {

enum class Convergence { Converged, Improving, TooFew, Sorted, Failed };
inline constexpr Names<Convergence, 5> convergenceNames{
    "verdict", {"converged", "still improving", "too few trials", "sorted by cost", "only failed"}};

struct TaskProgress {
    Convergence verdict = Convergence::Failed;
    double gain = undefined; ///< How many times better the best is than the median of the first ten successes.
    /// The share by which the later half of the trials improved on the best before them. Under 1% is converged.
    double lateGain = undefined;
    double weight = 1;
    std::size_t moreTrials = 0;
};

struct Overview {
    std::vector<TaskProgress> tasks;
    /// The sum of weight × best over the tasks that have a best. Undefined unless the costs are run times.
    double total = undefined;
    bool isWeighted = false;
    Strings alerts;      ///< One for each task that only failed.
    std::string caution; ///< Against trusting the verdicts, where there is cause.
};

/// `weights` has one per task, or none. `moreTrials` are shared out so as to lower the total the most.
[[nodiscard]] Overview overviewOf(const TunedLog& log, NumberSpan weights = {}, std::size_t moreTrials = 0);

} // namespace core::tuning
