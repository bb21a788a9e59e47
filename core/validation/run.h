#pragma once

#include "core/metrics/picks.h"
#include "core/metrics/scores.h"
#include "core/metrics/statistics.h"
#include "core/models/kinds.h"
#include "core/validation/fold.h"
#include "core/validation/recorder.h"
#include "core/validation/shift.h"

namespace core {

/// 95% intervals. A metric that has none is absent.
using Intervals = std::map<Metric, Interval>;

/// How well something was predicted, and what to hold that against.
struct Assessment {
    Scores scores;
    Intervals intervals;
    Scores baseline; ///< Of the training rows' class shares or mean or, in ranking, of a random order.
    Scores ceiling;  ///< What a perfect model could expect, given the noise of repeated timings. Empty without them.
};

/// One task of a ranking dataset. With too few trials, or no two that differ, it has counts and no scores.
struct TaskResult : Assessment {
    std::size_t samples = 0;
    std::size_t failed = 0;
    std::size_t skippedFolds = 0; ///< Those in which it was tested but could not be scored.
    Indices tiedWithBest;         ///< The other samples whose timings cannot be told from the best one's.
    std::size_t scoredFolds = 0;
    std::size_t constantFolds = 0; ///< The scored ones in which all its samples got the same prediction.

    [[nodiscard]] bool allFailed() const { return failed == samples; }
};

struct Run;
using SharedRun = std::shared_ptr<const Run>;

/// The results of an experiment. It is immutable once made, and any thread may read it.
struct Run : Assessment {
    SharedDataset data;
    Experiment experiment;         ///< As in the Plan.
    std::size_t foldsPlanned = 0;  ///< Over all repeats.
    std::vector<SharedFold> folds; ///< In index order. While the run is under way, those that have finished.
    std::vector<Scores> foldScores;
    std::vector<Scores> foldBaselines;
    std::vector<TaskResult> tasks; ///< In ranking, one for each of the dataset's.
    Indices tested;                ///< The samples that `rows` covers, ascending.
    /// In ranking, a prediction is a percentile within its fold and task, and a trial's truth is its speed relative to
    /// the best of its task.
    Aggregate rows;
    Strings warnings;
    SharedRun counterpart;          ///< The same experiment on another split; see counterpartOf.
    std::optional<FileShift> shift; ///< Of the test file, if the run is judged on one.

    [[nodiscard]] bool isComplete() const { return folds.size() == foldsPlanned; }
    [[nodiscard]] RecallRule recallRule() const {
        return experiment.asOriginal ? RecallRule::AsOriginal : RecallRule::Exact;
    }
    /// The metric to judge it by first: the experiment's, or else its kind's.
    [[nodiscard]] Metric headline() const;
    /// The run whose scores to expect in practice: for shuffled folds of a log, the counterpart if it has a score.
    [[nodiscard]] const Run& inPractice() const;
    /// By the experiment's rules. In ranking, the samples are all of `task`.
    [[nodiscard]] Scores score(const Predictions& predicted, NumberSpan targets,
                               std::optional<std::size_t> task = {}) const;
    /// The learner's name, or that of the column of given predictions.
    [[nodiscard]] std::string modelName() const;
    /// Such as "5 shuffled folds × 3 repeats".
    [[nodiscard]] std::string describeSplit() const;
    /// The ratio of held-out to training samples in a mean fold.
    [[nodiscard]] double testToTrain() const;
};

/// A metric's value, or undefined if it has none.
[[nodiscard]] double valueOf(const Scores& scores, Metric metric);

/// Per sample, what Run::rows calls the truth.
[[nodiscard]] Numbers truthOf(const Dataset& data);

/// Reduces a plan's folds, which are in index order and at least one. A null fold has not finished: the Run then
/// covers the others, and has no intervals. Throws Cancelled, or RecorderError if the folds do not fit together.
[[nodiscard]] Run reduceFolds(const Plan& plan, std::vector<SharedFold> folds, const Control& control = {});

} // namespace core
