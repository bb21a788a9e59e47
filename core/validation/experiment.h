#pragma once

#include "core/data/roles.h"
#include "core/metrics/decisions.h"
#include "core/models/learner.h"

namespace core {

enum class Split {
    Shuffled, ///< Stratified by class or task.
    Grouped,  ///< No group is cut.
    ByTask,   ///< No task is cut, so every test is on unseen tasks.
    Later,    ///< One test, on the last 30% of the rows or of each task's configurations.
    Rolling,  ///< Each fold tests one stretch of time, and trains on all before it.
};
inline constexpr Names<Split, 5> splitNames{"split", {"shuffled", "grouped", "by-task", "later", "rolling"}};

[[nodiscard]] inline bool followsTime(std::optional<Split> split) {
    return split == Split::Later || split == Split::Rolling;
}

/// Predictions that were made elsewhere and stand in the table.
struct GivenPredictions {
    /// One column of values, scores, labels or probabilities of class 1; or one column of probabilities per class; or
    /// the prefix that those share.
    Strings columns;
    bool areCosts = false; ///< Lower is better.

    bool operator==(const GivenPredictions&) const = default;
};

/// What is to be made of the predictions: a threshold between two classes, or intervals round numbers.
struct DecisionSettings {
    std::string positive; ///< The class that the threshold flags. If empty, the second in sorted order.
    std::optional<double> threshold;
    std::optional<double> falseAlarmCost; ///< With the cost of a miss, it has the threshold chosen.
    std::optional<double> missCost;
    std::optional<double> interval; ///< The share of true values that the intervals are to cover.

    [[nodiscard]] std::optional<ErrorCosts> costs() const {
        return falseAlarmCost && missCost ? std::optional(ErrorCosts{*falseAlarmCost, *missCost}) : std::nullopt;
    }
    [[nodiscard]] bool setsThreshold() const { return !positive.empty() || threshold || falseAlarmCost || missCost; }
    bool operator==(const DecisionSettings&) const = default;
};

/// Everything but the training data that decides the result of a run.
struct Experiment {
    Roles roles;
    std::optional<Split> split; ///< If unset: the fold column if there is one, else the split that suits the roles.
    std::size_t folds = 5;
    std::size_t repeats = 1;
    ModelSettings model;
    GivenPredictions given; ///< If it has columns, they are judged and nothing is trained.
    std::uint64_t seed = 0;
    bool asOriginal = false; ///< Report recall and the multiclass probability as AKG and SageMaker do.
    bool debug = false;
    bool learningCurves = false;
    bool compareSplits = false;   ///< Also run the split that shows how much shuffling flatters the model.
    std::optional<Metric> metric; ///< What the verdict goes by. If unset: accuracy, RMSE or Spearman.
    DecisionSettings decision;
    std::size_t gap = 0;  ///< How many rows before a tested stretch of time are not trained on.
    std::string testFile; ///< In place of a split: all the data is trained on, and this file is judged on.
    SharedTable testRows; ///< That file, once it has been read. A study keeps them.

    [[nodiscard]] bool judgesGiven() const { return !given.columns.empty(); }
    bool operator==(const Experiment&) const = default;
};

} // namespace core
