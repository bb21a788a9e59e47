// XGBoost with its own defaults, for every kind.

#include "core/base/random.h"
#include "core/data/speeds.h"
#include "core/metrics/statistics.h"
#include "core/models/trees/tree_model.h"

#include <fmt/core.h>

namespace core {
namespace {

/// The first is the default.
Strings objectivesFor(Kind kind) {
    switch (kind) {
    case Kind::Binary: return {"binary:logistic"};
    case Kind::Multiclass: return {"multi:softprob"};
    case Kind::Ranking: return {"reg:squarederror", "reg:logistic", "rank:pairwise"};
    case Kind::Regression: break;
    }
    return {"reg:squarederror", "reg:absoluteerror", "reg:pseudohubererror", "reg:squaredlogerror",
            "reg:logistic",     "reg:gamma",         "reg:tweedie",          "count:poisson"};
}

std::vector<ParameterRule> xgboostRules(Kind kind) {
    using enum ParameterRule::Type;
    std::vector<ParameterRule> all = treeRules();
    all.insert(all.end(), {{.name = "objective", .type = Word, .words = objectivesFor(kind)},
                           {"early_stopping_rounds", Whole, 1},
                           {"validation_fraction", Real, 0.01, 0.9}});
    if (kind == Kind::Binary) all.insert(all.end(), {{"scale_pos_weight"}, {"base_score", Real, 1e-6, 1 - 1e-6}});
    if (!hasClasses(kind)) all.push_back({"base_score", Real, -infinity});
    return all;
}

std::string objectiveOf(const Dataset& data, const ModelSettings& settings) {
    return textOr(settings.parameters, "objective", objectivesFor(data.kind).front());
}

Strings checkXgboost(const Dataset& data, const ModelSettings& settings) {
    checkTrees(data, settings);
    if (settings.parameters.contains("validation_fraction") && !settings.parameters.contains("early_stopping_rounds"))
        throw InputError("validation_fraction serves only early stopping. Give early_stopping_rounds as well.");
    const std::string objective = objectiveOf(data, settings);
    if (data.kind != Kind::Regression) return objective == "rank:pairwise" ? unusedWeights(data) : Strings{};
    const auto allows = [&](double label) {
        if (objective == "reg:logistic") return label >= 0 && label <= 1;
        if (objective == "reg:squaredlogerror") return label > -1;
        if (objective == "reg:gamma") return label > 0;
        return label >= 0 || (objective != "reg:tweedie" && objective != "count:poisson");
    };
    for (std::size_t sample = 0; sample < data.size(); ++sample)
        if (!allows(data.targets[sample]))
            throw InputError(
                data.table->locate(data.firstRow(sample), data.targetName()),
                fmt::format("{} cannot fit the label {}. Choose another objective.", objective, data.targets[sample]));
    return {};
}

/// Positions among the training samples to fit on, and the samples to judge on. Groups and identical trials are not
/// cut.
std::pair<Indices, Indices> innerSplit(const Training& training) {
    const Dataset& data = training.data;
    Indices keys = data.groups.isSet() ? data.groups.of
                   : data.isTrialLog() ? configurationIds(data)
                                       : allIndices(data.size());
    std::vector<Indices> units = positionsByKey(gather(keys, training.samples));
    if (units.size() < 2) throw InputError("Early stopping needs at least two training rows or groups. Turn it off.");
    Random(training.seed, {1}).shuffle(units);
    const double share = numberOr(training.settings.parameters, "validation_fraction", 0.2);
    const std::size_t judging = std::max<std::size_t>(1, static_cast<std::size_t>(share * double(units.size())));
    Indices fitted;
    Indices judged;
    for (std::size_t unit = 0; unit < units.size(); ++unit) append(unit < judging ? judged : fitted, units[unit]);
    std::ranges::sort(fitted);
    return {fitted, gather(training.samples, judged)};
}

SharedModel fitXgboost(const Training& training) {
    const Dataset& data = training.data;
    const Parameters& given = training.settings.parameters;
    const std::string objective = objectiveOf(data, training.settings);
    const bool pairwise = objective == "rank:pairwise";
    Recipe recipe{pairwise ? pairwiseObjective() : Parameters{{"objective", objective}}};
    if (data.kind == Kind::Multiclass) recipe.parameters["num_class"] = fmt::format("{}", data.classes.size());
    for (const char* name : {"base_score", "scale_pos_weight"})
        if (given.contains(name)) recipe.parameters[name] = given.at(name);

    const bool stopsEarly = given.contains("early_stopping_rounds");
    const auto split = stopsEarly ? innerSplit(training) : std::pair(allIndices(training.samples.size()), Indices{});
    const TreeData tree =
        pairwise ? TreeData::inGroups(training, split.first) : TreeData::of(training, split.first, true);
    // With one class only, the intercept that XGBoost estimates is one that it then refuses.
    if (objective.ends_with(":logistic") && allEqual(tree.targets.labels))
        recipe.parameters.emplace("base_score", "0.5");
    if (stopsEarly) {
        recipe.patience = static_cast<std::size_t>(numberOr(given, "early_stopping_rounds", 0));
        recipe.judge = [&](const Trainer& trainer) {
            const TreeModel model(training.card(), tree.encoder, trainer.booster());
            const double score = monitoredScore(model, data, split.second);
            return infoOf(monitoredMetric(data.kind)).lowerIsBetter ? -score : score;
        };
    }
    return fitTreeModel(training, tree, recipe, training.card());
}

} // namespace

extern const Learner xgboostLearner{.name = "xgboost",
                                    .description = "Boosted trees with XGBoost's defaults",
                                    .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                    .defaultRounds = 100,
                                    .rules = xgboostRules,
                                    .fit = fitXgboost,
                                    .check = checkXgboost};

} // namespace core
