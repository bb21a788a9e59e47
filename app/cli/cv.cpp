#include "app/cli/run_report.h"
#include "core/study/study_file.h"
#include "core/validation/cross_validation.h"
#include "core/validation/faults.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Cv final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "Tables, tuners' logs, or folders of them");
        m_output.declare(arguments);
        arguments.flag("--resume", m_resume, "Take over the folds that an interrupted run left in that folder");
        arguments.section("Settings");
        arguments.flag("--as-saved", m_asSaved, "FILE is a study: take its data, and the settings saved in it");
        m_options.declareSplit(arguments);
        m_options.declareModel(arguments);
        arguments.section("Teaching");
        arguments.choice("--inject", m_fault, core::injectedFaultNames,
                         "Put a fault into a copy of the data or the network, for --debug to find");
        m_options.input.declare(arguments);
    }

    Report run(const Context& context) override {
        core::Team& team = *context.services.team;
        if (m_resume && m_output.folder.empty())
            throw core::InputError("--resume needs the folder of the interrupted run (--out).");
        InputOptions inputs = m_options.input;
        if (!m_options.settings.testFile.empty()) inputs.files.push_back(m_options.settings.testFile);
        if (team.leads()) m_output.check(inputs, context);
        core::Study job = m_asSaved ? loadJob(context) : readJob(context);
        job.experiment.learningCurves |= !m_output.plotFormat.empty();
        m_output.reading = job.provenance.reading;
        if (m_fault) return runWithFault(job, context);
        core::CrossValidation validation(job.table, job.experiment, team);
        if (m_output.plotFormat.empty()) validation.keepModelsUnparsed();
        if (!m_output.folder.empty()) validation.keepFoldsIn(m_output.folder);
        core::Strings warnings;
        const std::size_t resumed = m_resume ? validation.resume(warnings, context.control) : 0;
        const core::SharedRun run = validation.run(context.control.part(0.05, 1));
        if (!run) return {};

        Report report = reportRun(*run);
        core::append(report.warnings, warnings);
        if (m_resume) report.json["resumed_folds"] = resumed;
        if (resumed > 0) report.text += fmt::format("\nTook over {}.\n", core::counted(resumed, "finished fold"));
        m_output.write(run, report, context);
        validation.discardKeptFolds();
        return report;
    }

private:
    /// It is short, so it is neither shared among ranks nor kept for resuming.
    [[nodiscard]] Report runWithFault(const core::Study& job, const Context& context) const {
        const core::SharedRun run =
            core::inject(*m_fault, job.table, job.experiment).run(context.control.part(0.05, 1));
        Report report = reportRun(*run);
        if (context.services.team->leads()) m_output.write(run, report, context);
        return report;
    }

    core::Study readJob(const Context& context) {
        const core::SharedTable table = m_options.input.read(context.control.part(0, 0.05));
        return {table, {m_options.input.reading}, m_options.experiment(context)};
    }

    [[nodiscard]] core::Study loadJob(const Context& context) const {
        const InputOptions& input = m_options.input;
        if (input.files.size() > 1 || input.reading != core::ReadOptions{} ||
            m_options.experiment(context) != core::Experiment{})
            throw core::InputError("--as-saved takes one study, and all settings from it. Leave out the others.");
        if (!m_output.folder.empty()) input.protectFrom(std::filesystem::path(m_output.folder) / core::studyFileName);
        return core::loadStudy(input.files.front(), core::FoldModels::Unparsed, context.control.part(0, 0.05));
    }

    ExperimentOptions m_options;
    RunOutput m_output;
    bool m_resume = false;
    bool m_asSaved = false;
    std::optional<core::InjectedFault> m_fault;
};

} // namespace

CommandEntry cvCommand() {
    return {"cv", "Cross-validate a model", std::make_unique<Cv>()};
}

} // namespace cli
