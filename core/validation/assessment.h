#pragma once

#include "core/validation/bootstrap.h"

/// The steps of reduceFolds that score a run's folds.
namespace core {

/// For regression and classes.
void assessValues(Run& run, const Control& control);
void assessRanking(Run& run, const Control& control);

/// Around `centre`, from how the folds' scores vary.
[[nodiscard]] Intervals intervalsOverFolds(const Scores& centre, std::span<const Scores> folds, double testToTrain);
/// Around `centre`, from how scores vary over resamples of the rows.
[[nodiscard]] Intervals intervalsOverResamples(const Scores& centre, std::span<const Scores> resamples);
/// Resamples of one of the run's test sets. None past 100,000 tested rows, where the interval is too narrow to be worth
/// the wait.
[[nodiscard]] std::vector<Scores> resamplesOf(const Run& run, const TestSet& set, const Control& control);

} // namespace core
