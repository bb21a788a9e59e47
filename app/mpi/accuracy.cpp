#include "app/cli/options.h"
#include "core/cluster/jobs/shared_accuracy.h"
#include "core/io/formats.h"
#include "core/models/model_file.h"

#include <fmt/core.h>

namespace mpi {
namespace {

class Accuracy final : public cli::Command {
public:
    void declare(cli::Arguments& arguments) override {
        arguments.positional("MODEL", m_model, "A classifier that train saved");
        arguments.positional("FILE", m_input.files, "Rows with their true classes; columns are matched by name");
        m_input.declare(arguments);
    }

    cli::Report run(const cli::Context& context) override {
        const core::SharedModel model = core::loadModel(m_model);
        const auto table = std::make_shared<const core::Table>(
            core::readTable(m_input.files, m_input.readOptions(), context.control.part(0, 0.3), model->card().schema));
        cli::Report report;
        const core::Accuracy accuracy = core::accuracyOn(*model, table, m_input.roles, *context.services.team,
                                                         report.warnings, context.control.part(0.3, 1));
        const auto [correct, total] = accuracy.counts();
        report.json = {{"metrics", {{"accuracy", accuracy.evaluate()}}}, {"correct", correct}, {"total", total}};
        report.text = fmt::format("Accuracy {}%: {} of {} are right.\n",
                                  core::formatFixed(100 * accuracy.evaluate(), 2), correct, total);
        return report;
    }

private:
    cli::InputOptions m_input;
    std::string m_model;
};

} // namespace

cli::CommandEntry accuracyCommand() {
    return {"accuracy", "Test a saved classifier, with the rows divided among the ranks", std::make_unique<Accuracy>()};
}

} // namespace mpi
