#include "app/cli/study_report.h"

#include "app/cli/terminal.h"
#include "core/report/result_json.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

namespace cli {

Report reportComparison(const std::vector<core::StudyRun>& runs, const core::Leaderboard& board) {
    Report report{core::resultJson(runs, board),
                  fmt::format("{}\n\n{}\n{}\n", core::wordAsOptions(board.verdict()),
                              layOut(core::leaderboardSheet(board), runs.size() + 1), board.caveat())};
    for (const core::Leaderboard::Rival& rival : board.rivals)
        if (!rival.difference.obstacle.empty()) report.warnings.push_back(board.verdictOn(rival));
    return report;
}

void declareMetric(Arguments& arguments, std::optional<core::Metric>& metric) {
    arguments.option(
        "--metric", "NAME", [&metric](const std::string& word) { metric = core::metricNames.parse(word); },
        "By which runs are compared (default: accuracy, rmse or spearman)");
}

} // namespace cli
