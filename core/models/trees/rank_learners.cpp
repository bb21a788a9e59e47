// The recipes of AKG's and AutoTVM's tuners, on the knobs as they are logged.

#include "core/models/rank_cost_model.h"
#include "core/models/trees/tree_model.h"

namespace core {
namespace {

template <RankRecipe Which> std::vector<ParameterRule> rankRules(Kind /*kind*/) {
    const Targets none;
    const Recipe recipe = rankRecipe(Which, none, 1);
    std::vector<ParameterRule> all = treeRules(recipe.parameters);
    all.push_back(
        patienceRule(std::to_string(recipe.patience), "Stop after so many rounds without a gain in training a-recall"));
    return all;
}

template <RankRecipe Which> SharedModel fitRank(const Training& training) {
    const TreeData tree = TreeData::inGroups(training, allIndices(training.samples.size()));
    Recipe recipe = rankRecipe(Which, tree.targets, Which == RankRecipe::Akg ? training.settings.at : autotvmPlanSize);
    recipe.patience = static_cast<std::size_t>(numberOr(training.parameters(), "early_stopping_rounds", 0));
    return fitTreeModel(training, tree, recipe, training.card());
}

Strings checkRank(const Dataset& data, const ModelSettings& settings) {
    checkTrees(data, settings);
    return unusedWeights(data);
}

} // namespace

extern const Learner akgLearner{.name = "akg",
                                .description = "AKG's cost model: pairwise ranking, stopped on the training a-recall",
                                .kinds = {Kind::Ranking},
                                .defaultRounds = rankRoundLimit,
                                .rules = rankRules<RankRecipe::Akg>,
                                .fit = fitRank<RankRecipe::Akg>,
                                .check = checkRank,
                                .bytes = treeBytes};

extern const Learner autotvmLearner{.name = "autotvm",
                                    .description = "AutoTVM's cost model: squared error at depth 3, on the plain knobs",
                                    .kinds = {Kind::Ranking},
                                    .defaultRounds = rankRoundLimit,
                                    .rules = rankRules<RankRecipe::AutoTvm>,
                                    .fit = fitRank<RankRecipe::AutoTvm>,
                                    .check = checkRank,
                                    .bytes = treeBytes};

} // namespace core
