#pragma once

#include "app/cli/command.h"

namespace cli {

/// Throws InputError unless plots can be drawn in this format, and have a folder.
void requireDrawable(const std::string& format, const std::string& folder, const Context& context);

/// --plots and --out, for a command that writes nothing but plots there.
class PlotOutput {
public:
    void declare(Arguments& arguments);
    [[nodiscard]] bool isWanted() const { return !m_format.empty() || !m_folder.empty(); }
    /// Call it before long work. Throws InputError or RunError.
    void check(const Context& context) const;
    /// Draws those that are not empty, and lists their files in the report.
    void draw(const std::vector<core::Figure>& figures, Report& report, const Context& context) const;

private:
    [[nodiscard]] std::string format() const { return m_format.empty() ? "png" : m_format; }

    std::string m_format;
    std::string m_folder;
};

} // namespace cli
