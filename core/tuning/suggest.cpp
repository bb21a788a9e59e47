#include "core/tuning/suggest.h"

#include "core/base/cost_unit.h"
#include "core/tuning/inferred_space.h"
#include "core/tuning/planner.h"
#include "core/tuning/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

bool hasColumnOf(const Trials& trials, const KnobLayout& knob) {
    return std::ranges::any_of(knob.columns, [&](const std::string& name) { return trials.find(name); });
}

/// The log's knobs that the candidates have too.
std::vector<KnobLayout> sharedKnobs(const Trials& log, const Trials& candidates, Strings& warnings) {
    std::vector<KnobLayout> knobs;
    Strings lacking;
    for (const KnobLayout& knob : log.knobs) {
        if (hasColumnOf(candidates, knob))
            knobs.push_back(knob);
        else if (!log.areSchedules() && isTuned(knob, log))
            lacking.push_back(knob.name);
    }
    if (knobs.empty() && lacking.empty()) lacking.push_back(log.knobs.front().name);
    if (!lacking.empty())
        throw InputError(candidates.source, fmt::format("the candidates lack {}, which the log has. Add a column for "
                                                        "each, or leave out what is no knob (⟦ignore⟧).",
                                                        listed(lacking, 5)));
    // A column that the log has never heard of may be a measurement, which must not be learnt from.
    Strings others;
    for (const KnobLayout& knob : candidates.knobs) {
        if (hasColumnOf(log, knob) || equalIgnoringCase(knob.name, log.costName)) continue;
        if (candidates.areSchedules() || std::ranges::count(log.unusedKnobs, knob.name) > 0)
            knobs.push_back(knob);
        else
            others.push_back(knob.name);
    }
    if (!others.empty())
        warnings.push_back(
            candidates.source.describe(fmt::format("left out {}, since the log has no such knob.", listed(others, 5))));
    return knobs;
}

/// With no log yet, the priors tell which of the candidates' columns holds their cost.
std::vector<KnobLayout> knobsOfCandidates(const SuggestRequest& request) {
    std::vector<KnobLayout> knobs = request.candidates->knobs;
    for (const Trials& prior : request.priors)
        std::erase_if(knobs, [&](const KnobLayout& knob) { return equalIgnoringCase(knob.name, prior.costName); });
    if (knobs.empty()) throw InputError(request.candidates->source, "it has only costs. Add a column for each knob.");
    return knobs;
}

Space spaceOfValues(const SuggestRequest& request, Strings& warnings) {
    if (!request.log && request.priors.empty())
        throw InputError(
            "There is nothing to choose from. Give the trials so far, a space (⟦space⟧) or candidates (⟦candidates⟧).");
    const Trials& source = request.log ? *request.log : request.priors.front();
    if (source.areSchedules())
        throw InputError(source.source, "its schedules have no named knobs whose values could be combined. "
                                        "Give a log of schedules to choose from (⟦candidates⟧).");
    warnings.push_back(source.source.describe(
        "the candidates combine the logged values. Restrictions that the log does not record are unknown, so "
        "some may be invalid. To rule those out, or to try other values, declare the space (⟦space⟧) or list the "
        "candidates (⟦candidates⟧)."));
    Space space;
    for (const KnobLayout& knob : source.knobs) {
        // A prior's splits and fixed values belong to its own size of the problem.
        std::vector<const Trials*> sources{&source};
        for (const Trials& prior : request.priors)
            if (knob.kind == KnobKind::Value && isTuned(knob, prior)) sources.push_back(&prior);
        append(space.axes, Space::over({knob}, sources).axes);
    }
    if (const Strings findings = inferStructure(space, source); !findings.empty())
        warnings.push_back(source.source.describe(fmt::format("going by the log, {}.", joined(findings, "; "))));
    return space;
}

/// Warns of the trials that a declared space has no place for.
void checkFit(const Space& space, const Trials& log, Strings& warnings) {
    Strings lacking;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis)
        if (!hasColumnOf(log, space.axes[axis].knob) &&
            std::ranges::count(space.conditions, axis, &Condition::axis) == 0)
            lacking.push_back(space.axes[axis].knob.name);
    if (!lacking.empty())
        throw InputError(log.source, fmt::format("it lacks {}, which the space has. Add a column for each, or give "
                                                 "the file as a prior (⟦prior⟧).",
                                                 listed(lacking, 5)));
    const std::vector<std::optional<Configuration>> placed = space.place(log);
    Indices lines;
    for (std::size_t trial = 0; trial < log.size(); ++trial)
        if (!placed[trial]) lines.push_back(log.lines[trial]);
    if (!lines.empty())
        warnings.push_back(log.source.describe(fmt::format("left out {} with values that the space lacks (lines {}).",
                                                           counted(lines.size(), "trial"), listed(lines, 5))));
}

