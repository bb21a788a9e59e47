#include "core/report/result_json.h"

#include "core/base/evidence.h"
#include "core/report/decision_tables.h"
#include "core/report/explanation_tables.h"
#include "core/report/figures/shift.h"
#include "core/report/figures/time.h"
#include "core/settings/mentions.h"
#include "core/validation/verdict.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

ResultJson scoresJson(const Scores& scores) {
    ResultJson json = ResultJson::object();
    for (const auto& [metric, value] : scores) json[metricNames(metric)] = value;
    return json;
}

void addAssessment(ResultJson& json, const Assessment& assessment) {
    json["metrics"] = scoresJson(assessment.scores);
    json["intervals"] = ResultJson::object();
    for (const auto& [metric, interval] : assessment.intervals)
        json["intervals"][metricNames(metric)] = {interval.low, interval.high};
    json["baseline"] = scoresJson(assessment.baseline);
    if (!assessment.ceiling.empty()) json["noise_ceiling"] = scoresJson(assessment.ceiling);
}

ResultJson splitJson(const Run& run) {
    if (run.shift) return "test";
    return run.experiment.split ? ResultJson(splitNames(*run.experiment.split)) : ResultJson();
}

ResultJson testFileJson(const Run& run) {
    const Table& table = *run.data->table;
    Indices shared = run.shift->sharedRows;
    for (std::size_t& row : shared) row -= table.firstTestRow();
    return {{"file", run.experiment.testFile},
            {"rows", run.data->rowsOf(run.tested).size()},
            {"shifted", run.shift->shiftedNames(table)},
            {"columns", resultJson(shiftSheet(run))},
            {"shared_rows", shared}};
}

