#pragma once

#include "core/validation/run.h"

namespace core {

/// A run's result in plain words.
struct Verdict {
    enum class Standing { Better, Unclear, NoBetter }; ///< Against the baseline.

    Standing standing = Standing::Unclear;
    std::string sentence;
    Strings notes; ///< On the decision, the first picks, the other split and the noise, where they apply.
};

/// It goes by the headline metric of `run.inPractice()`.
[[nodiscard]] Verdict verdictOf(const Run& run);

/// "majority class", "mean", "random order" or, where errors have costs, "cheaper class".
[[nodiscard]] std::string baselineName(const Run& run);
/// The same within a sentence: "guessing the mean".
[[nodiscard]] std::string baselinePhrase(const Run& run);
/// For people: "96.5%", "0.912" or "undefined".
[[nodiscard]] std::string formatScore(Metric metric, double value);
/// "0.88 to 0.93", or nothing if there is none.
[[nodiscard]] std::string formatInterval(Metric metric, const Intervals& intervals);

} // namespace core
