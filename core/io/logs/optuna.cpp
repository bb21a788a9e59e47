// Optuna's trials_dataframe(), saved as CSV.

#include "core/data/trial_states.h"
#include "core/io/cells.h"
#include "core/io/logs/csv_log.h"
#include "core/io/logs/optuna_study.h"
#include "core/io/readers.h"
#include "core/io/records.h"

#include <algorithm>

namespace core {
namespace {

constexpr std::string_view knobPrefix = "params_";
/// A title may stand above the header, so it is looked for in this many lines.
constexpr int titleLines = 10;

bool isOptuna(std::string_view head) {
    for (int line = 0; line < titleLines; ++line) {
        std::string header = ' ' + caseKey(takeLine(head)) + ' ';
        std::ranges::replace_if(
            header, [](char c) { return std::string_view(",;\t|\"").find(c) != std::string::npos; }, ' ');
        const auto has = [&](std::string_view word) { return header.find(word) != std::string::npos; };
        if (has(" number ") && has(" params_") && has(" state ") && has(" value")) return true;
    }
    return false;
}

bool startsWith(std::string_view name, std::string_view prefix) {
    return equalIgnoringCase(name.substr(0, prefix.size()), prefix);
}

/// The names of the knobs' columns, before the table is read. Wrong guesses among them do no harm.
Strings knobColumnsIn(std::string_view head) {
    Strings names;
    for (int line = 0; line < titleLines; ++line) {
        const std::string_view header = takeLine(head);
        for (const char separator : {',', ';', '\t', '|'}) {
            CellSplitter splitter(separator);
            for (const std::string_view cell : splitter.split(header))
                if (startsWith(cell, knobPrefix)) names.emplace_back(cell);
        }
    }
    return names;
}

/// A knob is numbers only if Python could have written each as one. A choice such as (64,) or 0011 stays as it is.
class OptunaKnob {
public:
    OptunaKnob(const Column& column, const ReadOptions& options, bool hasDecimalComma)
        : m_column(column), m_name(column.name.substr(knobPrefix.size())) {
        const auto isNamed = [&](const std::string& name) {
            return equalIgnoringCase(name, m_name) || equalIgnoringCase(name, column.name);
        };
        if (std::ranges::any_of(options.textColumns, isNamed)) return;
        for (std::string text : column.levels) {
            const bool isMissing = isMissingWord(text, {}) || isMissingNumber(text);
            const bool isCode = text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == text.npos;
            if (hasDecimalComma) std::ranges::replace(text, ',', '.');
            const std::optional<double> number = isMissing ? undefined : parsePlainNumber(text);
            if (!number || isCode) {
                m_numbers.clear();
                return;
            }
            m_numbers.push_back(*number);
        }
    }