ResultJson tasksJson(const Run& run) {
    ResultJson tasks = ResultJson::array();
    for (std::size_t index = 0; index < run.tasks.size(); ++index) {
        const TaskResult& task = run.tasks[index];
        ResultJson json{{"name", run.data->tasks.names[index]},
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

ResultJson operationJson(const TracedOperation& operation) {
    ResultJson json{{"operation", operation.name}, {"layer", operation.layer}, {"step", operation.step}};
    for (const auto& [name, shape, written, range] : operation.arguments)
        json["arguments"].push_back({{"name", name},
                                     {"shape", shape},
                                     {"written", written},
                                     {"lowest", range.low},
                                     {"highest", range.high},
                                     {"non_finite", range.nonFinite}});
    return json;
}

} // namespace

ResultJson resultJson(const Run& run) {
    const Dataset& data = *run.data;
    ResultJson json{{"kind", kindNames(data.kind)},      {"rows", data.rowStarts[data.ownSize()]},
                    {"target", data.targetName()},       {"model", run.modelName()},
                    {"split", splitJson(run)},           {"folds", run.folds.size() / run.experiment.repeats},
                    {"repeats", run.experiment.repeats}, {"verdict", wordAsOptions(verdictOf(run).sentence)}};
    if (hasClasses(data.kind)) json["classes"] = data.classes;
    addDecision(json, run);
    addAssessment(json, run);
    if (run.counterpart)
        addAssessment(json["other_split"] = {{"split", splitJson(*run.counterpart)}}, *run.counterpart);
    if (data.hasTime()) json["stretches"] = resultJson(stretchesSheet(run));
    if (run.shift) json["test"] = testFileJson(run);
    if (!run.tasks.empty()) json["per_task"] = tasksJson(run);
    json["findings"] = ResultJson::array();
    return json;
}

ResultJson resultJson(const StudyRun& entry) {
    const Run& run = *entry.run;
    const ModelSettings& model = run.experiment.model;
    return {{"name", entry.name},
            {"rows", run.data->rowStarts[run.data->ownSize()]},
            {"model", run.modelName()},
            {"rounds", model.rounds ? ResultJson(*model.rounds) : ResultJson()},
            {"parameters", model.parameters},
            {"metrics", scoresJson(run.scores)}};
}

ResultJson resultJson(const std::vector<StudyRun>& runs, const Leaderboard& board) {
    const std::string metric = metricNames(board.metric);
    ResultJson json{
        {"metric", metric}, {"reference", board.reference.name}, {"verdict", wordAsOptions(board.verdict())}};
    for (const StudyRun& entry : runs) json["runs"].push_back(resultJson(entry));
    ResultJson& differences = json["differences"] = ResultJson::array();
    for (const Leaderboard::Rival& rival : board.rivals) {
        const Difference& gap = rival.difference;
        differences.push_back({{"metric", metric},
                               {"first", board.reference.name},
                               {"second", rival.name},
                               {"first_score", gap.first},
                               {"second_score", gap.second},
                               {"difference", gap.value},
                               {"low", gap.interval.low},
                               {"high", gap.interval.high},
                               {"by_fold", gap.byFold},
                               {"better", outcomeNames(gap.outcome)},
                               {"verdict", wordAsOptions(board.verdictOn(rival))}});
    }
    return json;
}

ResultJson resultJson(const RowExplanation& row) {
    ResultJson json{{"row", row.row}, {"truth", row.truth}, {"repeats", ResultJson::array()}};
    for (const auto& repeat : row.repeats) {
        ResultJson& item = json["repeats"].emplace_back(
            ResultJson{{"repeat", repeat.repeat}, {"fold", repeat.fold}, {"value", repeat.value}});
        if (!repeat.vote.empty()) item["vote"] = repeat.vote;
    }
    if (!row.contributions.empty()) json.update({{"output", row.output}, {"base", row.base}});
    json["contributions"] = resultJson(contributionsSheet(row));
    json["neighbours"] = resultJson(neighboursSheet(row));
    if (row.pick) json.update({{"pick", *row.pick}, {"against_pick", row.isAgainstPick}});
    json["differences"] = resultJson(differencesSheet(row));
    return json;
}

ResultJson resultJson(const Finding& finding) {
    ResultJson json{{"kind", findingKindNames(finding.kind)},
                    {"stage", finding.stage},
                    {"message", wordAsOptions(finding.message)}};
    json.update(resultJson(finding.location));
    if (!finding.operation.empty()) json["operation"] = finding.operation;
    if (!finding.argument.empty()) json["argument"] = finding.argument;
    if (!finding.layer.empty()) json["layer"] = finding.layer;
    if (finding.repeat) json["repeat"] = *finding.repeat;
    if (finding.fold) json["fold"] = *finding.fold;
    if (finding.round) json["round"] = *finding.round;
    if (finding.origin) json["origin"] = originNames(*finding.origin);
    if (const auto& bad = finding.values)
        json["values"] = {{"bad", bad->count},
                          {"total", bad->total},
                          {"first", formatNumber(bad->first)},
                          {"position", bad->position}};
    if (const auto& shapes = finding.shapes)
        json["shapes"] = {{"expected", shapes->expected}, {"found", shapes->found}};
    if (finding.evidence)
        for (const TracedOperation& operation : finding.evidence->operations)
            json["last_operations"].push_back(operationJson(operation));
    return json;
}

ResultJson resultJson(const Location& where) {
    ResultJson json = ResultJson::object();
    if (!where.file.empty()) json["file"] = where.file;
    if (where.line > 0) json["line"] = where.line;
    if (!where.column.empty()) json["column"] = where.column;
    return json;
}

ResultJson resultJson(const Sheet& sheet) {
    ResultJson lines = ResultJson::array();
    for (std::size_t row = 0; row < sheet.rows; ++row) {
        ResultJson& line = lines.emplace_back();
        for (std::size_t column = 0; column < sheet.header.size(); ++column)
            std::visit([&](const auto& value) { line[sheet.header[column]] = value; }, sheet.cell(row, column));
    }
    return lines;
}

} // namespace core
