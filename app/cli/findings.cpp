#include "app/cli/findings.h"

#include "app/cli/terminal.h"
#include "core/report/diagnosis.h"
#include "core/report/result_json.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

namespace cli {
namespace {

constexpr std::size_t printedOperations = 8;

} // namespace

Report reportFindings(const core::Findings& findings) {
    Report report{.text = core::counted(findings.size(), "finding") + ":\n"};
    for (const core::Finding& finding : findings) {
        report.json["findings"].push_back(core::resultJson(finding));
        report.text +=
            fmt::format("  [{}] {}\n", core::describeStage(finding), core::wordAsOptions(finding.describe()));
        if (const core::Sheet operations = core::operationsSheet(finding, printedOperations); operations.rows > 1)
            report.text += "\nThe last operations:\n" + layOut(operations);
    }
    return report;
}

} // namespace cli
