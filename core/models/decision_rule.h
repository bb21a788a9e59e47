#pragma once

#include "core/base/json.h"
#include "core/data/table.h"
#include "core/metrics/decisions.h"

namespace core {

class Model;

/// How large a model's error tends to be at each size of prediction: a line through two points, which never falls
/// below the lower one.
struct ErrorTrend {
    double from = 0;
    double to = 0;
    double errorAtFrom = 1;
    double errorAtTo = 1;

    [[nodiscard]] double at(double prediction) const;
};

/// Makes a prediction interval, which reaches factor × trend × trees^power to either side of the prediction.
struct IntervalRule {
    double level = 0; ///< The share of true values that it is to cover.
    double factor = 1;
    ErrorTrend trend;
    /// Predicts, from the features, by what factor the error exceeds the trend. Null if `power` is 0.
    std::shared_ptr<const Model> trees;
    double power = 0;
    bool staysAboveZero = false; ///< No training value was negative, so no bound is unless the prediction is.

    /// `excess` is what the trees say.
    [[nodiscard]] double reach(double prediction, double excess) const;
};

/// What turns a model's numbers into something to act on. It is fitted with the model, and saved in its card.
struct DecisionRule {
    std::optional<Threshold> threshold;
    std::optional<IntervalRule> interval;
    std::optional<ErrorCosts> costs; ///< That the threshold was chosen for, and that new rows are scored by.

    /// Gives the threshold or the intervals to what the model predicted for these rows. With `blockSizes`, prediction b
    /// is for the next blockSizes[b] rows.
    void apply(Predictions& predicted, const Table& table, IndexSpan rows, IndexSpan blockSizes = {}) const;

    /// An object, which is empty if the rule is.
    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives.
    [[nodiscard]] static DecisionRule fromJson(const JsonValue& json);
};

} // namespace core
