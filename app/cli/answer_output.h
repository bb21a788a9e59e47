#pragma once

#include "app/cli/options.h"
#include "app/cli/plot_output.h"
#include "core/tuning/analysis/trade_off.h"

/// What `best` and `diff` share.
namespace cli {

/// Adds the warnings of reading.
[[nodiscard]] core::SharedDataset readTrials(InputOptions& input, const Context& context, core::Strings& warnings,
                                             const std::vector<core::Measurement>& objectives = {});

/// --export, --plots and --out.
class AnswerOutput {
public:
    void declare(Arguments& arguments);
    /// Call it before long work. Throws InputError or RunError.
    void check(const core::Strings& inputs, const std::string& otherOutput, const Context& context) const;
    /// Prints the sheet, and writes what was asked for. `figures` is called only if plots are.
    void write(const core::Sheet& sheet, const std::function<std::vector<core::Figure>()>& figures, Report& report,
               const Context& context) const;

private:
    std::string m_table;
    PlotOutput m_plots;
};

} // namespace cli
