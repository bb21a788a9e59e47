#include "core/report/diagnosis.h"

#include "core/base/sheet_columns.h"
#include "core/validation/run.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

std::string describeArgument(const TracedArgument& argument) {
    const ValueRange& range = argument.range;
    std::string text =
        argument.shape.empty() ? argument.name : fmt::format("{} {}", argument.name, formatShape(argument.shape));
    if (!range.isEmpty()) text += ' ' + formatRounded(range.low);
    if (range.low < range.high) text += " to " + formatRounded(range.high);
    return range.nonFinite == 0 ? text : fmt::format("{}, {} non-finite", text, range.nonFinite);
}

std::string describeArguments(const TracedOperation& operation, bool written) {
    Strings texts;
    for (const TracedArgument& argument : operation.arguments)
        if (argument.written == written) texts.push_back(describeArgument(argument));
    return joined(texts, ";  ");
}

Cell evidenceCell(std::optional<std::size_t> number) {
    return number ? double(*number) : undefined;
}

} // namespace

StageStates stageStates(const Findings& findings) {
    StageStates states{};
    bool stopped = false;
    for (std::size_t index = 0; index < states.size(); ++index) {
        const bool failed = std::ranges::count(findings, stageNames.words[index], &Finding::stage) > 0;
        // The features are read to the end even if a label is bad.
        const bool reached = !stopped || Stage(index) == Stage::Features;
        states[index] = failed ? StageState::Failed : reached ? StageState::Passed : StageState::NotReached;
        stopped = stopped || failed;
    }
    return states;
}

StageStates stageStates(const Run& run) {
    StageStates states{};
    states.fill(StageState::Passed);
    if (run.experiment.judgesGiven())
        for (const Stage stage : {Stage::Features, Stage::Matrix, Stage::Training})
            states[std::size_t(stage)] = StageState::Unused;
    return states;
}

std::string describeStage(const Finding& finding) {
    std::string text = finding.stage;
    if (finding.repeat > 0U) text += fmt::format(", repeat {}", *finding.repeat);
    if (finding.fold) text += fmt::format(", fold {}", *finding.fold);
    if (finding.round) text += fmt::format(", round {}", *finding.round);
    return finding.layer.empty() ? text : fmt::format("{}, layer {}", text, finding.layer);
}

std::string describeOrigin(const Finding& finding) {
    if (!finding.origin) return {};
    return fmt::format("{}{}", finding.operation,
                       finding.origin == Origin::Produced
                           ? " produced these values: all that it read had passed the checks."
                           : " only received these values: they were made before it ran.");
}

Sheet findingsSheet(const std::shared_ptr<const Findings>& findings, std::string (*word)(const std::string&)) {
    std::vector<SheetColumn> columns;
    // A column that no finding fills is left out.
    const auto add = [&](const char* name, Cell (*of)(const Finding&)) {
        if (std::ranges::any_of(*findings, [&](const Finding& finding) { return !isEmpty(of(finding)); }))
            columns.push_back({name, [findings, of](std::size_t row) { return of((*findings)[row]); }});
    };
    add("stage", [](const Finding& finding) -> Cell { return finding.stage; });
    add("kind", [](const Finding& finding) -> Cell { return findingKindNames(finding.kind); });
    add("line", [](const Finding& finding) -> Cell {
        return finding.location.line > 0 ? double(finding.location.line) : undefined;
    });
    add("column", [](const Finding& finding) -> Cell { return finding.location.column; });
    add("fold", [](const Finding& finding) { return evidenceCell(finding.fold); });
    add("round", [](const Finding& finding) { return evidenceCell(finding.round); });
    add("layer", [](const Finding& finding) -> Cell { return finding.layer; });
    columns.push_back(
        {"message", [findings, word](std::size_t row) -> Cell { return word((*findings)[row].message); }});
    return sheetOfColumns(findings->size(), std::move(columns));
}

Sheet operationsSheet(const Finding& finding, std::size_t most) {
    std::vector<std::vector<Cell>> lines;
    const std::size_t count = finding.evidence ? finding.evidence->operations.size() : 0;
    for (std::size_t back = 0; back < std::min(count, most); ++back) {
        const TracedOperation& operation = finding.evidence->operations[count - 1 - back];
        lines.push_back({back == 0 ? "✕ failed" : fmt::format("{} before", back), double(operation.step),
                         operation.layer, operation.name, describeArguments(operation, true),
                         describeArguments(operation, false)});
    }
    return Sheet::fromRows({"when", "step", "layer", "operation", "writes", "reads"}, std::move(lines));
}

} // namespace core
