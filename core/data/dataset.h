#pragma once

#include "core/data/table.h"

namespace core {

/// Gives each sample one of several named values.
struct Partition {
    Indices of; ///< Per sample; empty if the role is not set.
    Strings names;

    [[nodiscard]] bool isSet() const { return !of.empty(); }
};

/// A Table with roles and a kind. Its unit is the sample: a row with a label or, with a block column, a block of rows.
/// Samples are in the order of their times or, without a time role, of the file. Those of a test file come last.
struct Dataset {
    SharedTable table; ///< See working_table.h.
    Roles roles;       ///< With the format's own filled in, and every column spelt as in the table.
    Kind kind = Kind::Regression;
    Indices features; ///< Columns of the table. Its sparse block is features too.

    Indices rows;      ///< The table rows of all samples, one sample after another.
    Indices rowStarts; ///< Sample s has the entries of `rows` from rowStarts[s] up to rowStarts[s + 1].

    /// Per sample: the value, the index of the class, or the raw cost, which is NaN for a failed trial.
    Numbers targets;
    Numbers weights; ///< Per sample; empty if all weigh the same.
    Strings classes; ///< In sorted order, as the user wrote them.
    Partition tasks; ///< Always set in ranking.
    Partition groups;
    Partition givenFolds;
    std::vector<Direction> directions; ///< Per task, in ranking.
    Strings warnings;
    std::optional<std::size_t> timeColumn; ///< Of the table.

    [[nodiscard]] std::size_t size() const { return targets.size(); }
    [[nodiscard]] bool isTrialLog() const { return !roles.cost.empty(); }
    [[nodiscard]] bool hasBlocks() const { return !roles.block.empty(); }
    [[nodiscard]] bool hasTime() const { return timeColumn.has_value(); }
    [[nodiscard]] double timeOf(std::size_t sample) const {
        return table->columns[*timeColumn].values[firstRow(sample)];
    }
    /// The table as it was read, without calendar parts and a test file's rows.
    [[nodiscard]] const SharedTable& source() const;
    /// How many samples are not a test file's.
    [[nodiscard]] std::size_t ownSize() const;
    [[nodiscard]] const std::string& targetName() const { return isTrialLog() ? roles.cost : roles.target; }
    [[nodiscard]] std::size_t firstRow(std::size_t sample) const { return rows[rowStarts[sample]]; }
    [[nodiscard]] IndexSpan rowsOf(std::size_t sample) const;
    [[nodiscard]] Indices rowsOf(IndexSpan samples) const;
    /// For each task among `samples`, the positions in `samples` that belong to it.
    [[nodiscard]] std::vector<Indices> positionsByTask(IndexSpan samples) const;
};

using SharedDataset = std::shared_ptr<const Dataset>;

/// The given roles, completed by those that the format implies and spelt as in the table. Throws InputError for a
/// column that is unknown or has two roles.
[[nodiscard]] Roles resolveRoles(const Table& table, const Roles& given);

/// Throws InputError where the roles cannot be applied, and FindingsError for labels that are no finite numbers.
/// Features that are sure to mislead a model join `roles.ignore`, with a warning; see suspect_features.h.
/// Their cells are not checked here, so that a table with a bad cell can still be looked at; see checks.h.
/// With `nanLabelsAreFindings`, a label written as NaN is a finding and not a missing label.
[[nodiscard]] Dataset makeDataset(const SharedTable& table, const Roles& roles, bool nanLabelsAreFindings = false);
/// As makeDataset, but no feature is left out on suspicion: for roles that were settled before, or features that no
/// model will see. The rows of `test` become the last samples.
[[nodiscard]] Dataset applyRoles(const SharedTable& table, const Roles& roles, bool nanLabelsAreFindings = false,
                                 const SharedTable& test = {});

/// Partitions rows by their cell in a column, in order of first appearance. An empty cell is an InputError.
[[nodiscard]] Partition partitionRows(const Table& table, const std::string& column, IndexSpan rows);

} // namespace core
