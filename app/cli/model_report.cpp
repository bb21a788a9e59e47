#include "app/cli/model_report.h"

#include "app/cli/terminal.h"
#include "core/report/result_json.h"

#include <fmt/core.h>

namespace cli {

void addModelSummary(Report& report, const core::ModelSummary& summary) {
    if (summary.isEmpty()) return;
    const core::Sheet sheet = summary.sheet();
    report.text += fmt::format("\n{}\n{}{}\n", summary.title, layOut(sheet, 12), summary.caption());
    report.json[core::caseKey(summary.title)] = core::resultJson(sheet);
    for (std::size_t at = 0; at < summary.chosenNames.size(); ++at)
        report.json[summary.chosenNames[at]] = summary.chosenValues[at];
}

} // namespace cli
