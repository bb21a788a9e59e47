#pragma once

#include "core/data/profile.h"
#include "core/tuning/trials.h"

namespace core::tuning {

/// One task of a log, with its trials put in order.
struct TunedTask {
    Trials trials; ///< The finished ones.
    TaskProfile profile;
    Indices configurations; ///< Per trial: a number that identical configurations share.
    /// The best trial of each configuration that succeeded, best first. Of equals the earlier comes first.
    Indices ranking;
    Numbers bestSoFar; ///< Per trial; undefined before the first success.

    [[nodiscard]] const std::string& name() const { return profile.name; }
    [[nodiscard]] bool hasWinner() const { return !ranking.empty(); }
    [[nodiscard]] double best() const { return hasWinner() ? bestSoFar.back() : undefined; }
    /// How many times worse `cost` is than `other`. Undefined unless both are above 0.
    [[nodiscard]] double slowdown(double cost, double other) const;
    /// With its unit, if it has one.
    [[nodiscard]] std::string spell(double cost) const;
};

/// What the analyses of a log start from. None of them needs a model.
struct TunedLog {
    SharedDataset data;
    std::vector<TunedTask> tasks; ///< In the log's order.

    /// Throws InputError unless the data has costs and a direction.
    [[nodiscard]] static TunedLog of(SharedDataset dataset, const Control& control = {});
    /// Tables that were opened together are one task, unless a column says otherwise. This makes each file a task, and
    /// returns any other data as it is.
    [[nodiscard]] static SharedDataset withFilesAsTasks(const SharedDataset& dataset);

    [[nodiscard]] const Table& table() const { return *data->table; }
    [[nodiscard]] bool inSeconds() const;
    /// The lowest of the tasks' best costs, to choose a unit by.
    [[nodiscard]] double leastBest() const;
    /// The first of those with the most trials.
    [[nodiscard]] std::size_t largestTask() const;
};

} // namespace core::tuning
