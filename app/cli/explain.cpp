#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/report/explanation_tables.h"
#include "core/report/result_json.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

constexpr std::size_t printedLines = 10;

void addSheet(Report& report, const std::string& title, const core::Sheet& sheet) {
    if (sheet.rows > 0) report.text += fmt::format("\n{}\n{}", title, layOut(sheet, printedLines));
}

Report explainRun(const core::Run& run, const core::Control& control) {
    Report report;
    const bool classifies = core::hasClasses(run.data->kind);
    const bool ranks = run.data->kind == core::Kind::Ranking;
    const core::Indices suspects = classifies ? core::rowsAlwaysWrong(run)
                                   : ranks    ? core::rowsFastButRankedLow(run)
                                              : core::rowsWithHighest(run, core::sampleErrors(run));
    report.json["suspect_rows"] = suspects;
    report.text = fmt::format("{}{}\n",
                              classifies ? "Rows that are wrong in every repeat: "
                              : ranks    ? "Rows that are fast but ranked low: "
                                         : "Rows with the largest errors: ",
                              suspects.empty() ? "none" : core::listed(suspects, 20));
    const core::Sheet importance = core::importanceSheet(core::featureImportance(run, control));
    const core::Sheet slices = core::slicesSheet(core::worstSlices(run, printedLines, control));
    report.json.update({{"importance", core::resultJson(importance)}, {"slices", core::resultJson(slices)}});
    addSheet(report, "Feature importance", importance);
    addSheet(report, "Slices with the worst error", slices);
    return report;
}

Report explainOneRow(const core::Run& run, std::size_t index, const core::Control& control) {
    const core::RowExplanation row = core::explainRow(run, index, control);
    Report report{core::resultJson(row), core::describeRow(run, row) + '\n'};
    addSheet(report, fmt::format("Contributions to the {}, from {}", row.output, core::formatRounded(row.base)),
             core::contributionsSheet(row));
    addSheet(report, "Nearest training rows", core::neighboursSheet(row));
    addSheet(report, fmt::format("Against the model's pick, row {}", row.pick.value_or(0)),
             core::differencesSheet(row));
    return report;
}

class Explain final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("STUDY", m_path, "As cv --out writes it");
        arguments.text("--run", "NAME|NUMBER", m_run, "Which run (default: the last)");
        arguments.count("--row", m_row, "Explain this row, from 0, in place of the whole run");
    }

    Report run(const Context& context) override {
        const core::Study study = core::loadStudy(m_path, core::FoldModels::Usable, context.control.part(0, 0.3));
        if (study.runs.empty())
            throw core::InputError({m_path}, "it holds no run. Make one, and save the study again.");
        const core::Run& chosen =
            *study.runs[m_run.empty() ? study.runs.size() - 1 : core::findRun(study.runs, m_run)].run;
        Report report =
            m_row ? explainOneRow(chosen, *m_row, context.control) : explainRun(chosen, context.control.part(0.3, 1));
        report.warnings = chosen.warnings;
        return report;
    }

private:
    std::string m_path;
    std::string m_run;
    std::optional<std::size_t> m_row;
};

} // namespace

CommandEntry explainCommand() {
    return {"explain", "Say where a run goes wrong, or why one row does", std::make_unique<Explain>()};
}

} // namespace cli
