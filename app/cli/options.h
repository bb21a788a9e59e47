#pragma once

#include "app/cli/command.h"
#include "core/data/table.h"
#include "core/io/read_options.h"
#include "core/validation/experiment.h"

/// The groups of options that several commands share.
namespace cli {

/// How to read files, and what their columns are for.
struct InputOptions {
    core::Strings files;
    core::ReadOptions reading;
    core::Roles roles;
    core::SharedTable table; ///< What `read` gave.

    /// The roles and the reading options. The command declares `files` itself.
    void declare(Arguments& arguments);
    void declareReading(Arguments& arguments);

    /// `reading`, with what the roles imply for it.
    [[nodiscard]] core::ReadOptions readOptions() const;
    /// An ignored or kept name with commas in it becomes a list, unless the table has a column of that very name.
    [[nodiscard]] core::SharedTable read(const core::Control& control);
    /// Throws InputError if writing `path` would replace one of `files`.
    void protectFrom(const std::filesystem::path& path) const;
};

/// Everything that makes an Experiment.
struct ExperimentOptions {
    InputOptions input;
    core::Experiment settings;

    void declareSplit(Arguments& arguments);
    void declareModel(Arguments& arguments);
    void declareScoring(Arguments& arguments);

    /// With the roles, the seed and debug mode filled in and, once the input is read, the test file's rows.
    [[nodiscard]] core::Experiment experiment(const Context& context) const;
};

} // namespace cli
