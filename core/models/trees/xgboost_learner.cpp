// XGBoost with its own defaults, for every kind.

#include "core/data/folds.h"
#include "core/metrics/statistics.h"
#include "core/models/trees/constraints.h"
#include "core/models/trees/label_scale.h"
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
    const Strings objectives = objectivesFor(kind);
    all.push_back({"objective", Word, 0, 0, objectives, objectives.front(), "The loss that the trees lower"});
    append(all, earlyStoppingRules());
    append(all, constraintRules(kind));
    const std::string start = "The prediction that the trees start from";
    if (kind == Kind::Binary) {
        all.push_back({"scale_pos_weight", Real, 0, infinity, {}, "1", "The weight of the second class"});
        all.push_back({"base_score", Real, 1e-6, 1 - 1e-6, {}, "", start});
    }
    if (!hasClasses(kind)) all.push_back({"base_score", Real, -infinity, infinity, {}, "", start});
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
    if (settings.parameters.contains("monotone_constraints") || settings.parameters.contains("interaction_constraints"))
        (void)constraintsFor(settings.parameters, Encoder::fit(data, data.rows));
    if (settings.parameters.contains("monotone_constraints") && objective == "reg:absoluteerror")
        throw InputError("reg:absoluteerror does not keep to monotone_constraints. Choose reg:pseudohubererror.");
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

/// XGBoost's penalties are in the unit of the weights. So that results equal Python's, it gets weights of an ordinary
/// size as they were given, and only others with their mean made 1.
void restoreOrdinaryWeights(const Training& training, IndexSpan samples, Numbers& weights) {
    if (weights.empty()) return;
    const double average = mean(gather(training.data.weights, training.samples));
    if (average < 0.25 || average > 10) return;
    weights.clear();
    for (const std::size_t sample : samples)
        weights.insert(weights.end(), training.data.rowsOf(sample).size(), training.data.weights[sample]);
}

/// Makes up for labels that are not of an ordinary size, in the way that the objective allows.
void evenOutLabels(TreeData& tree, const Parameters& given, Parameters& parameters) {
    const Scale scale = labelScaleFor(tree.targets);
    if (scale == unitScale) return;
    const std::string& objective = given.at("objective");
    if (objective == "reg:squarederror" || objective == "reg:absoluteerror" || objective == "reg:pseudohubererror") {
        tree.standardise({numberOr(given, "base_score", scale.centre), scale.spread});
    } else if (objective == "count:poisson" || objective == "reg:tweedie") {
        // These fit the logarithm, and their gradients grow with the labels, or with their square root.
        const double unit = objective == "count:poisson" ? scale.centre : std::sqrt(scale.centre);
        tree.targets.weights.resize(tree.targets.labels.size(), 1);
        for (double& weight : tree.targets.weights) weight /= unit;
    }
    // XGBoost 1.7 would start from 0.5, and spend its rounds on getting to the labels' order of magnitude.
    if (xgboostMajorVersion() < 2 &&
        (objective == "reg:gamma" || objective == "count:poisson" || objective == "reg:tweedie"))
        parameters.emplace("base_score", formatNumber(scale.centre));
}

SharedModel fitXgboost(const Training& training) {
    const Dataset& data = training.data;
    const Parameters given = training.parameters();
    const std::string& objective = given.at("objective");
    const bool pairwise = objective == "rank:pairwise";
    Recipe recipe{pairwise ? pairwiseObjective() : Parameters{{"objective", objective}}};
    if (data.kind == Kind::Multiclass) recipe.parameters["num_class"] = fmt::format("{}", data.classes.size());
    for (const char* name : {"base_score", "scale_pos_weight"})
        if (given.contains(name)) recipe.parameters[name] = given.at(name);

    const bool stopsEarly = given.contains("early_stopping_rounds");
    const Fold split = stopsEarly ? training.setAside(numberOr(given, "validation_fraction", 0))
                                  : Fold{.training = Indices(training.samples.begin(), training.samples.end())};
    const Indices positions = training.positionsOf(split.training);
    TreeData tree = pairwise ? TreeData::inGroups(training, positions) : TreeData::of(training, positions, true);
    restoreOrdinaryWeights(training, split.training, tree.targets.weights);
    evenOutLabels(tree, given, recipe.parameters);
    recipe.parameters.merge(constraintsFor(given, *tree.encoder));
    // With one class only, the intercept that XGBoost estimates is one that it then refuses.
    if (objective.ends_with(":logistic") && allEqual(tree.targets.labels))
        recipe.parameters.emplace("base_score", "0.5");
    if (stopsEarly) {
        recipe.patience = static_cast<std::size_t>(numberOr(given, "early_stopping_rounds", 0));
        recipe.watched = tree.encoder->encode(*data.table, data.rowsOf(split.test));
        recipe.judge = [&](const Trainer& trainer) {
            Predictions predicted = trainer.watchedPredictions();
            for (double& value : predicted.values) value = tree.target.restore(value);
            return -validationLoss(reduceBlocks(std::move(predicted), data, split.test, false), data, split.test);
        };
    }
    return fitTreeModel(training, tree, std::move(recipe), training.card());
}

} // namespace

extern const Learner xgboostLearner{.name = "xgboost",
                                    .description = "Boosted trees with XGBoost's defaults",
                                    .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                    .defaultRounds = 100,
                                    .rules = xgboostRules,
                                    .fit = fitXgboost,
                                    .check = checkXgboost,
                                    .bytes = treeBytes};

} // namespace core
