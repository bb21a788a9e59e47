#include "app/cli/answer_output.h"

#include "app/cli/terminal.h"
#include "core/io/saving.h"

#include <fmt/core.h>

namespace cli {

core::SharedDataset readTrials(InputOptions& input, const Context& context, core::Strings& warnings,
                               const std::vector<core::Measurement>& objectives) {
    const core::SharedTable table = input.read(context.control);
    auto data = std::make_shared<const core::Dataset>(
        core::makeDataset(table, core::tuning::rolesForObjectives(*table, input.roles, objectives)));
    core::append(warnings, table->warnings);
    core::append(warnings, data->warnings);
    return data;
}

void AnswerOutput::declare(Arguments& arguments) {
    arguments.text("--export", "FILE", m_table, "Save the table as CSV, or as a workbook if FILE ends in .xlsx");
    m_plots.declare(arguments);
}

void AnswerOutput::check(const core::Strings& inputs, const std::string& otherOutput, const Context& context) const {
    for (const std::string& path : {m_table, otherOutput}) InputOptions{.files = inputs}.protectFrom(path);
    const bool isFolder = otherOutput.ends_with('/') || std::filesystem::is_directory(otherOutput);
    core::requireWritable({m_table, isFolder ? "" : otherOutput});
    if (m_plots.isWanted()) m_plots.check(context);
}

void AnswerOutput::write(const core::Sheet& sheet, const std::function<std::vector<core::Figure>()>& figures,
                         Report& report, const Context& context) const {
    report.text += '\n' + layOut(sheet, 200);
    if (m_plots.isWanted()) m_plots.draw(figures(), report, context);
    if (m_table.empty()) return;
    core::saveSheet(m_table, sheet, context.control.quiet());
    report.text += fmt::format("\nWrote {}.\n", m_table);
}

} // namespace cli
