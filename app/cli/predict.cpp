#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "core/io/formats.h"
#include "core/io/saving.h"
#include "core/models/model_file.h"
#include "core/report/decision_tables.h"
#include "core/report/explanation_tables.h"
#include "core/report/new_rows.h"
#include "core/report/result_json.h"
#include "core/settings/mentions.h"
#include "core/validation/decision_notes.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Predict final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("MODEL", m_model, "Saved by train, or by XGBoost as JSON");
        arguments.positional("FILE", m_input.files, "The rows to predict; columns are matched by name");
        arguments.text("--out", "CSV|XLSX", m_path, "Where to save the predictions (default: print the first ones)");
        arguments.count("--row", m_row, "Also explain this row, from 0");
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        const core::SharedModel model = core::loadModel(m_model);
        m_input.protectFrom(m_path);
        InputOptions{.files = {m_model}}.protectFrom(m_path);
        core::requireWritable({m_path});
        const auto table = std::make_shared<const core::Table>(
            core::readTable(m_input.files, m_input.readOptions(), context.control.part(0, 0.4), model->card().schema));
        const core::NewRows rows =
            core::predictNewRows(model, table, m_input.roles, false, context.control.part(0.4, 0.8), context.debug);
        const core::Sheet sheet = rows.sheet();
        Report report{{{"rows", sheet.rows}, {"kind", core::kindNames(model->card().kind)}},
                      m_path.empty()
                          ? layOut(sheet)
                          : fmt::format("Wrote {} to {}.\n", core::counted(sheet.rows, "prediction"), m_path),
                      rows.predicted.warnings};
        core::addDecision(report.json, model->card());
        if (const std::string note = core::decisionNote(model->card()); !note.empty())
            report.text += core::wordAsOptions(note) + '\n';
        if (rows.scored) {
            const core::ResultJson scores = core::resultJson(*rows.scored);
            for (const char* key : {"metrics", "intervals", "baseline"}) report.json[key] = scores.at(key);
            report.text += fmt::format("\n{}\n\n{}", core::wordAsOptions(rows.verdict()), layOut(rows.scoresSheet()));
        }
        if (m_row) {
            const core::RowExplanation row = rows.explain(*m_row, nullptr, context.control.quiet());
            report.json.update({{"output", row.output},
                                {"base", row.base},
                                {"contributions", core::resultJson(core::contributionsSheet(row))}});
            report.text += fmt::format("\nRow {}\n{}\n\n{}\n{}", row.row, rows.describe(row.row),
                                       core::contributionsFigure(row).caption, layOut(core::contributionsSheet(row)));
        }
        if (!m_path.empty()) core::saveSheet(m_path, sheet, context.control.part(0.8, 1));
        return report;
    }

private:
    InputOptions m_input;
    std::string m_model;
    std::string m_path;
    std::optional<std::size_t> m_row;
};

} // namespace

CommandEntry predictCommand() {
    return {"predict", "Apply a saved model to new rows", std::make_unique<Predict>()};
}

} // namespace cli
