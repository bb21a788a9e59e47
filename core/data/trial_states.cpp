#include "core/data/trial_states.h"

#include "core/data/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

using WordList = std::initializer_list<std::string_view>;

bool isOneOf(std::string_view word, WordList words) {
    return std::ranges::find(words, word) != words.end();
}

/// In lower case. "TotalDuration (ms)" has the words total, duration and ms.
Strings wordsOfName(std::string_view name) {
    Strings words(1);
    bool afterSmallLetter = false;
    for (const char letter : name) {
        const bool isCapital = letter >= 'A' && letter <= 'Z';
        const bool isSmall = letter >= 'a' && letter <= 'z';
        const bool isLetter = isCapital || isSmall || (letter & 0x80) != 0;
        if ((!isLetter || (isCapital && afterSmallLetter)) && !words.back().empty()) words.emplace_back();
        if (isLetter) words.back() += isCapital ? char(letter - 'A' + 'a') : letter;
        afterSmallLetter = isSmall;
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

bool hasAnyOf(const Strings& words, WordList wanted) {
    return std::ranges::any_of(words, [&](const std::string& word) { return isOneOf(word, wanted); });
}

bool namesRunTime(std::string_view name) {
    const Strings words = wordsOfName(name);
    return hasAnyOf(words, {"time", "runtime", "walltime", "duration", "latency", "elapsed", "cycles", "seconds", "sec",
                            "secs", "milliseconds", "microseconds", "nanoseconds", "ms", "us", "µs", "ns"}) &&
           !hasAnyOf(words, {"log", "ln", "delta", "diff", "change", "error", "loss", "per", "wait", "idle"});
}

/// A column of a plain table that says how each trial ended.
struct StateColumn {
    std::size_t index = 0;
    std::vector<std::optional<TrialState>> ofLevel;
};

std::vector<StateColumn> stateColumnsOf(const Dataset& data) {
    std::vector<StateColumn> found;
    const Table& table = *data.table;
    if (table.log || !data.isTrialLog()) return found;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        if (column.type != ColumnType::Text || std::ranges::count(data.roles.keep, column.name) > 0 ||
            !hasAnyOf(wordsOfName(column.name), {"state", "status", "disposition", "outcome", "result"}))
            continue;
        StateColumn states{index};
        for (const std::string& level : column.levels) states.ofLevel.push_back(parseTrialState(level));
        const std::size_t known = std::ranges::count_if(
            column.values, [&](double level) { return !std::isnan(level) && states.ofLevel[std::size_t(level)]; });
        if (2 * known > column.values.size() - column.missing()) found.push_back(std::move(states));
    }
    return found;
}

/// By the first column that reports anything but a success.
std::optional<TrialOutcome> statedOutcome(const Table& table, const std::vector<StateColumn>& columns,
                                          std::size_t row) {
    for (const StateColumn& states : columns) {
        const Column& column = table.columns[states.index];
        if (std::isnan(column.values[row])) continue;
        const std::optional<TrialState> state = states.ofLevel[std::size_t(column.values[row])];
        if (state && state != TrialState::Complete) return TrialOutcome{*state, column.text(row)};
    }
    return std::nullopt;
}

bool isUnfinished(const TrialOutcome& outcome) {
    return outcome.state == TrialState::Pending || outcome.state == TrialState::Pruned;
}

Indices firstRowsOf(const Dataset& data, IndexSpan samples) {
    return gather(data.rows, gather(data.rowStarts, samples));
}

void warnOfWords(Dataset& data) {
    const Column cost = data.table->columns[data.table->require(data.roles.cost)].asNumbers();
    std::vector<Column::Stray> words = cost.strays;
    std::erase_if(words, [](const Column::Stray& word) {
        return isUnfinished({parseTrialState(word.text).value_or(TrialState::Failed)});
    });
    if (words.empty()) return;
    data.warnings.push_back(
        data.table->locate(words.front().row, cost.name)
            .describe(fmt::format("{} is no number, so the trial counts as failed ({}).", inQuotes(words.front().text),
                                  counted(words.size(), "such cell"))));
}

void discardByStatus(Dataset& data) {
    const std::vector<StateColumn> columns = stateColumnsOf(data);
    Indices failed;
    std::string firstCause;
    for (std::size_t sample = 0; !columns.empty() && sample < data.size(); ++sample) {
        const std::optional<TrialOutcome> outcome = statedOutcome(*data.table, columns, data.firstRow(sample));
        if (!outcome || std::isnan(data.targets[sample])) continue;
        data.targets[sample] = undefined;
        if (outcome->state != TrialState::Failed) continue;
        if (failed.empty()) firstCause = outcome->cause;
        failed.push_back(sample);
    }
    if (failed.empty()) return;
    data.warnings.push_back(
        data.table->location(data.roles.cost)
            .describe(fmt::format("a trial with a status such as {} has failed, whatever its cost ({}).",
                                  inQuotes(firstCause), data.table->describeLines(firstRowsOf(data, failed)))));
}

/// Programs write 0 or -1 for a run that did not take place. Other costs may well be 0, so there it is only pointed
/// out.
void discardZeroTimes(Dataset& data) {
    Indices failed;
    Indices doubtful;
    for (const Indices& samples : positionsByKey(data.tasks.of)) {
        if (data.directions[data.tasks.of[samples.front()]] != Direction::Minimize) continue;
        Indices low = samples;
        std::erase_if(low, [&](std::size_t sample) { return !(data.targets[sample] <= 0); });
        const auto areAll = [&](double one, double other) {
            return std::ranges::all_of(gather(data.targets, low), [&](double v) { return v == one || v == other; });
        };
        if (holdsRunTimes(data, samples.front()) && (areAll(0, -1) || costInSeconds(data, samples.front())))
            append(failed, low);
        else if (areAll(0, 0) && low.size() < samples.size())
            append(doubtful, low);
    }
    for (const std::size_t sample : failed) data.targets[sample] = undefined;
    const auto warn = [&](Indices samples, std::string_view fact, std::string_view remedy) {
        if (samples.empty()) return;
        std::ranges::sort(samples);
        data.warnings.push_back(
            data.table->location(data.roles.cost)
                .describe(
                    fmt::format("{} ({}).{}", fact, data.table->describeLines(firstRowsOf(data, samples)), remedy)));
    };
    warn(failed, "a run time of 0 or less is no measurement, so the trial counts as failed", "");
    if (!data.table->log)
        warn(doubtful, "the best cost is exactly 0", " If that marks a failure, read it as missing (⟦missing 0⟧).");
}

/// Returns the former index of each value that is left.
Indices keepSamples(Partition& partition, IndexSpan samples) {
    if (!partition.isSet()) return {};
    partition.of = gather(partition.of, samples);
    Indices former;
    std::map<std::size_t, std::size_t> renumbered;
    for (std::size_t& value : partition.of) {
        const auto [entry, isNew] = renumbered.try_emplace(value, former.size());
        if (isNew) former.push_back(value);
        value = entry->second;
    }
    partition.names = gather(partition.names, former);
    return former;
}

} // namespace

