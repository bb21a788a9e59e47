#include "app/cli/model_report.h"
#include "app/cli/plot_output.h"
#include "app/cli/terminal.h"
#include "core/report/explanation_tables.h"
#include "core/report/exploration/effect_figures.h"
#include "core/report/figures/model.h"
#include "core/report/result_json.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

constexpr std::size_t printedLines = 10;

void addSheet(Report& report, const std::string& title, const core::Sheet& sheet) {
    if (sheet.rows > 0) report.text += fmt::format("\n{}\n{}", title, layOut(sheet, printedLines));
}

Report explainRun(const core::Run& run, const std::vector<core::Importance>& weighed, const core::Control& control) {
    Report report;
    const bool classifies = core::hasClasses(run.data->kind);
    const bool ranks = run.data->kind == core::Kind::Ranking;
    core::Indices suspects = classifies ? core::rowsAlwaysWrong(run)
                             : ranks    ? core::rowsFastButRankedLow(run)
                                        : core::rowsWithHighest(run, core::sampleErrors(run));
    for (std::size_t& row : suspects) row -= run.data->table->firstTestRow();
    report.json["suspect_rows"] = suspects;
    report.text = fmt::format("{}{}\n",
                              classifies ? "Rows that are wrong in every repeat: "
                              : ranks    ? "Rows that are fast but ranked low: "
                                         : "Rows with the largest errors: ",
                              suspects.empty() ? "none" : core::listed(suspects, 20));
    const core::Sheet importance = core::importanceSheet(weighed);
    const core::Sheet slices = core::slicesSheet(core::worstSlices(run, printedLines, control));
    report.json.update({{"importance", core::resultJson(importance)}, {"slices", core::resultJson(slices)}});
    addSheet(report, "Feature importance", importance);
    addSheet(report, "Slices with the worst error", slices);
    addModelSummary(report, core::modelSummaryOf(run));
    return report;
}

Report explainOneRow(const core::Run& run, const core::RowExplanation& row) {
    Report report{core::resultJson(row), core::describeRow(run, row) + '\n'};
    addSheet(report,
             fmt::format("Contributions to the {}, from {}{}", row.output, row.isAgainstPick ? "the pick's " : "",
                         core::formatRounded(row.base)),
             core::contributionsSheet(row));
    addSheet(report, "Nearest training rows", core::neighboursSheet(row));
    addSheet(report, fmt::format("Against the model's pick, row {}", row.pick.value_or(0)),
             core::differencesSheet(row));
    return report;
}

Report explainEffect(const core::Run& run, const core::Effect& effect, const core::Figure& figure) {
    if (effect.means.empty()) throw core::InputError(figure.caption);
    const core::Sheet sheet = core::effectSheet(run, effect);
    return {{{"output", effect.output}, {"rows", effect.rows.size()}, {"effect", core::resultJson(sheet)}},
            fmt::format("{}: {}\n{}\n\n{}", figure.title, effect.output, figure.caption, layOut(sheet))};
}

/// The position of a name that the user gave for one of these.
std::size_t placeOf(const std::string& name, const core::Strings& names, std::string_view subject) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, core::caseKey(name), core::caseKey);
    if (found != names.end()) return found - names.begin();
    throw core::InputError(
        fmt::format("The run has no {} {}. {}", subject, core::inQuotes(name),
                    names.empty() ? "Leave that option out." : "Choose from: " + core::listed(names) + '.'));
}

class Explain final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("STUDY", m_path, "As cv --out writes it");
        arguments.text("--run", "NAME|NUMBER", m_run, "Which run (default: the last)");
        arguments.count("--row", m_row, "Explain this row, from 0, in place of the whole run");
        arguments.texts("--feature", "COL", m_features,
                        "Say how the predictions depend on this feature; twice, on two");
        arguments.text("--class", "NAME", m_class, "Whose probability that and the plots are of (default: the last)");
        arguments.text("--task", "NAME", m_task, "Which task they are of (default: the largest)");
        m_plots.declare(arguments);
    }

    Report run(const Context& context) override {
        if (m_features.size() > 2 || (m_row && !m_features.empty()))
            throw core::InputError("Choose one row (--row), or one or two features (--feature).");
        if (m_row && !(m_class + m_task).empty())
            throw core::InputError(
                "A row is explained by its own predicted class and task. Leave out --class and --task.");
        m_plots.check(context);
        const core::Study study = core::loadStudy(m_path, core::FoldModels::Usable, context.control.part(0, 0.3));
        if (study.runs.empty())
            throw core::InputError({m_path}, "it holds no run. Make one, and save the study again.");
        const core::Run& chosen =
            *study.runs[m_run.empty() ? study.runs.size() - 1 : core::findRun(study.runs, m_run)].run;
        std::vector<core::Figure> figures;
        Report report = explain(chosen, figures, context.control.part(0.3, 1));
        report.warnings = chosen.warnings;
        if (m_plots.isWanted()) m_plots.draw(figures, report, context);
        return report;
    }

private:
    Report explain(const core::Run& chosen, std::vector<core::Figure>& figures, const core::Control& control) const {
        core::Focus focus;
        if (!m_class.empty()) focus.ofClass = placeOf(m_class, chosen.data->classes, "class");
        if (!m_task.empty()) focus.task = placeOf(m_task, chosen.data->tasks.names, "task");
        if (m_row) {
            const core::RowExplanation row = core::explainNumberedRow(chosen, *m_row, control);
            figures.push_back(core::contributionsFigure(row));
            return explainOneRow(chosen, row);
        }
        if (m_features.empty()) {
            const std::vector<core::Importance> importance = core::featureImportance(chosen, control.part(0, 0.5));
            figures.push_back(core::importanceFigure(chosen, importance, 0));
            if (m_plots.isWanted())
                figures.push_back(core::beeswarmFigure(chosen, importance, focus, control.part(0.5, 0.9)));
            return explainRun(chosen, importance, control.part(0.9, 1));
        }
        std::vector<core::FeatureId> features;
        for (const std::string& name : m_features) features.push_back(core::featureNamed(*chosen.data, name));
        if (features.size() == 2 && core::equalIgnoringCase(m_features.front(), m_features.back()))
            throw core::InputError("Choose two different features (--feature).");
        const core::Effect effect = core::partialDependence(chosen, features, focus, control);
        return explainEffect(chosen, effect, figures.emplace_back(core::effectFigure(chosen, effect)));
    }

    std::string m_path;
    std::string m_run;
    std::optional<std::size_t> m_row;
    core::Strings m_features;
    std::string m_class;
    std::string m_task;
    PlotOutput m_plots;
};

} // namespace

CommandEntry explainCommand() {
    return {"explain", "Say where a run goes wrong, or why one row does", std::make_unique<Explain>()};
}

} // namespace cli
