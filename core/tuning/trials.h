#pragma once

#include "core/data/trial_states.h"

#include <algorithm>

namespace core::tuning {

/// A knob and the columns that hold its values: one, or for a split one per factor.
struct KnobLayout {
    std::string name;
    KnobKind kind = KnobKind::Value;
    Strings columns;
    /// It stands for the parts of a schedule that are no knobs: it tells configurations apart and predicts nothing.
    bool isFingerprint = false;
    std::optional<DeclaredRange> range;
};

/// One task's configurations, with their costs if they were measured.
struct Trials {
    Location source;
    std::string task;
    std::vector<KnobLayout> knobs;
    std::vector<Column> columns;      ///< Of the knobs, with one value per trial.
    Strings unusedKnobs;              ///< Columns that are empty in all of these trials.
    Indices rows;                     ///< Where each trial is in its table.
    std::vector<std::uint32_t> lines; ///< And in its file.
    Numbers costs;                    ///< NaN unless the trial is complete. Empty for candidates.
    std::string costName;
    Direction direction = Direction::Minimize;
    bool inSeconds = false;
    Strings warnings;
    std::vector<TrialState> states; ///< One per cost.
    bool areRunTimes = false;
    bool hasOldFingerprints = false; ///< From a study of format 1, so they match no other file's.
    // How the cells were read.
    bool hasDecimalComma = false;
    Strings textColumns;
    Strings missingWords;

    /// The rows of the leaders that `tune` measured again. No single lucky run displaces them as the winner.
    Indices confirmedRows;

    [[nodiscard]] bool isConfirmed(std::size_t trial) const {
        return std::ranges::count(confirmedRows, rows[trial]) > 0;
    }
    [[nodiscard]] std::size_t size() const { return rows.size(); }
    /// The column of that name in any letter case, or null.
    [[nodiscard]] const Column* find(std::string_view name) const;
    /// Whether they are schedules, as Ansor's and MetaSchedule's are, whose parts cannot be combined freely.
    [[nodiscard]] bool areSchedules() const;
    [[nodiscard]] bool isText(std::string_view column) const;

    /// Without the pending and the pruned.
    [[nodiscard]] Trials finished() const;
    /// Without those that ended before they had drawn every knob that the complete trials always have.
    [[nodiscard]] Trials fullyDrawn() const;
};

/// The finished trials of each task, largest first. Throws InputError unless the data has costs, a direction and knobs.
[[nodiscard]] std::vector<Trials> trialsByTask(const Dataset& data);
/// The same in the order of the data's tasks, with those that have no knobs.
[[nodiscard]] std::vector<Trials> trialsOfEveryTask(const Dataset& data);

/// All trials of the task of that name or else, with a warning if there are others, of the largest. One that ended
/// before it drew any knob is left out, so there may be none.
[[nodiscard]] Trials trialsOf(const Dataset& data, const std::string& task = {});

/// The configurations in a table of knobs or in a log, without any cost. Columns that have one of the `roles` are no
/// knobs; the table need not have them. Of several tasks it takes the one named `task`, or else the largest.
[[nodiscard]] Trials candidatesOf(const SharedTable& table, const Roles& roles, const std::string& task = {});

} // namespace core::tuning
