#pragma once

#include "core/base/random.h"
#include "core/data/dataset.h"

/// Ways to divide any samples of a dataset, for cross-validation and for a learner that splits its own training rows.
/// None looks at a sample that it was not given, and none cuts a block, since a block is one sample.
namespace core {

/// The samples to train on and those to test on. Both are ascending, and a sample may be in neither.
struct Fold {
    Indices training;
    Indices test;
};

/// Sets of samples that must stay on one side of a split.
using Units = std::vector<Indices>;

/// A unit for each configuration of a trial log, or else for each sample. They are in order of first occurrence.
[[nodiscard]] Units configurationUnits(const Dataset& data, IndexSpan samples);
/// A unit for each group. Groups that share a configuration of a trial log are one.
[[nodiscard]] Units groupUnits(const Dataset& data, IndexSpan samples);

/// Each fold's samples. The units are dealt out in turn, one class or task after another, so that any two folds differ
/// by at most one unit of each.
[[nodiscard]] std::vector<Indices> dealStratified(const Dataset& data, const Units& units, std::size_t folds,
                                                  Random random);
/// Each fold's samples. Each unit, in random order, goes to the fold that is smallest so far.
[[nodiscard]] std::vector<Indices> dealBalanced(const Units& units, std::size_t folds, Random random);

/// Up to `count` folds of the ascending `samples`, or none if they are too few to split. Groups and identical trials
/// are not cut. Every fold trains on every class, so the last samples of a rare class are never tested. Samples that
/// weigh 0 are left out. With a time role the folds test the later half in stretches, the latest first, each after all
/// that it trains on. They pass over the samples of a class that has not occurred by then. A `gap` orders them
/// too, and leaves so many rows out before each stretch, or fewer where that would take over half of its training.
[[nodiscard]] std::vector<Fold> innerFolds(const Dataset& data, IndexSpan samples, std::size_t count, Random random,
                                           std::size_t gap = 0);
/// One such fold, which tests about `share` of the samples or groups: with a time role, the latest. Its test is empty
/// if they are too few to split.
[[nodiscard]] Fold innerHoldOut(const Dataset& data, IndexSpan samples, double share, Random random,
                                std::size_t gap = 0);

} // namespace core
