#include "core/search/sweep.h"

#include "app/cli/run_report.h"
#include "app/cli/study_report.h"
#include "core/report/figures/comparison.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

class Sweep final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", m_options.input.files, "Tables, tuners' logs, or folders of them");
        arguments.texts("--vary", "K=V1,V2,...", m_variations,
                        "A parameter, rounds or model, and its values; give it twice for a grid");
        arguments.require("--vary");
        m_output.declare(arguments, "Write sweep.csv, differences.csv and study.foldsight here");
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
            for (const char* name : {"sweep.csv", "differences.csv"}) {
                m_options.input.protectFrom(pathOf(name));
                core::requireWritable({pathOf(name)});
            }

        core::Study study{m_options.input.read(control.part(0, 0.05)), {m_options.input.reading}};
        core::runSweep(study.table, m_options.experiment(context), variations, control.part(0.05, 0.95),
                       [&](const core::SharedRun& run, const core::Strings& varied) {
                           m_metric = core::chooseMetric(*run, m_metric);
                           study.add(run, varied);
                       });
        const std::size_t best = core::bestRun(study.runs, *m_metric);
        study.experiment = study.runs[best].run->experiment;
        const core::Leaderboard board = core::compareRuns(study.runs, best, *m_metric, control.quiet());

        Report report = reportComparison(study.runs, board);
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
        core::Strings files{pathOf(core::studyFileName), pathOf("sweep.csv"), pathOf("differences.csv")};
        core::saveStudy(study, files[0], context.control.part(0.95, 1));
        core::writeCsv(files[1], core::sweepSheet(study.runs));
        core::writeCsv(files[2], core::differencesSheet(board));
        if (m_output.plotFormat.empty()) return files;
        for (const core::Figure& figure : {core::sweepFigure(study.runs, board.metric), core::differencesFigure(board)})
            if (!figure.isEmpty())
                context.services.drawFigure(
                    figure, files.emplace_back(pathOf(fmt::format("{}.{}", figure.name, m_output.plotFormat))));
        return files;
    }

    ExperimentOptions m_options;
    RunOutput m_output;
    core::Strings m_variations;
    std::optional<core::Metric> m_metric;
};

} // namespace

CommandEntry sweepCommand() {
    return {"sweep", "Cross-validate with several values of one or two settings", std::make_unique<Sweep>()};
}

} // namespace cli
