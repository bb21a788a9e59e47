#pragma once

#include "app/cli/options.h"
#include "core/validation/run.h"

namespace cli {

/// The verdict and the metrics, as `cv` and `score` print them.
[[nodiscard]] Report reportRun(const core::Run& run);

/// Where a run's files go.
struct RunOutput {
    std::string folder;
    std::string plotFormat;

    core::ReadOptions reading; ///< Of the input that was checked. The study keeps them.

    void declare(Arguments& arguments,
                 const std::string& help = "Write predictions.csv, rows.csv, folds.csv and study.foldsight here");
    /// Before the work starts: throws if the files could not be written.
    void check(const InputOptions& input, const Context& context);
    /// Adds their paths to the report.
    void write(const core::SharedRun& run, Report& report, const Context& context) const;
    void announce(const core::Strings& files, Report& report) const;
};

} // namespace cli