std::optional<TrialState> parseTrialState(std::string_view word) {
    Strings words = wordsOfName(word);
    // Python prints an enumerator with its type: TrialState.COMPLETE, StatusType.SUCCESS.
    if (const std::size_t dot = word.find('.'); dot != word.npos && word.substr(0, dot).find(' ') == word.npos)
        words = wordsOfName(word.substr(dot + 1));
    const std::string key = joined(words, " ");
    if (isOneOf(key, {"complete", "completed", "ok", "success", "successful", "succeeded", "pass", "passed", "correct",
                      "valid", "done", "finished", "terminated", "not verified"}))
        return TrialState::Complete;
    if (isOneOf(key, {"running", "waiting", "pending", "queued", "started", "scheduled", "submitted", "in progress"}))
        return TrialState::Pending;
    if (isOneOf(key, {"pruned", "early stopped", "stopped early"})) return TrialState::Pruned;
    if (words.empty() || words.front() == "no") return std::nullopt; // As in "no error".
    if (isOneOf(key, {"not run", "not supported", "timed out", "out of memory"}) ||
        hasAnyOf(words, {"fail", "failed", "failure", "error", "errored", "crash", "crashed", "timeout", "incorrect",
                         "wrong", "invalid", "unsupported", "oom", "memout", "killed", "aborted", "skipped"}))
        return TrialState::Failed;
    return std::nullopt;
}

