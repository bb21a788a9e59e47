#pragma once

#include "core/base/random.h"
#include "core/validation/run.h"

/// The steps of reduceFolds that score a run's folds.
namespace core {

/// For regression and classes.
void assessValues(Run& run, const Control& control);
void assessRanking(Run& run, const Control& control);

/// Around `centre`, from how the folds' scores vary.
[[nodiscard]] Intervals intervalsOverFolds(const Scores& centre, std::span<const Scores> folds, double testToTrain);
/// Around `centre`, from how scores vary over resamples of the rows.
[[nodiscard]] Intervals intervalsOverResamples(const Scores& centre, std::span<const Scores> resamples);
/// How many resamples a single test of so many rows gets. None past 100,000 rows, where the interval is too narrow to
/// be worth the wait.
[[nodiscard]] std::size_t resampleCount(std::size_t rows);
/// `count` positions below `count`, drawn with replacement.
[[nodiscard]] Indices resample(std::size_t count, Random& random);

} // namespace core
