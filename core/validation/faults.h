#pragma once

#include "core/base/finding.h"
#include "core/validation/run.h"

/// Faults that are put into a run on purpose, to show how the ordinary checks find them.
namespace core {

enum class InjectedFault { NanLabel, InfiniteCell, LogOfZero, HugeLearningRate, TransposedWeights, FoldRecordedTwice };
inline constexpr Names<InjectedFault, 6> injectedFaultNames{
    "fault",
    {"nan_label", "infinite_cell", "log_of_zero", "huge_learning_rate", "transposed_weights", "fold_recorded_twice"}};

struct FaultInfo {
    std::string_view title;
    std::string_view description; ///< A sentence on what is done.
};

[[nodiscard]] const FaultInfo& infoOf(InjectedFault fault);

/// A table and an experiment, one of which has been spoilt.
struct FaultyRun {
    InjectedFault fault{};
    SharedTable table; ///< A copy, if the fault is in the data.
    Experiment experiment;

    /// Throws as runExperiment does. If no check objects, as may be without debug mode, the Run warns of the fault.
    [[nodiscard]] SharedRun run(const Control& control = {}) const;
    /// Runs it, and returns what the checks found in place of throwing that.
    [[nodiscard]] Findings findings(const Control& control = {}) const;
};

/// A fault of networks replaces any other model by mlp. Throws InputError if the data has no place for the fault.
[[nodiscard]] FaultyRun inject(InjectedFault fault, const SharedTable& table, Experiment experiment);

} // namespace core
