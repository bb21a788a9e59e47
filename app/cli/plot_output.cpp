#include "app/cli/plot_output.h"

#include <fmt/core.h>

namespace cli {

void requireDrawable(const std::string& format, const std::string& folder, const Context& context) {
    if (format != "png" && format != "svg" && format != "pdf") throw core::InputError("--plots takes png, svg or pdf.");
    if (folder.empty()) throw core::InputError("Plots need a folder to go to (--out).");
    if (!context.services.paint) throw core::InputError("This program draws no plots. Leave out --plots.");
}

void PlotOutput::declare(Arguments& arguments) {
    arguments.section("Plots");
    arguments.text("--plots", "png|svg|pdf", m_format, "Draw the plots, in this format");
    arguments.text("--out", "DIR", m_folder, "Where they go");
}

void PlotOutput::check(const Context& context) const {
    if (!isWanted()) return;
    requireDrawable(format(), m_folder, context);
    core::requireWritableFolder(m_folder, {format()});
}

void PlotOutput::draw(const std::vector<core::Figure>& figures, Report& report, const Context& context) const {
    core::Strings files;
    for (const core::Figure& figure : figures) {
        context.control.check();
        if (figure.isEmpty())
            report.warnings.push_back(
                fmt::format("The plot {} is empty. {}", core::inQuotes(figure.name), figure.caption));
        else
            context.services.drawFigure(figure, files.emplace_back(std::filesystem::path(m_folder) /
                                                                   fmt::format("{}.{}", figure.name, format())));
    }
    report.json["files"] = files;
    report.text += fmt::format("\nWrote {} to {}.\n", core::counted(files.size(), "file"), m_folder);
}

} // namespace cli
