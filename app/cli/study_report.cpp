#include "app/cli/study_report.h"

#include "app/cli/terminal.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

namespace cli {

Json describeRun(const core::StudyRun& entry) {
    const core::Run& run = *entry.run;
    Json json{{"name", entry.name},
              {"rows", run.data->rows.size()},
              {"model", run.modelName()},
              {"rounds", run.experiment.model.rounds ? Json(*run.experiment.model.rounds) : Json()},
              {"parameters", run.experiment.model.parameters}};
    for (const auto& [metric, value] : run.scores) json["metrics"][core::metricNames(metric)] = value;
    return json;
}

Report reportComparison(const std::vector<core::StudyRun>& runs, const core::Leaderboard& board) {
    const std::string metric = core::metricNames(board.metric);
    Report report{
        {{"metric", metric}, {"reference", board.reference.name}, {"verdict", core::wordAsOptions(board.verdict())}},
        fmt::format("{}\n\n{}\n{}\n", core::wordAsOptions(board.verdict()),
                    layOut(core::leaderboardSheet(board), runs.size()), board.caveat())};
    for (const core::StudyRun& entry : runs) report.json["runs"].push_back(describeRun(entry));
    Json& differences = report.json["differences"] = Json::array();
    for (const core::Leaderboard::Rival& rival : board.rivals) {
        const core::Difference& gap = rival.difference;
        differences.push_back({{"metric", metric},
                               {"first", board.reference.name},
                               {"second", rival.name},
                               {"first_score", gap.first},
                               {"second_score", gap.second},
                               {"difference", gap.value},
                               {"low", gap.interval.low},
                               {"high", gap.interval.high},
                               {"by_fold", gap.byFold},
                               {"better", core::outcomeNames(gap.outcome)},
                               {"verdict", core::wordAsOptions(board.verdictOn(rival))}});
        if (!gap.obstacle.empty()) report.warnings.push_back(board.verdictOn(rival));
    }
    return report;
}

void declareMetric(Arguments& arguments, std::optional<core::Metric>& metric) {
    arguments.option(
        "--metric", "NAME", [&metric](const std::string& word) { metric = core::metricNames.parse(word); },
        "By which runs are compared (default: accuracy, rmse or spearman)");
}

} // namespace cli
