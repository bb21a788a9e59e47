#include "app/cli/findings.h"

#include "app/cli/terminal.h"
#include "core/report/diagnosis.h"
#include "core/settings/mentions.h"

#include <fmt/core.h>

namespace cli {
namespace {

constexpr std::size_t printedOperations = 8;

Json toJson(const core::TracedOperation& operation) {
    Json json{{"operation", operation.name}, {"layer", operation.layer}, {"step", operation.step}};
    for (const auto& [name, shape, written, range] : operation.arguments)
        json["arguments"].push_back({{"name", name},
                                     {"shape", shape},
                                     {"written", written},
                                     {"lowest", range.low},
                                     {"highest", range.high},
                                     {"non_finite", range.nonFinite}});
    return json;
}

Json toJson(const core::Finding& finding) {
    Json json{{"kind", core::findingKindNames(finding.kind)},
              {"stage", finding.stage},
              {"message", core::wordAsOptions(finding.message)}};
    addLocation(json, finding.location);
    if (!finding.operation.empty()) json["operation"] = finding.operation;
    if (!finding.argument.empty()) json["argument"] = finding.argument;
    if (!finding.layer.empty()) json["layer"] = finding.layer;
    if (finding.repeat) json["repeat"] = *finding.repeat;
    if (finding.fold) json["fold"] = *finding.fold;
    if (finding.round) json["round"] = *finding.round;
    if (finding.origin) json["origin"] = core::originNames(*finding.origin);
    if (const auto& bad = finding.values)
        json["values"] = {{"bad", bad->count},
                          {"total", bad->total},
                          {"first", core::formatNumber(bad->first)},
                          {"position", bad->position}};
    if (const auto& shapes = finding.shapes)
        json["shapes"] = {{"expected", shapes->expected}, {"found", shapes->found}};
    if (finding.evidence)
        for (const core::TracedOperation& operation : finding.evidence->operations)
            json["last_operations"].push_back(toJson(operation));
    return json;
}

} // namespace

void addLocation(Json& object, const core::Location& where) {
    if (!where.file.empty()) object["file"] = where.file;
    if (where.line > 0) object["line"] = where.line;
    if (!where.column.empty()) object["column"] = where.column;
}

Report reportFindings(const core::Findings& findings) {
    Report report{.text = core::counted(findings.size(), "finding") + ":\n"};
    for (const core::Finding& finding : findings) {
        report.json["findings"].push_back(toJson(finding));
        report.text +=
            fmt::format("  [{}] {}\n", core::describeStage(finding), core::wordAsOptions(finding.describe()));
        if (const core::Sheet operations = core::operationsSheet(finding, printedOperations); operations.rows > 1)
            report.text += "\nThe last operations:\n" + layOut(operations);
    }
    return report;
}

} // namespace cli
