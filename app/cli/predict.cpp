#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "core/io/formats.h"
#include "core/models/model_file.h"
#include "core/validation/final_model.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Predict final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("MODEL", m_model, "Saved by train, or by XGBoost as JSON");
        arguments.positional("FILE", m_input.files, "The rows to predict; columns are matched by name");
        arguments.text("--out", "CSV", m_path, "Where to save the predictions (default: print the first ones)");
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        const core::SharedModel model = core::loadModel(m_model);
        m_input.protectFrom(m_path);
        InputOptions{.files = {m_model}}.protectFrom(m_path);
        core::requireWritable({m_path});
        const auto table = std::make_shared<const core::Table>(
            core::readTable(m_input.files, m_input.readOptions(), context.control.part(0, 0.4), model->card().schema));
        const auto [sheet, warnings] =
            core::predictTable(*model, table, m_input.roles, context.control.part(0.4, 0.8), context.debug);
        Report report{{{"rows", sheet.rows}, {"kind", core::kindNames(model->card().kind)}}, layOut(sheet), warnings};
        if (m_path.empty()) return report;
        core::writeCsv(m_path, sheet, context.control.part(0.8, 1));
        report.text = fmt::format("Wrote {} to {}.\n", core::counted(sheet.rows, "prediction"), m_path);
        return report;
    }

private:
    InputOptions m_input;
    std::string m_model;
    std::string m_path;
};

} // namespace

CommandEntry predictCommand() {
    return {"predict", "Apply a saved model to new rows", std::make_unique<Predict>()};
}

} // namespace cli