Space spaceOf(const SuggestRequest& request, Strings& warnings) {
    if (request.space && request.candidates) throw InputError("Give ⟦space⟧ or ⟦candidates⟧, not both.");
    if (request.space && request.log) checkFit(*request.space, *request.log, warnings);
    if (request.space) return *request.space;
    if (!request.candidates) return spaceOfValues(request, warnings);
    if (!request.log) return Space::over(knobsOfCandidates(request), {&*request.candidates});
    return Space::over(sharedKnobs(*request.log, *request.candidates, warnings), {&*request.candidates, &*request.log});
}

/// Makes all schedules with equal knobs one.
void forgetFingerprints(Trials& trials) {
    if (!trials.areSchedules()) return;
    std::ranges::fill(trials.columns.back().values, 0);
    trials.columns.back().levels = {"any"};
}

/// Without what would put false values into the space, or keep equal ones apart.
SuggestRequest tidied(SuggestRequest request) {
    std::optional<Trials>& log = request.log;
    if (log && log->size() == 0) log.reset();
    if (request.space) return request;
    if (!request.candidates) {
        if (log) log = log->fullyDrawn();
        for (Trials& prior : request.priors) prior = prior.fullyDrawn();
    } else if (log && log->hasOldFingerprints != request.candidates->hasOldFingerprints) {
        forgetFingerprints(*log);
        forgetFingerprints(*request.candidates);
    }
    return request;
}

/// `place` is among the candidates, if they were given.
Suggestion spellOut(const Space& space, const Configuration& configuration, const std::optional<Trials>& candidates,
                    std::size_t place) {
    Suggestion suggestion;
    if (candidates) suggestion.candidateRow = candidates->rows[place];
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis)
        for (KnobValue& value : space.axes[axis].valuesAt(configuration[axis])) {
            if (candidates && space.axes[axis].knob.isFingerprint) {
                value.typed = double(candidates->lines[place]);
                value.spelling = std::to_string(candidates->lines[place]);
            }
            suggestion.inUse.push_back(!isEmpty(value.meaning));
            suggestion.values.push_back(std::move(value.typed));
            suggestion.spellings.push_back(std::move(value.spelling));
        }
    return suggestion;
}

std::vector<Pick> picksForFront(const SuggestRequest& request, const Control& control) {
    const Trials& log = *request.log;
    std::vector<Direction> directions{log.direction};
    for (const FurtherCosts& each : request.further) directions.push_back(each.direction);
    Search search(*request.space, directions, request.seed, false, request.priors, control.quiet());
    const std::vector<std::optional<Configuration>> placed = request.space->place(log);
    for (std::size_t trial = 0; trial < log.size(); ++trial) {
        if (!placed[trial]) continue;
        Numbers values{log.costs[trial]};
        for (const FurtherCosts& each : request.further) values.push_back(each.values[trial]);
        if (log.states[trial] == TrialState::Pending || log.states[trial] == TrialState::Pruned)
            search.markPending(*placed[trial]);
        else
            search.tell(*placed[trial], std::isfinite(std::reduce(values.begin(), values.end())) ? values : Numbers{});
    }
    std::vector<Pick> picks;
    for (Configuration& next : search.ask(request.count, control))
        picks.push_back({std::move(next), PickReason::Front});
    return picks;
}

std::string fewLeft(std::size_t left, std::size_t pending) {
    if (left == 0)
        return fmt::format("No candidate is left: every one has been measured{}.", pending > 0 ? " or is pending" : "");
    return fmt::format("Only {} left unmeasured.", counted(left, "candidate is", "candidates are"));
}

/// The header's names are made to differ, since a knob may be called "reason".
Sheet sheetOf(Strings header, const Strings& more, const Suggestions& suggestions,
              const std::function<std::vector<Cell>(const Suggestion&)>& describe) {
    append(header, more);
    makeNamesUnique(header);
    std::vector<std::vector<Cell>> rows(suggestions.batch.size());
    std::ranges::transform(suggestions.batch, rows.begin(), describe);
    return Sheet::fromRows(std::move(header), std::move(rows));
}

} // namespace

