#include "app/cli/run_report.h"
#include "app/cli/study_report.h"
#include "core/study/study_file.h"
#include "core/validation/cross_validation.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Update final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("STUDY", m_path, "The study, which gains the rows and the new runs and loses nothing");
        arguments.positional("FILE", m_input.files, "More rows, with the same columns");
        arguments.flag("--all", m_all, "Repeat every run on the study's newest data, not only its last settings");
        m_input.declareReading(arguments);
    }

    Report run(const Context& context) override {
        const core::Control& control = context.control;
        core::Study study = core::loadStudy(m_path, core::FoldModels::Unparsed, control.part(0, 0.05));
        const std::vector<core::StudyRun> earlier = study.runs;
        const core::SharedTable before = study.table;
        const core::ReadOptions& reading =
            m_input.reading == core::ReadOptions{} ? study.provenance.reading : m_input.reading;
        const core::Strings warnings = core::addData(study, m_input.files, reading, control.part(0.05, 0.1));
        retrain(study, before, context.debug, control.part(0.1, 0.95));
        core::saveStudy(study, m_path, control.part(0.95, 1));

        Report report = reportRun(*study.runs.back().run);
        core::append(report.warnings, warnings);
        const std::size_t added = study.table->rows() - before->rows();
        report.json["rows"] = study.table->rows();
        report.json["rows_added"] = added;
        for (const core::StudyRun& entry : std::span(study.runs).subspan(earlier.size()))
            report.json["runs"].push_back(describeRun(entry));
        report.text += fmt::format("\nAdded {} and {} to {}, which now has {}.\n", core::counted(added, "row"),
                                   core::counted(study.runs.size() - earlier.size(), "run"), m_path,
                                   core::counted(study.table->rows(), "row"));
        return report;
    }

private:
    void retrain(core::Study& study, const core::SharedTable& before, bool debug, const core::Control& control) const {
        std::vector<std::pair<core::Experiment, core::Strings>> work;
        for (const core::StudyRun& entry : study.runs)
            if (m_all && entry.run->data->table == before) work.emplace_back(entry.run->experiment, entry.varied);
        if (work.empty()) work.emplace_back(study.experiment, core::Strings{});
        const double share = 1 / double(work.size());
        double done = 0;
        for (auto& [experiment, varied] : work) {
            experiment.debug |= debug;
            study.add(core::runExperiment(study.table, experiment, control.part(done, done + share)), varied);
            done += share;
        }
    }

    std::string m_path;
    InputOptions m_input;
    bool m_all = false;
};

} // namespace

CommandEntry updateCommand() {
    return {"update", "Add rows to a study, and train again", std::make_unique<Update>()};
}

} // namespace cli
