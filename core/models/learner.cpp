#include "core/models/learner.h"

#include "core/data/speeds.h"

#include <fmt/core.h>

namespace core {

Numbers Training::labels() const {
    return data.kind == Kind::Ranking ? speedsWithinTasks(data, samples) : gather(data.targets, samples);
}

ModelCard Training::card() const {
    return {.learner = settings.learner,
            .kind = data.kind,
            .target = data.targetName(),
            .classes = data.classes,
            .block = data.roles.block,
            .task = data.roles.task,
            .roundsKept = *settings.rounds,
            .roundsRun = *settings.rounds};
}

const Learner& learnerNamed(std::string_view name) {
    Strings names;
    for (const Learner* learner : learners()) {
        if (equalIgnoringCase(learner->name, name)) return *learner;
        names.emplace_back(learner->name);
    }
    throw InputError(fmt::format("There is no model {}.{} Choose from: {}.", inQuotes(name), didYouMean(name, names),
                                 listed(names)));
}

const Learner& defaultLearner(const Dataset& data) {
    return learnerNamed(data.isTrialLog() ? "cost" : "xgboost");
}

ModelSettings resolveSettings(const Dataset& data, ModelSettings settings, Strings& warnings) {
    const Learner& learner = settings.learner.empty() ? defaultLearner(data) : learnerNamed(settings.learner);
    settings.learner = learner.name;
    if (std::ranges::count(learner.kinds, data.kind) == 0) {
        Strings kinds;
        for (const Kind kind : learner.kinds) kinds.push_back(kindNames(kind));
        throw InputError(
            fmt::format("The model {} suits {} data, and this is {}. Choose another model (⟦model⟧) or kind (⟦kind⟧).",
                        learner.name, joined(kinds, " or "), kindNames(data.kind)));
    }
    settings.rounds = settings.rounds.value_or(learner.defaultRounds);
    if (*settings.rounds == 0) throw InputError("Training needs at least one round (⟦rounds⟧).");
    if (settings.at == 0) throw InputError("The n of the top-n metrics must be at least 1 (⟦at⟧).");
    checkParameters(settings.parameters, learner.rules(data.kind), learner.name);
    if (learner.check) append(warnings, learner.check(data, settings));
    return settings;
}

} // namespace core
