// Optuna's trials_dataframe(), saved as CSV.

#include "core/io/logs/log_builder.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::string_view knobPrefix = "params_";

bool isOptuna(std::string_view head) {
    for (int line = 0; line < 10; ++line) { // A title may stand above the header.
        std::string header = ' ' + caseKey(takeLine(head)) + ' ';
        std::ranges::replace_if(
            header, [](char c) { return std::string_view(",;\t|\"").find(c) != std::string::npos; }, ' ');
        const auto has = [&](std::string_view word) { return header.find(word) != std::string::npos; };
        if (has(" number ") && has(" params_") && has(" state ") && has(" value")) return true;
    }
    return false;
}

bool startsWith(const Column& column, std::string_view prefix) {
    return equalIgnoringCase(std::string_view(column.name).substr(0, prefix.size()), prefix);
}

bool isState(std::string_view word) {
    constexpr std::array<std::string_view, 5> states{"COMPLETE", "FAIL", "PRUNED", "RUNNING", "WAITING"};
    return std::ranges::any_of(states, [&](std::string_view state) { return equalIgnoringCase(state, word); });
}

Column chooseObjective(const Table& table, LogBuilder& log, const std::string& chosen) {
    Strings names;
    for (const Column& column : table.columns)
        if (startsWith(column, "value")) names.push_back(column.name);
    if (chosen.empty() && names.size() > 1)
        log.warn(0,
                 fmt::format("of the objectives {}, the first is the cost. Choose another (⟦cost⟧).", listed(names)));
    return table.columns[table.require(!chosen.empty() ? chosen : names.empty() ? "value" : names.front())].asNumbers();
}

Table readOptuna(Input& input, const ReadOptions& options) {
    const Table table = readCsvLog(input, options);
    LogBuilder log(input, "Optuna");
    const Column objective = chooseObjective(table, log, options.objective);
    const Column& state = table.columns[table.require("state")];
    std::vector<const Column*> knobs;
    for (const Column& column : table.columns)
        if (startsWith(column, knobPrefix)) knobs.push_back(&column);

    const Task task{.name = bareName(input), .direction = Direction::Unknown, .inSeconds = false};
    const bool isCut = input.endsInMidLine() && !isState(state.text(table.rows() - 1));
    if (isCut) log.warn(table.lines.back(), "dropped the last line, which is half written.");
    for (std::size_t row = 0; row < table.rows() - (isCut ? 1 : 0); ++row)
        log.readRecord(table.lines[row], [&] {
            log.startTrial(task);
            for (const Column* knob : knobs) {
                if (const Column::Stray* stray = knob->strayAt(row); stray && stray == knob->strays.data())
                    log.warn(table.lines[row],
                             fmt::format("{} makes {} categories.", inQuotes(stray->text), knob->name));
                const bool isNumber = knob->type == ColumnType::Number && knob->strays.empty();
                log.knob(knob->name.substr(knobPrefix.size()), isNumber ? Cell(knob->values[row]) : knob->text(row));
            }
            if (!equalIgnoringCase(state.text(row), "COMPLETE"))
                log.fail(state.text(row));
            else if (objective.strayAt(row))
                throw RecordError(inQuotes(objective.text(row)) + " is not a number");
            else
                log.succeed(objective.values[row]);
        });
    Table trials = log.finish("optuna", objective.name);
    append(trials.warnings, table.warnings);
    return trials;
}

} // namespace

extern const Format optunaFormat{"optuna", isOptuna, readOptuna};

} // namespace core
