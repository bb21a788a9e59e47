#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "core/report/result_json.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

#include <iostream>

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
        Report report;
        core::modifyStudy(
            m_path,
            [&](core::Study& study, const core::Control& control) { report = update(study, context.debug, control); },
            context.control,
            [&] { std::cerr << printable(fmt::format("foldsight: Waiting for another update of {}.\n", m_path)); });
        return report;
    }

private:
    Report update(core::Study& study, bool debug, const core::Control& control) const {
        const std::size_t earlierRuns = study.runs.size();
        const core::SharedTable before = study.table;
        const core::ReadOptions& reading =
            m_input.reading == core::ReadOptions{} ? study.provenance.reading : m_input.reading;
        const core::Strings warnings = core::addData(study, m_input.files, reading, control.part(0, 0.05));
        core::retrain(study, m_all ? before : nullptr, debug, control.part(0.05, 1));

        Report report = reportRun(*study.runs.back().run);
        core::append(report.warnings, warnings);
        const std::size_t added = study.table->rows() - before->rows();
        report.json["rows"] = study.table->rows();
        report.json["rows_added"] = added;
        for (const core::StudyRun& entry : std::span(study.runs).subspan(earlierRuns))
            report.json["runs"].push_back(core::resultJson(entry));
        report.text += fmt::format("\nAdded {} and {} to {}, which now has {}.\n", core::counted(added, "row"),
                                   core::counted(study.runs.size() - earlierRuns, "run"), m_path,
                                   core::counted(study.table->rows(), "row"));
        return report;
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
