#pragma once

#include "core/validation/ranked_groups.h"

/// Intervals for what was tested only once, from resamples of its held-out rows.
namespace core {

/// Held-out samples that are scored together: a fold or, in ranking, one task's part of it.
struct TestSet {
    Predictions predicted;
    Numbers targets;
    std::optional<std::size_t> task;
};

[[nodiscard]] TestSet testSetOf(const Dataset& data, const RankedGroup& group);
/// Those of a fold that can be scored.
[[nodiscard]] std::vector<TestSet> testSetsOf(const Dataset& data, const FoldResult& fold);

/// How many resamples of so many rows keep within a budget of rows scored: from 20 to 200.
[[nodiscard]] std::size_t resampleCount(std::size_t rows, std::size_t budget);

/// For each of `count` resamples, the run's scores averaged over the sets. Equal seeds draw the same rows from equal
/// sets, so that the resamples of two runs can be paired.
[[nodiscard]] std::vector<Scores> bootstrapScores(const Run& run, std::span<const TestSet> sets, std::size_t count,
                                                  std::uint64_t seed, const Control& control);

} // namespace core