    void addTo(LogBuilder& log, std::size_t row) const {
        const std::string text = m_column.text(row);
        if (m_numbers.empty() || text.empty())
            log.knob(m_name, text);
        else
            log.knob(m_name, m_numbers[std::size_t(m_column.values[row])], text);
    }

private:
    const Column& m_column;
    std::string m_name;
    Numbers m_numbers; ///< Per level; empty for a knob of words.
};

Column chooseObjective(const Table& table, LogBuilder& log, const std::string& chosen) {
    Strings names;
    for (const Column& column : table.columns)
        if (startsWith(column.name, "value")) names.push_back(column.name);
    if (names.empty()) names = {"value"};
    const bool isOwn = chosen.empty() || equalIgnoringCase(chosen, "duration");
    return table.columns[table.require(isOwn ? log.chooseCost(names, chosen) : chosen)].asNumbers();
}

/// Before version 1.0, Optuna wrote the enumerator with its type: TrialState.COMPLETE.
std::string bareState(const std::string& cell) {
    return cell.substr(cell.rfind('.') + 1);
}

Table readOptuna(Input& input, const ReadOptions& options) {
    ReadOptions verbatim = options;
    verbatim.textColumns = knobColumnsIn(input.head());
    const Table table = readCsvLog(input, verbatim);
    LogBuilder log(input, "Optuna");
    const Column objective = chooseObjective(table, log, options.objective);
    const Column& states = table.columns[table.require("state")];
    std::vector<OptunaKnob> knobs;
    const bool hasDecimalComma = std::ranges::count(table.detected, "decimal comma") > 0;
    for (const Column& column : table.columns)
        if (startsWith(column.name, knobPrefix)) knobs.emplace_back(column, options, hasDecimalComma);

    std::vector<Column> measured;
    for (const Column& column : table.columns)
        if (startsWith(column.name, "value") || startsWith(column.name, "user_attrs_"))
            measured.push_back(column.asNumbers());

    const std::optional<std::size_t> starts = table.find("datetime_start");
    const std::optional<std::size_t> ends = table.find("datetime_complete");
    const bool isTimed = starts && ends && table.columns[*starts].type == ColumnType::Date &&
                         table.columns[*ends].type == ColumnType::Date;

    const Task task{.name = bareName(input), .direction = Direction::Unknown, .inSeconds = false};
    const bool isCut = input.endsInMidLine() && !parseTrialState(states.text(table.rows() - 1));
    if (isCut) log.warn(table.lines.back(), "dropped the last line, which is half written.");
    for (std::size_t row = 0; row < table.rows() - (isCut ? 1 : 0); ++row)
        log.readRecord(table.lines[row], [&] {
            log.startTrial(task);
            for (const OptunaKnob& knob : knobs) knob.addTo(log, row);
            for (const Column& column : measured) log.measure(Measurement{column.name}, column.values[row]);
            if (isTimed)
                log.measureTime("duration",
                                secondsIn(table.columns[*ends].values[row] - table.columns[*starts].values[row]));
            if (parseTrialState(states.text(row)) != TrialState::Complete)
                log.fail(bareState(states.text(row)));
            else if (objective.strayAt(row))
                throw RecordError(inQuotes(objective.text(row)) + " is not a number");
            else
                log.succeed(objective.values[row]);
        });
    Table trials = log.finish("optuna", objective.name);
    if (hasDecimalComma) trials.detected.emplace_back("decimal comma");
    append(trials.warnings, table.warnings);
    return trials;
}

constexpr std::array<std::string_view, 4> twoRowSigns{"params", "number", "state", "value*"};

/// With multi_index=True, the knobs are named in a second row, which is empty below "number".
bool isOptunaWithTwoRows(std::string_view head) {
    return hasHeaderWith(takeLine(head), twoRowSigns) && head.find_first_of(",;\t") == 0;
}

Table readOptunaWithTwoRows(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "Optuna", twoRowSigns);
    file.takeSubheader();
    Strings measured = file.namesStartingWith("value");
    const std::string cost = file.log.chooseCost(measured, options.objective);
    append(measured, file.namesStartingWith("user_attrs_"));
    const Strings knobs = file.namesStartingWith(knobPrefix);
    file.forEachRow([&] {
        file.log.startTrial({.name = bareName(input), .direction = Direction::Unknown, .inSeconds = false});
        for (const std::string& knob : knobs) file.addKnob(knob, knobPrefix.size());
        for (const std::string& name : measured) file.log.measure(Measurement{name}, file.number(name));
        file.log.measureTime("duration", secondsBetween(file.text("datetime_start"), file.text("datetime_complete")));
        if (parseTrialState(file.text("state")) == TrialState::Complete)
            file.log.succeed(file.cost(cost));
        else
            file.log.fail(bareState(std::string(file.text("state"))));
    });
    return file.log.finish("optuna-multiindex", cost);
}

} // namespace

extern const Format optunaTwoRowFormat{
    .name = "optuna-multiindex", .recognises = isOptunaWithTwoRows, .read = readOptunaWithTwoRows, .isTable = true};
extern const Format optunaFormat{"optuna", isOptuna, readOptuna};

} // namespace core