Suggestions suggest(const SuggestRequest& asked, const Control& control) {
    const SuggestRequest request = tidied(asked);
    if (request.count == 0 || request.count > mostSuggestions)
        throw InputError(fmt::format("Ask for 1 to {} (⟦count⟧).", counted(mostSuggestions, "suggestion")));
    Suggestions result{.inSeconds = request.log && request.log->inSeconds};
    if (request.log) append(result.warnings, request.log->warnings);
    if (request.candidates) append(result.warnings, request.candidates->warnings);
    const Space space = spaceOf(request, result.warnings);

    Measurements measurements;
    if (request.log) measurements = Measurements::of(space, *request.log);
    Configurations candidates;
    if (request.candidates)
        candidates = space.configurationsOf(*request.candidates);
    else if (!space.hasRanges() && space.combinations() <= mostCheckedCombinations)
        candidates = space.list();
    const Problem problem(space, candidates, request.log ? request.log->direction : Direction::Minimize, request.priors,
                          measurements.tried(), control.quiet());
    append(result.warnings, problem.warnings());
    for (const Axis& axis : space.axes) {
        result.knobs.push_back(axis.knob.isFingerprint ? KnobLayout{.name = "line", .columns = {"line"}} : axis.knob);
        if (axis.size() == 1 && space.combinations() > 1) result.constantKnobs.push_back(axis.knob.name);
    }
    result.measured = measurements.size() + measurements.pruned.size();
    result.pending = measurements.pending.size();
    result.annealed = !problem.isListed();
    result.hasRanges = space.hasRanges();
    result.omitsUnused = request.space.has_value();
    result.candidates = result.annealed ? space.combinations() : double(problem.candidates().size());

    const std::vector<Pick> picks =
        request.further.empty() || !request.log
            ? planBatch(problem, measurements, request.count, request.seed, control.part(0, 0.8))
            : picksForFront(request, control.quiet());
    const std::vector<Forecast> forecasts = forecast(problem, measurements, picks, request.seed, control.quiet());
    for (std::size_t at = 0; at < picks.size(); ++at) {
        const Configuration& picked = picks[at].configuration;
        const std::size_t place = std::ranges::find(candidates, picked) - candidates.begin();
        result.batch.emplace_back(spellOut(space, picked, request.candidates, place)).forecast = forecasts[at];
    }
    if (picks.size() < request.count) result.warnings.push_back(fewLeft(picks.size(), result.pending));
    return result;
}

std::string summaryOf(const Suggestions& suggestions) {
    if (suggestions.batch.empty()) return fewLeft(0, suggestions.pending);
    const std::string among = suggestions.candidates < 1e15 ? counted(std::size_t(suggestions.candidates), "candidate")
                                                            : formatRounded(suggestions.candidates) + " candidates";
    return fmt::format("{} {}, after {}{}.", counted(suggestions.batch.size(), "suggestion"),
                       suggestions.hasRanges  ? "within the knobs' ranges"
                       : suggestions.annealed ? "annealed from " + among
                                              : "from " + among,
                       counted(suggestions.measured, "distinct trial"),
                       suggestions.pending > 0 ? fmt::format(" and beside {} pending", suggestions.pending) : "");
}

Sheet suggestionsSheet(const Suggestions& suggestions) {
    Strings columns;
    for (const KnobLayout& knob : suggestions.knobs) append(columns, knob.columns);
    const auto describe = [](const Suggestion& suggestion) {
        const Forecast& forecast = suggestion.forecast;
        std::vector<Cell> row = suggestion.values;
        for (std::size_t at = 0; at < row.size(); ++at)
            if (const double* number = std::get_if<double>(&row[at]);
                number && formatNumber(*number) != suggestion.spellings[at])
                row[at] = suggestion.spellings[at];
        append(row, std::vector<Cell>{forecast.cost, forecast.uncertainty, forecast.failureChance, forecast.reason});
        return row;
    };
    return sheetOf(columns, {"predicted_cost", "uncertainty", "failure_chance", "reason"}, suggestions, describe);
}

Sheet readableSheet(const Suggestions& suggestions) {
    const auto isShown = [&](const KnobLayout& knob) {
        return std::ranges::count(suggestions.constantKnobs, knob.name) == 0;
    };
    Strings names;
    for (const KnobLayout& knob : suggestions.knobs)
        if (isShown(knob)) names.push_back(knob.name);
    double least = undefined;
    for (const Suggestion& suggestion : suggestions.batch) least = std::fmin(least, suggestion.forecast.cost);
    const CostUnit unit = CostUnit::suiting(least, suggestions.inSeconds);
    const Strings own{unit.title("predicted"), "low", "high", "may fail (%)", "reason"};
    return sheetOf(names, own, suggestions, [&](const Suggestion& suggestion) {
        std::vector<Cell> row;
        auto value = suggestion.spellings.begin();
        for (const KnobLayout& knob : suggestions.knobs) {
            if (isShown(knob)) row.emplace_back(spellSetting({value, value + std::ssize(knob.columns)}));
            value += std::ssize(knob.columns);
        }
        const Forecast& expected = suggestion.forecast;
        append(row, Numbers{unit.of(expected.cost), unit.of(expected.low), unit.of(expected.high),
                            std::round(100 * expected.failureChance)});
        row.emplace_back(expected.reason);
        return row;
    });
}

} // namespace core::tuning
