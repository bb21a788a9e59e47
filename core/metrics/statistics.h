#pragma once

#include "core/base/types.h"

namespace core {

struct Interval {
    double low = undefined;
    double high = undefined;
};

/// These three pass over undefined values, and are undefined if none is left.
[[nodiscard]] double mean(NumberSpan values);
/// The population standard deviation.
[[nodiscard]] double spread(NumberSpan values);
/// Interpolates linearly; `share` is 0 to 1.
[[nodiscard]] double quantile(NumberSpan values, double share);

[[nodiscard]] Numbers definedValues(NumberSpan values);
[[nodiscard]] bool allEqual(NumberSpan values);

/// The 97.5% point of Student's t distribution, for at least one degree of freedom.
[[nodiscard]] double studentCritical(double degrees);

/// A 95% interval for the mean of scores from folds whose training sets overlap, by Nadeau and Bengio's corrected
/// variance. `testToTrain` is the ratio of a fold's sizes. Undefined for fewer than two scores.
[[nodiscard]] Interval foldInterval(NumberSpan scores, double testToTrain);

} // namespace core
