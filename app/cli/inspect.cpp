#include "app/cli/exploring.h"
#include "app/cli/terminal.h"
#include "core/base/parallel.h"
#include "core/data/checks.h"
#include "core/data/profile.h"

#include <fmt/core.h>

namespace cli {
namespace {

void addColumns(Report& report, const core::Table& table, const core::Control& control) {
    std::vector<core::ColumnProfile> profiles(table.columns.size());
    core::parallelFor(profiles.size(), control.quiet(), [&](std::size_t index, const core::Control&) {
        profiles[index] = core::profileColumn(table.columns[index]);
    });
    std::vector<std::vector<core::Cell>> lines;
    report.json["columns"] = Json::array();
    for (const core::Column& column : table.columns) {
        const core::ColumnProfile& profile = profiles[lines.size()];
        const std::string type = core::columnTypeNames(column.type);
        report.json["columns"].push_back(
            {{"name", column.name}, {"type", type}, {"missing", profile.missing}, {"values", profile.summary}});
        lines.push_back({column.name, type, double(profile.missing), profile.summary});
    }
    report.text += '\n' + layOut(core::Sheet::fromRows({"column", "type", "missing", "values"}, std::move(lines)));
    if (!table.sparse) return;
    report.json["sparse"] = {{"columns", table.sparse->width}, {"entries", table.sparse->values.size()}};
    report.text += fmt::format("and {} with {}\n", core::counted(table.sparse->width, "sparse column"),
                               core::counted(table.sparse->values.size(), "entry", "entries"));
}

Json countsOf(const core::TaskProfile& task) {
    return {{"trials", task.trials},
            {"failed", task.failed},
            {"best_seconds", task.inSeconds ? task.best : core::undefined},
            {"repeated", task.repeats},
            {"failures", task.causes},
            {"pending", task.pending},
            {"pruned", task.pruned}};
}

void addTasks(Report& report, const core::Dataset& data) {
    const std::vector<core::TaskProfile> tasks = core::profileTasks(data);
    report.json["tasks"] = tasks.size();
    report.json.update(countsOf(core::totalOf(tasks)));
    for (const core::TaskProfile& task : tasks) {
        Json json{{"name", task.name}, {"best", task.best}};
        json.update(countsOf(task));
        report.json["per_task"].push_back(std::move(json));
    }
    report.text += '\n' + layOut(core::taskProfileSheet(tasks));
}

void addRoles(Report& report, const core::Dataset& data, bool debug) {
    const core::Findings findings = core::featureFindings(*data.table, data.features, data.rows);
    if (debug && !findings.empty()) throw core::FindingsError(findings);
    const auto infinite = std::ranges::find(findings, core::FindingKind::NonFinite, &core::Finding::kind);
    if (infinite != findings.end()) report.warnings.push_back(infinite->describe());
    core::append(report.warnings, data.warnings);
    report.json["kind"] = core::kindNames(data.kind);
    report.json["target"] = data.targetName();
    if (core::hasClasses(data.kind)) report.json["classes"] = data.classes;
    report.text += fmt::format("Target: {} ({})\n", data.targetName(), core::kindNames(data.kind));
    if (data.isTrialLog()) addTasks(report, data);
}

class Inspect final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_input.files, "Tables, tuners' logs, or folders of them");
        m_exploring.declare(arguments);
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_exploring.check(m_input, context);
        const core::SharedTable table = m_input.read(context.control);
        Report report{{{"format", table->format}, {"rows", table->rows()}, {"detected", table->detected}},
                      fmt::format("{}, {}{}{}\n", table->format, core::counted(table->rows(), "row"),
                                  table->detected.empty() ? "" : "; ", core::joined(table->detected, ", ")),
                      table->warnings};
        core::append(report.warnings, core::strayWarnings(*table));
        std::optional<core::Dataset> data;
        try {
            data = core::makeDataset(table, m_input.roles, context.debug);
            addRoles(report, *data, context.debug);
        } catch (const core::InputError& error) {
            // A table is worth describing even if the guessed target is of no use.
            if (context.debug || m_input.roles != core::Roles{}) throw;
            const std::string cell = error.location().describe({}); // A stray label has had its warning.
            if (error.location().line > 0)
                std::erase_if(report.warnings, [&](const std::string& warning) { return warning.starts_with(cell); });
            report.warnings.emplace_back(error.what());
        }
        addColumns(report, *table, context.control);
        m_exploring.addTo(report, table, data ? &*data : nullptr, m_input.roles, context);
        return report;
    }

private:
    InputOptions m_input;
    ExploringOptions m_exploring;
};

} // namespace

CommandEntry inspectCommand() {
    return {"inspect", "Say what a file holds", std::make_unique<Inspect>()};
}

} // namespace cli
