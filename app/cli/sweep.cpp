#include "core/search/sweep.h"

#include "app/cli/run_report.h"
#include "app/cli/study_report.h"
#include "core/report/figures/comparison.h"
#include "core/search/model_comparison.h"
#include "core/search/setting_search.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

/// Makes several runs on the same folds, and ranks them.
class Sweep final : public Command {
public:
    enum class Over { Variations, Models };

    explicit Sweep(Over over) : m_over(over), m_scoresFile(over == Over::Models ? "models.csv" : "sweep.csv") {}

    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "Tables, tuners' logs, or folders of them");
        if (m_over == Over::Variations) {
            arguments.texts(
                "--vary", "K=V1,V2,...", m_variations,
                "A parameter, rounds or model, and its values or a range such as 0.01..0.5; give it twice for a grid");
            arguments.require("--vary");
            arguments.count("--budget", m_budget, "Search, with this many runs (default with a range: 20)");
        }
        m_output.declare(arguments, fmt::format("Write {}, differences.csv and study.foldsight here", m_scoresFile));
        m_options.declareSplit(arguments);
        m_options.declareModel(arguments);
        m_options.input.declare(arguments);
    }

    Report run(const Context& context) override {
        const core::Control& control = context.control;
        m_metric = m_options.settings.metric;
        std::vector<core::Variation> variations;
        variations.reserve(m_variations.size());
        for (const std::string& text : m_variations) variations.push_back(core::parseVariation(text));
        m_output.check(m_options.input, context);
        if (!m_output.folder.empty())
            for (const char* name : {m_scoresFile, "differences.csv"}) {
                m_options.input.protectFrom(pathOf(name));
                core::requireWritable({pathOf(name)});
            }

        core::Study study{m_options.input.read(control.part(0, 0.05)), {m_options.input.reading}};
        const auto add = [&](const core::SharedRun& run, const core::Strings& varied = {}) {
            m_metric = core::chooseMetric(*run, m_metric);
            study.add(run, varied);
        };
        core::Strings failures;
        if (m_over == Over::Models)
            failures =
                core::compareModels(study.table, m_options.experiment(context), {}, control.part(0.05, 0.95), add);
        else if (m_budget || core::hasRanges(variations))
            core::searchSettings(study.table, m_options.experiment(context), variations,
                                 m_budget.value_or(core::usualSearchBudget), control.part(0.05, 0.95), add);
        else
            core::runSweep(study.table, m_options.experiment(context), variations, control.part(0.05, 0.95), add);
        const std::size_t best = core::bestRun(study.runs, *m_metric);
        study.experiment = study.runs[best].run->experiment;
        const core::Leaderboard board = core::compareRuns(study.runs, best, *m_metric, control.quiet());

        Report report = reportComparison(study.runs, board);
        core::append(report.warnings, failures);
        if (m_budget || core::hasRanges(variations)) report.warnings.emplace_back(core::searchCaveat);
        report.json["best"] = board.reference.name;
        for (const core::StudyRun& entry : study.runs)
            for (const std::string& warning : entry.run->warnings)
                if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
        if (!m_output.folder.empty()) m_output.announce(write(study, board, context), report);
        return report;
    }

private:
    [[nodiscard]] std::string pathOf(std::string_view name) const {
        return std::filesystem::path(m_output.folder) / name;
    }

    [[nodiscard]] core::Strings write(const core::Study& study, const core::Leaderboard& board,
                                      const Context& context) const {
        core::Strings files{pathOf(core::studyFileName), pathOf(m_scoresFile), pathOf("differences.csv")};
        core::saveStudy(study, files[0], context.control.part(0.95, 1));
        core::writeCsv(files[1], core::sweepSheet(study.runs));
        core::writeCsv(files[2], core::differencesSheet(board));
        if (m_output.plotFormat.empty()) return files;
        std::vector figures{core::differencesFigure(board)};
        if (m_over == Over::Variations) figures.insert(figures.begin(), core::sweepFigure(study.runs, board.metric));
        for (const core::Figure& figure : figures)
            if (!figure.isEmpty())
                context.services.drawFigure(
                    figure, files.emplace_back(pathOf(fmt::format("{}.{}", figure.name, m_output.plotFormat))));
        return files;
    }

    Over m_over;
    const char* m_scoresFile;
    ExperimentOptions m_options;
    RunOutput m_output;
    core::Strings m_variations;
    std::optional<std::size_t> m_budget;
    std::optional<core::Metric> m_metric;
};

} // namespace

CommandEntry sweepCommand() {
    return {"sweep", "Cross-validate with several values of one or two settings",
            std::make_unique<Sweep>(Sweep::Over::Variations)};
}

CommandEntry compareModelsCommand() {
    return {"compare-models", "Cross-validate the usual models on the same folds, and rank them",
            std::make_unique<Sweep>(Sweep::Over::Models)};
}

} // namespace cli
