#include "core/validation/settings.h"

#include "core/validation/decision.h"

#include <fmt/core.h>

#include <charconv>

namespace core {

const Setting* findSetting(std::string_view id) {
    for (const Setting& setting : allSettings())
        if (setting.name == id || (setting.wordsAreFlags && std::ranges::count(setting.words, id) > 0)) return &setting;
    return nullptr;
}

void Setting::replace(Settings& settings, const Strings& value) const {
    reset(settings);
    for (const std::string& text : value) set(settings, text);
}

std::string Setting::captionOf(std::string_view word) const {
    const std::size_t index = std::ranges::find(words, word) - words.begin();
    return index < captions.size() ? captions[index] : std::string(word);
}

const Learner* SettingContext::learner() const {
    if (experiment.judgesGiven()) return nullptr;
    if (experiment.model.learner.empty())
        return data ? &defaultLearner(*data, experiment.model.prefersAuto) : &learnerNamed("xgboost");
    return findLearner(experiment.model.learner);
}

Kind SettingContext::kind() const {
    return data ? data->kind : experiment.roles.kind.value_or(Kind::Regression);
}

std::string settingOf(const Experiment& experiment, const std::string& name) {
    if (name == "model") return experiment.model.learner;
    if (name == "rounds") return fmt::format("{}", experiment.model.rounds.value_or(0));
    return textOr(experiment.model.parameters, name, "");
}

Experiment withoutInapplicable(const SettingContext& context) {
    Experiment experiment = context.experiment;
    DecisionSettings& decision = experiment.decision;
    if (context.kind() != Kind::Binary) decision = {.interval = decision.interval};
    if (context.kind() != Kind::Regression || experiment.judgesGiven()) decision.interval.reset();
    if (context.data && !findClass(*context.data, decision.positive)) decision.positive.clear();
    if (experiment.metric && std::ranges::count(metricsOf(context.kind(), decision), *experiment.metric) == 0)
        experiment.metric.reset();
    const Learner* learner = context.learner();
    if (!learner) return experiment;
    if (!learner->hasRounds()) experiment.model.rounds.reset();
    const std::vector<ParameterRule> rules = learner->rules(context.kind());
    std::erase_if(experiment.model.parameters, [&](const auto& parameter) {
        try {
            checkParameters({parameter}, rules, learner->name);
            return false;
        } catch (const InputError&) {
            return true;
        }
    });
    return experiment;
}

std::size_t parseCount(std::string_view id, std::string_view text) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc{} || end != text.data() + text.size())
        throw InputError(fmt::format("⟦{}⟧ takes a whole number from 0 up, not {}.", id, inQuotes(text)));
    return count;
}

} // namespace core
