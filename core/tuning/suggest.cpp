#include "core/tuning/suggest.h"

#include "core/tuning/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core::tuning {
namespace {

constexpr double mostListedCombinations = 200'000;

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
        else if (!log.areSchedules() && useOf(knob, log).settings.size() > 1)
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
        throw InputError("There is nothing to choose from. Give the trials so far, or candidates (⟦candidates⟧).");
    const Trials& source = request.log ? *request.log : request.priors.front();
    if (source.areSchedules())
        throw InputError(source.source, "its schedules have no named knobs whose values could be combined. "
                                        "Give a log of schedules to choose from (⟦candidates⟧).");
    warnings.push_back(source.source.describe(
        "the candidates combine the logged values. Restrictions that the log does not record are unknown, so "
        "some may be invalid. To rule those out, or to try other values, list the candidates (⟦candidates⟧)."));
    Space space;
    for (const KnobLayout& knob : source.knobs) {
        // A prior's splits and fixed values belong to its own size of the problem.
        std::vector<const Trials*> sources{&source};
        for (const Trials& prior : request.priors)
            if (knob.kind == KnobKind::Value && useOf(knob, prior).settings.size() > 1) sources.push_back(&prior);
        append(space.axes, Space::over({knob}, sources).axes);
    }
    return space;
}

Space spaceOf(const SuggestRequest& request, Strings& warnings) {
    if (!request.candidates) return spaceOfValues(request, warnings);
    if (!request.log) return Space::over(knobsOfCandidates(request), {&*request.candidates});
    return Space::over(sharedKnobs(*request.log, *request.candidates, warnings), {&*request.candidates, &*request.log});
}

std::string shortfall(std::size_t left) {
    if (left == 0) return "No candidate is left: every one has been measured.";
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

std::string spellCost(const Forecast& forecast, bool inSeconds) {
    const auto rounded = [&](double cost) { return inSeconds ? formatSeconds(cost) : formatRounded(cost); };
    if (std::isnan(forecast.cost)) return {};
    if (std::isnan(forecast.low)) return rounded(forecast.cost);
    return fmt::format("{} ({} to {})", rounded(forecast.cost), rounded(forecast.low), rounded(forecast.high));
}

} // namespace

Suggestions suggest(const SuggestRequest& request, const Control& control) {
    if (request.count == 0 || request.count > mostSuggestions)
        throw InputError(fmt::format("Ask for 1 to {} (⟦count⟧).", counted(mostSuggestions, "suggestion")));
    Suggestions result{.inSeconds = request.log && request.log->inSeconds};
    if (request.log) append(result.warnings, request.log->warnings);
    if (request.candidates) append(result.warnings, request.candidates->warnings);
    const Space space = spaceOf(request, result.warnings);

    Measurements measurements;
    if (request.log) measurements = Measurements::merged(space.configurationsOf(*request.log), request.log->costs);
    Configurations candidates;
    if (request.candidates)
        candidates = space.configurationsOf(*request.candidates);
    else if (space.combinations() <= mostListedCombinations)
        candidates = space.list();
    const Problem problem(space, candidates, request.log ? request.log->direction : Direction::Minimize, request.priors,
                          measurements.configurations, control.quiet());
    append(result.warnings, problem.warnings());
    for (const Axis& axis : space.axes)
        result.knobs.push_back(axis.knob.isFingerprint ? KnobLayout{.name = "line", .columns = {"line"}} : axis.knob);
    result.measured = measurements.size();
    result.annealed = !problem.isListed();
    result.candidates = result.annealed ? space.combinations() : double(problem.candidates().size());

    const std::vector<Pick> picks = planBatch(problem, measurements, request.count, request.seed, control.part(0, 0.8));
    const std::vector<Forecast> forecasts = forecast(problem, measurements, picks, request.seed, control.quiet());
    for (std::size_t at = 0; at < picks.size(); ++at) {
        Suggestion& added = result.batch.emplace_back(Suggestion{space.cells(picks[at].configuration), forecasts[at]});
        if (!request.candidates) continue;
        const std::size_t place = std::ranges::find(candidates, picks[at].configuration) - candidates.begin();
        added.candidateRow = request.candidates->rows[place];
        std::size_t column = 0;
        for (const Axis& axis : space.axes) {
            if (axis.knob.isFingerprint) added.values[column] = double(request.candidates->lines[place]);
            column += axis.knob.columns.size();
        }
    }
    if (picks.size() < request.count) result.warnings.push_back(shortfall(picks.size()));
    return result;
}

std::string summaryOf(const Suggestions& suggestions) {
    if (suggestions.batch.empty()) return shortfall(0);
    const std::string among = suggestions.candidates < 1e15 ? counted(std::size_t(suggestions.candidates), "candidate")
                                                            : formatRounded(suggestions.candidates) + " candidates";
    return fmt::format("{}{}{}, after {}.", counted(suggestions.batch.size(), "suggestion"),
                       suggestions.annealed ? " annealed from " : " from ", among,
                       counted(suggestions.measured, "distinct trial"));
}

Sheet suggestionsSheet(const Suggestions& suggestions) {
    Strings columns;
    for (const KnobLayout& knob : suggestions.knobs) append(columns, knob.columns);
    const auto describe = [](const Suggestion& suggestion) {
        const Forecast& forecast = suggestion.forecast;
        std::vector<Cell> row = suggestion.values;
        append(row, std::vector<Cell>{forecast.cost, forecast.uncertainty, forecast.failureChance, forecast.reason});
        return row;
    };
    return sheetOf(columns, {"predicted_cost", "uncertainty", "failure_chance", "reason"}, suggestions, describe);
}

Sheet readableSheet(const Suggestions& suggestions) {
    Strings names;
    for (const KnobLayout& knob : suggestions.knobs) names.push_back(knob.name);
    return sheetOf(names, {"predicted", "may fail", "reason"}, suggestions, [&](const Suggestion& suggestion) {
        std::vector<Cell> row;
        auto value = suggestion.values.begin();
        for (const KnobLayout& knob : suggestions.knobs) {
            row.emplace_back(spell({value, value + std::ssize(knob.columns)}));
            value += std::ssize(knob.columns);
        }
        const Forecast& expected = suggestion.forecast;
        const double risk = 100 * expected.failureChance;
        append(row, Strings{spellCost(expected, suggestions.inSeconds),
                            std::isnan(risk) ? "" : fmt::format("{}%", std::lround(risk)), expected.reason});
        return row;
    });
}

} // namespace core::tuning
