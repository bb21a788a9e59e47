#include "app/cli/run_report.h"

#include "app/cli/model_report.h"
#include "app/cli/plot_output.h"
#include "app/cli/terminal.h"
#include "core/base/parallel.h"
#include "core/report/decision_tables.h"
#include "core/report/figures/figures.h"
#include "core/report/figures/model.h"
#include "core/report/result_json.h"
#include "core/report/tables.h"
#include "core/settings/mentions.h"
#include "core/study/study_file.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

namespace cli {

Report reportRun(const core::Run& run) {
    const core::Verdict verdict = core::verdictOf(run);
    Report report{core::resultJson(run),
                  fmt::format("{}\n\n{}", core::wordAsOptions(verdict.sentence), layOut(core::summarySheet(run))),
                  run.warnings};
    if (run.tasks.size() > 1) report.text += '\n' + layOut(core::taskSummarySheet(run));
    for (const std::string& note : verdict.notes) report.text += fmt::format("\n{}\n", core::wordAsOptions(note));
    if (run.experiment.decision.interval) {
        const core::Sheet slices = core::coverageSheet(core::coverageBySlice(run));
        report.json["coverage_by_slice"] = core::resultJson(slices);
        report.text += '\n' + layOut(slices, 13);
    }
    addModelSummary(report, core::modelSummaryOf(run));
    return report;
}

void RunOutput::declare(Arguments& arguments, const std::string& help) {
    arguments.section("Output");
    arguments.text("--out", "DIR", folder, help);
    arguments.text("--plots", "png|svg|pdf", plotFormat, "Also draw every plot there");
}

void RunOutput::check(const InputOptions& input, const Context& context) {
    reading = input.reading;
    if (!plotFormat.empty()) requireDrawable(plotFormat, folder, context);
    if (folder.empty()) return;
    core::requireWritableFolder(folder, {plotFormat});
    std::vector outputs{std::filesystem::path(folder) / core::studyFileName};
    core::requireReplaceable(outputs.front());
    for (const char* name : core::runTableNames)
        input.protectFrom(outputs.emplace_back(std::filesystem::path(folder) / name));
    core::requireWritable(outputs);
}

void RunOutput::write(const core::SharedRun& run, Report& report, const Context& context) const {
    if (folder.empty()) return;
    const std::string study = std::filesystem::path(folder) / core::studyFileName;
    core::Strings files;
    // The study mostly waits for the disk, while the tables keep the processor busy.
    core::parallelFor(2, context.control.quiet(), [&](std::size_t part, const core::Control& own) {
        const core::Control control{own.stop, {}, context.control.threads};
        if (part == 0)
            files = core::writeRunTables(run, folder, control);
        else
            core::saveStudy(core::Study::of(run, reading), study, control);
    });
    files.push_back(study);
    if (!plotFormat.empty())
        for (const core::SharedFigure& figure : core::allFigures(core::Scene::of(run), context.control))
            context.services.drawFigure(*figure, files.emplace_back(std::filesystem::path(folder) /
                                                                    fmt::format("{}.{}", figure->name, plotFormat)));
    announce(files, report);
}

void RunOutput::announce(const core::Strings& files, Report& report) const {
    report.json["files"] = files;
    report.text += fmt::format("\nWrote {} to {}.\n", core::counted(files.size(), "file"), folder);
}

} // namespace cli
