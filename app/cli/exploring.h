#pragma once

#include "app/cli/options.h"
#include "app/cli/plot_output.h"
#include "core/data/dataset.h"

namespace cli {

/// The part of `inspect` that the window has on its Explore page.
class ExploringOptions {
public:
    void declare(Arguments& arguments);
    /// Call it before the files are read. Throws InputError or RunError.
    void check(const InputOptions& input, const Context& context) const;
    /// Does what was asked for, if anything was. `data` is null if the roles cannot be applied.
    void addTo(Report& report, const core::SharedTable& table, const core::Dataset* data, const core::Roles& given,
               const Context& context) const;

private:
    [[nodiscard]] bool choosesColumns() const {
        return !(m_x + m_y + m_colour).empty() || m_logX || m_logY || m_shares || m_density;
    }

    bool m_explores = false;
    std::string m_where;
    bool m_distinct = false;
    std::string m_savedRows;
    PlotOutput m_plots;
    std::string m_x;
    std::string m_y;
    std::string m_colour;
    bool m_logX = false;
    bool m_logY = false;
    bool m_shares = false;
    bool m_density = false;
};

} // namespace cli
