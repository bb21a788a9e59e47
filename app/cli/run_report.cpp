#include "app/cli/run_report.h"

#include "app/cli/terminal.h"
#include "core/base/parallel.h"
#include "core/report/tables.h"
#include "core/settings/mentions.h"
#include "core/study/study_file.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

namespace cli {
namespace {

Json toJson(const core::Scores& scores) {
    Json json = Json::object();
    for (const auto& [metric, value] : scores) json[core::metricNames(metric)] = value;
    return json;
}

void addAssessment(Json& json, const core::Assessment& assessment) {
    json["metrics"] = toJson(assessment.scores);
    json["intervals"] = Json::object();
    for (const auto& [metric, interval] : assessment.intervals)
        json["intervals"][core::metricNames(metric)] = {interval.low, interval.high};
    json["baseline"] = toJson(assessment.baseline);
    if (!assessment.ceiling.empty()) json["noise_ceiling"] = toJson(assessment.ceiling);
}

Json splitOf(const core::Run& run) {
    return run.experiment.split ? Json(core::splitNames(*run.experiment.split)) : Json();
}

Json tasksOf(const core::Run& run) {
    Json tasks = Json::array();
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
        const core::TaskResult& task = run.tasks[index];
        Json json{{"name", run.data->tasks.names[index]},
                  {"trials", task.samples},
                  {"failed", task.failed},
                  {"skipped_folds", task.skippedFolds}};
        addAssessment(json, task);
        for (const std::size_t sample : task.tiedWithBest)
            json["rows_tied_with_best"].push_back(run.data->firstRow(sample));
        tasks.push_back(std::move(json));
    }
    return tasks;
}

} // namespace

Report reportRun(const core::Run& run) {
    const core::Dataset& data = *run.data;
    const core::Verdict verdict = core::verdictOf(run);
    Report report{.json = {{"kind", core::kindNames(data.kind)},
                           {"rows", data.rows.size()},
                           {"target", data.targetName()},
                           {"model", run.modelName()},
                           {"split", splitOf(run)},
                           {"folds", run.folds.size() / run.experiment.repeats},
                           {"repeats", run.experiment.repeats},
                           {"verdict", verdict.sentence}},
                  .text = fmt::format("{}\n\n{}", verdict.sentence, layOut(core::summarySheet(run))),
                  .warnings = run.warnings};
    Json& json = report.json;
    if (core::hasClasses(data.kind)) json["classes"] = data.classes;
    addAssessment(json, run);
    if (run.counterpart) addAssessment(json["other_split"] = {{"split", splitOf(*run.counterpart)}}, *run.counterpart);
    if (!run.tasks.empty()) json["per_task"] = tasksOf(run);
    json["findings"] = Json::array();

    if (run.tasks.size() > 1) report.text += '\n' + layOut(core::taskSummarySheet(run));
    for (const std::string& note : verdict.notes) report.text += fmt::format("\n{}\n", core::wordAsOptions(note));
    return report;
}

void RunOutput::declare(Arguments& arguments, const std::string& help) {
    arguments.section("Output");
    arguments.text("--out", "DIR", folder, help);
    arguments.text("--plots", "png|svg|pdf", plotFormat, "Also draw every plot there");
}

void RunOutput::check(const InputOptions& input, const Context& context) {
    reading = input.reading;
    if (!plotFormat.empty()) {
        if (plotFormat != "png" && plotFormat != "svg" && plotFormat != "pdf")
            throw core::InputError("--plots takes png, svg or pdf.");
        if (folder.empty()) throw core::InputError("Plots need a folder to go to (--out).");
        if (!context.services.paint) throw core::InputError("This program draws no plots. Leave out --plots.");
    }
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
