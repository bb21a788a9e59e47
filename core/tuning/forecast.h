#pragma once

#include "core/tuning/pick.h"
#include "core/tuning/problem.h"

namespace core::tuning {

/// What to expect of a configuration. A number is NaN while the trials are too few to tell.
struct Forecast {
    double cost = undefined;        ///< If it succeeds: the median of the prediction.
    double uncertainty = undefined; ///< About one standard deviation of that, in the cost's unit.
    double failureChance = undefined;
    std::string reason;     ///< A sentence on why it is worth a trial.
    double low = undefined; ///< With `high`, one standard deviation to each side of the cost, on the model's scale.
    double high = undefined;
};

/// One per pick. The planner's model cares only for the fast end, so costs have a model of their own, on a
/// logarithmic scale.
[[nodiscard]] std::vector<Forecast> forecast(const Problem& problem, const Measurements& measurements,
                                             const std::vector<Pick>& picks, std::uint64_t seed,
                                             const Control& control);

} // namespace core::tuning
