#include "app/cli/run_report.h"
#include "core/validation/cross_validation.h"
#include "core/validation/given_guess.h"
#include "core/validation/ranked_groups.h"

namespace cli {
namespace {

class Score final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "A table with the truth and the predictions");
        arguments.settings(core::Section::Given, m_options.settings);
        m_output.declare(arguments);
        m_options.declareScoring(arguments);
        m_options.input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_output.check(m_options.input, context);
        const core::SharedTable table = m_options.input.read(context.control.part(0, 0.7));
        const bool guesses = !m_options.settings.judgesGiven();
        const core::Experiment experiment = guesses ? core::withGuessedPredictions(table, m_options.experiment(context))
                                                    : m_options.experiment(context);
        const core::SharedRun run = core::runExperiment(table, experiment, context.control.part(0.7, 1));
        Report report = reportRun(*run);
        if (guesses) report.warnings.insert(report.warnings.begin(), core::describeGuess(experiment));
        if (run->data->kind == core::Kind::Ranking) report.json["recall_curve"] = core::pickCurve(*run).mean;
        m_output.write(run, report, context);
        return report;
    }

private:
    ExperimentOptions m_options;
    RunOutput m_output;
};

} // namespace

CommandEntry scoreCommand() {
    return {"score", "Judge predictions that were made elsewhere", std::make_unique<Score>()};
}

} // namespace cli
