#include "app/cli/run_report.h"
#include "core/validation/cross_validation.h"

namespace cli {
namespace {

class Cv final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "Tables, tuners' logs, or folders of them");
        m_output.declare(arguments);
        m_options.declareSplit(arguments);
        m_options.declareModel(arguments);
        m_options.input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_output.check(m_options.input, context);
        m_options.settings.learningCurves |= !m_output.plotFormat.empty();
        const core::SharedTable table = m_options.input.read(context.control.part(0, 0.05));
        const core::SharedRun run =
            core::runExperiment(table, m_options.experiment(context), context.control.part(0.05, 1));
        Report report = reportRun(*run);
        m_output.write(run, report, context);
        return report;
    }

private:
    ExperimentOptions m_options;
    RunOutput m_output;
};

} // namespace

CommandEntry cvCommand() {
    return {"cv", "Cross-validate a model", std::make_unique<Cv>()};
}

} // namespace cli
