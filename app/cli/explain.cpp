#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/report/explanation_tables.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

constexpr std::size_t printedLines = 10;

/// Adds the sheet under `key` as a list of objects, and its first lines to the text.
void addSheet(Report& report, const std::string& key, const std::string& title, const core::Sheet& sheet) {
    Json& lines = report.json[key] = Json::array();
    for (std::size_t row = 0; row < sheet.rows; ++row) {
        Json& line = lines.emplace_back();
        for (std::size_t column = 0; column < sheet.header.size(); ++column)
            std::visit([&](const auto& value) { line[sheet.header[column]] = value; }, sheet.cell(row, column));
    }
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
    addSheet(report, "importance", "Feature importance", core::importanceSheet(core::featureImportance(run, control)));
    addSheet(report, "slices", "Slices with the worst error",
             core::slicesSheet(core::worstSlices(run, printedLines, control)));
    return report;
}

Report explainOneRow(const core::Run& run, std::size_t index, const core::Control& control) {
    const core::RowExplanation row = core::explainRow(run, index, control);
    Report report{{{"row", row.row}, {"truth", row.truth}, {"repeats", Json::array()}},
                  core::describeRow(run, row) + '\n'};
    for (const auto& repeat : row.repeats) {
        Json& json = report.json["repeats"].emplace_back(
            Json{{"repeat", repeat.repeat}, {"fold", repeat.fold}, {"value", repeat.value}});
        if (!repeat.vote.empty()) json["vote"] = repeat.vote;
    }
    if (!row.contributions.empty()) report.json.update({{"output", row.output}, {"base", row.base}});
    addSheet(report, "contributions",
             fmt::format("Contributions to the {}, from {}", row.output, core::formatRounded(row.base)),
             core::contributionsSheet(row));
    addSheet(report, "neighbours", "Nearest training rows", core::neighboursSheet(row));
    if (row.pick) report.json["pick"] = *row.pick;
    addSheet(report, "differences", fmt::format("Against the model's pick, row {}", row.pick.value_or(0)),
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
