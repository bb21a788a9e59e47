#pragma once

#include "core/validation/plan.h"

namespace core {

/// The monitored metric (see monitoredMetric) at some rounds, on at most 2,000 samples of each side.
struct LearningCurve {
    Numbers rounds; ///< From 1.
    Numbers training;
    Numbers heldOut;
};

/// What one fold gave. It depends only on the data, the experiment, the repeat and the fold.
struct FoldResult {
    std::size_t repeat = 0;
    std::size_t fold = 0;
    Indices samples;         ///< Held out, ascending.
    Predictions predictions; ///< One for each of them.
    LearningCurve curve;     ///< Empty unless the experiment asks for it.
    SharedModel model;       ///< Null for given predictions.
    /// The samples that the model was fitted on, ascending. Unset if they are all but `samples`; trained() gives
    /// either.
    std::optional<Indices> training;

    [[nodiscard]] Indices trained(const Dataset& data) const {
        return training ? *training : complementOf(samples, data.size());
    }
    [[nodiscard]] std::size_t trainedCount(const Dataset& data) const {
        return training ? training->size() : data.size() - samples.size();
    }
};
using SharedFold = std::shared_ptr<const FoldResult>;

/// Trains and tests fold `index` of the plan. Throws Cancelled, RunError, or a CheckFailure that names the fold.
[[nodiscard]] SharedFold runFold(const Plan& plan, std::size_t index, const Control& control = {},
                                 BinPool* bins = nullptr);

} // namespace core
