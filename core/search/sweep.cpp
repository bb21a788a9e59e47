#include "core/search/sweep.h"

#include "core/models/trees/bin_pool.h"
#include "core/validation/cross_validation.h"
#include "core/validation/settings.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace core {
namespace {

std::size_t parseRounds(const std::string& text) {
    const double rounds = parsePlainNumber(text).value_or(0);
    if (rounds >= 1 && rounds <= INT32_MAX && rounds == std::trunc(rounds)) return std::size_t(rounds);
    throw InputError(fmt::format("Rounds are whole numbers from 1 up, not {}.", inQuotes(text)));
}

Experiment with(Experiment experiment, const std::string& name, const std::string& value) {
    if (name == "model")
        experiment.model.learner = value;
    else if (name == "rounds")
        experiment.model.rounds = parseRounds(value);
    else
        experiment.model.parameters[name] = value;
    return experiment;
}

/// A run's experiment, less what its sweep varied.
Experiment fixedPart(const StudyRun& entry) {
    Experiment experiment = entry.run->experiment;
    for (const std::string& name : entry.varied) {
        if (name == "model") experiment.model.learner.clear();
        if (name == "model" || name == "rounds") experiment.model.rounds.reset(); // Each model has its own number.
        experiment.model.parameters.erase(name);
    }
    return experiment;
}

} // namespace

Variation parseVariation(std::string_view name, std::string_view values) {
    Variation variation{std::string(trimmed(name))};
    const char separator = values.find(';') == std::string_view::npos ? ',' : ';';
    for (std::size_t start = 0, end = 0; start <= values.size(); start = end + 1) {
        end = std::min(values.find(separator, start), values.size());
        const std::string value(trimmed(values.substr(start, end - start)));
        if (!value.empty() && std::ranges::count(variation.values, value) == 0) variation.values.push_back(value);
    }
    if (variation.values.empty())
        throw InputError(fmt::format("Give {} some values, with commas between them.", inQuotes(variation.name)));
    return variation;
}

Variation parseVariation(std::string_view assignment) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string_view::npos || sign == 0)
        throw InputError(
            fmt::format("⟦vary⟧ takes a name and its values, as in max_depth=2,4,6, not {}.", inQuotes(assignment)));
    return parseVariation(assignment.substr(0, sign), assignment.substr(sign + 1));
}

Strings variableSettings(const Dataset& data, const ModelSettings& settings) {
    const auto named = std::ranges::find(learners(), settings.learner, &Learner::name);
    const Learner& learner = named == learners().end() ? defaultLearner(data, settings.prefersAuto) : **named;
    Strings names = learner.hasRounds() ? Strings{"rounds", "model"} : Strings{"model"};
    for (const ParameterRule& rule : learner.rules(data.kind)) names.emplace_back(rule.name);
    return names;
}

std::vector<Experiment> combinations(const Experiment& base, const std::vector<Variation>& variations) {
    if (base.judgesGiven()) throw InputError("Predictions that were made elsewhere have no settings to vary.");
    if (variations.empty() || variations.size() > 2) throw InputError("Vary one setting or two (⟦vary⟧).");
    if (variations.size() == 2 && variations[0].name == variations[1].name)
        throw InputError(
            fmt::format("{} is varied twice. Give all its values in one list.", inQuotes(variations[0].name)));
    std::vector<Experiment> all{base};
    for (const Variation& variation : variations) {
        if (all.size() * variation.values.size() > mostSweptRuns)
            throw InputError(
                fmt::format("The sweep passes the limit of {}. Give fewer values.", counted(mostSweptRuns, "run")));
        const std::vector<Experiment> earlier = std::exchange(all, {});
        for (const std::string& value : variation.values)
            for (const Experiment& experiment : earlier) all.push_back(with(experiment, variation.name, value));
    }
    return all;
}

void checkSweep(const SharedTable& table, const std::vector<Experiment>& experiments) {
    Experiment first = experiments.front();
    Strings warnings; // Each run will give its own.
    const SharedDataset data = prepareTraining(table, first, warnings);
    for (const Experiment& experiment : experiments) (void)resolveSettings(*data, experiment.model, warnings);
}

void runSweep(const SharedTable& table, const Experiment& base, const std::vector<Variation>& variations,
              const Control& control, const std::function<void(const SharedRun&, const Strings& varied)>& onRun) {
    const std::vector<Experiment> experiments = combinations(base, variations);
    checkSweep(table, experiments);
    Strings varied;
    for (const Variation& variation : variations) varied.push_back(variation.name);
    const auto count = double(experiments.size());
    BinPool bins;
    for (std::size_t index = 0; index < experiments.size(); ++index) {
        const Control part = control.part(double(index) / count, double(index + 1) / count);
        onRun(CrossValidation(table, experiments[index]).shareBins(bins).run(part), varied);
    }
}

std::vector<std::vector<StudyRun>> sweepsAmong(const std::vector<StudyRun>& runs) {
    std::vector<std::vector<StudyRun>> sweeps;
    for (const StudyRun& entry : runs) {
        if (entry.varied.empty()) continue;
        const Experiment fixed = fixedPart(entry);
        const auto own = std::ranges::find_if(sweeps, [&](const std::vector<StudyRun>& sweep) {
            const StudyRun& other = sweep.front();
            return other.varied == entry.varied && other.run->data->source() == entry.run->data->source() &&
                   fixedPart(other) == fixed;
        });
        (own == sweeps.end() ? sweeps.emplace_back() : *own).push_back(entry);
    }
    return sweeps;
}

Sheet sweepSheet(const std::vector<StudyRun>& sweep) {
    Strings header{"run"};
    append(header, sweep.front().varied);
    for (const auto& [metric, value] : sweep.front().run->scores) header.push_back(metricNames(metric));
    std::vector<std::vector<Cell>> lines;
    for (const StudyRun& entry : sweep) {
        std::vector<Cell>& line = lines.emplace_back(1, entry.name);
        for (const std::string& name : entry.varied) line.emplace_back(settingOf(entry.run->experiment, name));
        for (const auto& [metric, value] : sweep.front().run->scores)
            line.emplace_back(valueOf(entry.run->scores, metric));
    }
    return Sheet::fromRows(header, std::move(lines));
}

} // namespace core
