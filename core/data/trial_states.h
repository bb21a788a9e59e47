#pragma once

#include "core/data/dataset.h"

/// How the trials of a log ended. Only a complete one has a cost; the target of any other is NaN.
namespace core {

enum class TrialState {
    Complete,
    Failed,
    Pruned,  ///< Stopped early for being unpromising. It has not crashed, but its cost is unknown.
    Pending, ///< Running or waiting.
};

/// The state that a tuner or a script means by a word, such as "ok", "TrialState.PRUNED" or "not_verified".
[[nodiscard]] std::optional<TrialState> parseTrialState(std::string_view word);

struct TrialOutcome {
    TrialState state = TrialState::Complete;
    std::string cause; ///< Of a failure, in the log's own words where it has any.
};

/// Per sample. A tuner's log tells them in its column of failures, and a table by a word in place of the cost or in a
/// column such as "status".
[[nodiscard]] std::vector<TrialOutcome> trialOutcomes(const Dataset& data);

/// Whether the costs of this sample's task are run times, as their unit or their name shows.
[[nodiscard]] bool holdsRunTimes(const Dataset& data, std::size_t sample);

/// For a trial log with its directions set: takes away the costs that measure nothing, each kind with a warning. These
/// are words, run times of 0, and numbers beside a status that is no success.
void discardFalseCosts(Dataset& data);

/// Moves a table's columns of states to `roles.ignore`, since they are no knobs. `roles.keep` overrules it.
void leaveOutStateColumns(Dataset& data);

[[nodiscard]] bool hasUnfinishedTrials(const Dataset& data);

/// What can be learnt from: the data without its pending and pruned trials, and with a warning that counts them.
/// Throws InputError if no trial is left.
[[nodiscard]] Dataset finishedTrials(Dataset data);

} // namespace core
