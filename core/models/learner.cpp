#include "core/models/learner.h"

#include "core/data/speeds.h"

#include <fmt/core.h>

#include <utility>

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
            .roundsKept = settings.rounds.value_or(0),
            .roundsRun = settings.rounds.value_or(0),
            .schema = Schema::of(data),
            .decision = decision};
}

Numbers Training::weights() const {
    Numbers own = relativeWeights(data, samples);
    if (own.empty() && !data.weights.empty() && data.weights[samples.front()] == 0)
        throw InputError("Every training row has the weight 0. Check the weights (⟦weight⟧).");
    return own;
}

Training Training::on(IndexSpan others) const {
    Training other = *this;
    other.samples = others;
    return other;
}

Parameters Training::parameters() const {
    return withDefaults(settings.parameters, learnerNamed(settings.learner).rules(data.kind));
}

Fold Training::setAside(double share) const {
    if (!validation.empty())
        return {Indices(samples.begin(), samples.end()), Indices(validation.begin(), validation.end())};
    Fold fold = innerHoldOut(data, samples, share, Random(seed, {1}), gap);
    if (fold.test.empty())
        throw InputError(fmt::format("Early stopping needs at least two training rows or groups{}. Turn it off.",
                                     hasClasses(data.kind) ? " of a class" : ""));
    return fold;
}

Indices Training::positionsOf(IndexSpan some) const {
    if (some.size() == samples.size()) return allIndices(some.size());
    Indices positions;
    for (const std::size_t sample : some)
        positions.push_back(std::ranges::lower_bound(samples, sample) - samples.begin());
    return positions;
}

EncodedSize encodedSizeOf(const Dataset& data) {
    const std::optional<SparseBlock>& sparse = data.table->sparse;
    EncodedSize size{.rows = data.rows.size(), .columns = data.features.size()};
    size.cells = size.rows * size.columns;
    if (sparse) {
        size.cells += sparse->absentIsZero ? size.rows * sparse->width : 2 * sparse->values.size();
        size.inputs = std::min<std::size_t>(sparse->width, sparse->values.size());
        size.columns += size.inputs;
    }
    for (const std::size_t feature : data.features)
        size.inputs += std::clamp<std::size_t>(data.table->columns[feature].levels.size(), 1, 256);
    return size;
}

const Learner* findLearner(std::string_view name) {
    for (const Learner* learner : learners())
        if (equalIgnoringCase(learner->name, name)) return learner;
    return nullptr;
}

const Learner& learnerNamed(std::string_view name) {
    if (const Learner* learner = findLearner(name)) return *learner;
    Strings names;
    for (const Learner* learner : learners()) names.emplace_back(learner->name);
    throw InputError(fmt::format("There is no model {}.{} Choose from: {}.", inQuotes(name), didYouMean(name, names),
                                 listed(names)));
}

const Learner& defaultLearner(const Dataset& data, bool prefersAuto) {
    if (data.isTrialLog()) return learnerNamed("cost");
    return learnerNamed(prefersAuto && data.kind != Kind::Ranking ? "auto" : "xgboost");
}

ModelSettings resolveSettings(const Dataset& data, ModelSettings settings, Strings& warnings) {
    const Learner& learner =
        settings.learner.empty() ? defaultLearner(data, settings.prefersAuto) : learnerNamed(settings.learner);
    settings.learner = learner.name;
    settings.prefersAuto = false;
    if (std::ranges::count(learner.kinds, data.kind) == 0) {
        Strings kinds;
        for (const Kind kind : learner.kinds) kinds.push_back(kindNames(kind));
        throw InputError(
            fmt::format("The model {} suits {} data, and this is {}. Choose another model (⟦model⟧) or kind (⟦kind⟧).",
                        learner.name, joined(kinds, " or "), kindNames(data.kind)));
    }
    if (learner.hasRounds())
        settings.rounds = settings.rounds.value_or(learner.defaultRounds);
    else if (std::exchange(settings.rounds, std::nullopt))
        warnings.push_back(fmt::format("The model {} has no rounds to set, so ⟦rounds⟧ is not used.", learner.name));
    if (settings.rounds == 0) throw InputError("Training needs at least one round (⟦rounds⟧).");
    if (settings.at == 0) throw InputError("The n of the top-n metrics must be at least 1 (⟦at⟧).");
    checkParameters(settings.parameters, learner.rules(data.kind), learner.name);
    if (learner.check) append(warnings, learner.check(data, settings));
    return settings;
}

} // namespace core