std::vector<TrialOutcome> trialOutcomes(const Dataset& data) {
    const Table& table = *data.table;
    const Column& costs = table.columns[table.require(data.targetName())];
    const std::vector<StateColumn> columns = stateColumnsOf(data);
    std::vector<TrialOutcome> outcomes(data.size());
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        if (!std::isnan(data.targets[sample])) continue;
        const std::size_t row = data.firstRow(sample);
        std::string cause = table.log ? table.columns[TrialLog::failureColumn].text(row) : "";
        if (cause.empty()) cause = costs.text(row);
        const bool isUnfinishedWord = isUnfinished({parseTrialState(cause).value_or(TrialState::Failed)});
        const TrialState state = isUnfinishedWord ? *parseTrialState(cause) : TrialState::Failed;
        if (cause.empty()) cause = "no cost";
        if (const double time = parsePlainNumber(cause).value_or(1); time <= 0 && std::isfinite(time))
            cause = "time of " + formatNumber(time);
        outcomes[sample] = statedOutcome(table, columns, row).value_or(TrialOutcome{state, cause});
    }
    return outcomes;
}

bool holdsRunTimes(const Dataset& data, std::size_t sample) {
    const Table& table = *data.table;
    if (costInSeconds(data, sample)) return true;
    if (table.log && data.roles.cost == table.impliedRoles.cost) {
        // AKG counts cycles or seconds. What CLBlast calls a time without a unit is a penalty.
        if (table.format == "akg") return true;
        if (table.format == "clblast") return false;
    }
    return namesRunTime(data.targetName());
}

void discardFalseCosts(Dataset& data) {
    for (double& cost : data.targets)
        if (std::isinf(cost)) cost = undefined;
    warnOfWords(data);
    discardByStatus(data);
    discardZeroTimes(data);
}

void leaveOutStateColumns(Dataset& data) {
    for (const StateColumn& states : stateColumnsOf(data)) {
        if (std::erase(data.features, states.index) == 0) continue;
        const std::string& name = data.roles.ignore.emplace_back(data.table->columns[states.index].name);
        data.warnings.push_back(data.table->location(name).describe(
            "read as the trials' states. If it is a knob, keep it as a feature (⟦keep⟧)."));
    }
}

bool hasUnfinishedTrials(const Dataset& data) {
    return data.isTrialLog() && std::ranges::any_of(trialOutcomes(data), isUnfinished);
}

Dataset finishedTrials(Dataset data) {
    if (!hasUnfinishedTrials(data)) return data;
    const std::vector<TrialOutcome> outcomes = trialOutcomes(data);
    Strings counts;
    if (const auto pending = std::ranges::count(outcomes, TrialState::Pending, &TrialOutcome::state))
        counts.push_back(counted(pending, "pending trial"));
    if (const auto pruned = std::ranges::count(outcomes, TrialState::Pruned, &TrialOutcome::state))
        counts.push_back(counted(pruned, "pruned trial"));
    Indices kept = allIndices(data.size());
    std::erase_if(kept, [&](std::size_t sample) { return isUnfinished(outcomes[sample]); });
    const Location where = data.table->location();
    if (kept.empty())
        throw InputError(where, fmt::format("no trial has run to its end: it has only {}. Let the tuner go on.",
                                            joined(counts, " and ")));
    data.warnings.push_back(
        where.describe(fmt::format("left out {}, whose cost is not known.", joined(counts, " and "))));

    Indices starts{0};
    for (const std::size_t sample : kept) starts.push_back(starts.back() + data.rowsOf(sample).size());
    data.rows = data.rowsOf(kept);
    data.rowStarts = std::move(starts);
    data.targets = gather(data.targets, kept);
    if (!data.weights.empty()) data.weights = gather(data.weights, kept);
    data.directions = gather(data.directions, keepSamples(data.tasks, kept));
    keepSamples(data.groups, kept);
    keepSamples(data.givenFolds, kept);
    return data;
}

} // namespace core
