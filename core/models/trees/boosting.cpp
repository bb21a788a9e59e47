#include "core/models/trees/boosting.h"

#include "core/base/text.h"
#include "core/models/trees/exact_sums.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

/// Below this, threads spend more time on waiting for each other than they save.
constexpr std::size_t leastCellsForThreads = 500'000;

/// XGBoost keeps the histogram of every node until the tree is done, which on a wide table takes a hundred times the
/// memory of the data. It can keep fewer, but needs a whole level's at once unless it splits one leaf after the other.
/// That order gives the same tree, except where leaves are limited or each node draws its columns.
Parameters sparingHistograms(Parameters parameters, const Matrix& matrix) {
    constexpr double bytesPerBin = 16;
    constexpr double leastBudget = 40e6;
    const auto cells = double(matrix.isSparse() ? matrix.values.size() : matrix.rows * matrix.columns);
    const double bins = std::min(cells, double(matrix.columns) * numberOr(parameters, "max_bin", 256));
    const double affordable = std::max(2.0, std::max(leastBudget, 8 * cells) / (bins * bytesPerBin));
    const double needed = std::min({std::exp2(numberOr(parameters, "max_depth", 6)), 2 * double(matrix.rows),
                                    numberOr(parameters, "max_cached_hist_node", infinity)});
    if (matrix.columns < wideColumns || needed <= affordable || textOr(parameters, "tree_method", "hist") != "hist")
        return parameters;
    parameters["max_cached_hist_node"] = formatFixed(affordable, 0);
    if (numberOr(parameters, "max_leaves", 0) == 0 && numberOr(parameters, "colsample_bynode", 1) == 1)
        parameters["grow_policy"] = "lossguide";
    return parameters;
}

} // namespace

Boosted boost(const Matrix& matrix, const Targets& targets, const Recipe& recipe, const Control& control) {
    control.check();
    Binning binning = recipe.binning;
    // Binning moves no bar, but it reports, so that folds can take turns during it.
    binning.control = control;
    if (control.progress) binning.control.progress = [&](double) { control.progress(0); };
    if (matrix.rows * matrix.columns < leastCellsForThreads) binning.control.threads = 1;
    Trainer trainer(matrix, targets, sparingHistograms(recipe.parameters, matrix), recipe.debug, binning);
    const int threads = !recipe.step && hasKnownGradients(recipe.parameters, targets) ? binning.control.threads : 1;
    if (recipe.watched) trainer.watch(*recipe.watched);
    EarlyStopping stopping(recipe.patience);
    std::size_t done = 0;
    for (bool goOn = true; goOn && done < recipe.rounds;) {
        // With early stopping the end is not known, so the bar nears it ever more slowly.
        const std::size_t expected = recipe.judge ? std::min(recipe.rounds, done + 3 * recipe.patience) : recipe.rounds;
        control.report(double(done) / double(expected));
        // The first round also takes the mean of the labels.
        if (threads > 1 && done > 0)
            trainer.useThreads(sumsAreExact(recipe.parameters, trainer.predictions().values, targets.labels) ? threads
                                                                                                             : 1);
        if (recipe.step)
            recipe.step(trainer);
        else
            trainer.step();
        ++done;
        const double score = recipe.judge ? recipe.judge(trainer) : undefined;
        if (recipe.judge) goOn = stopping.record(score);
        if (recipe.afterRound) recipe.afterRound(done, trainer.booster(), score);
    }
    trainer.useThreads(1);
    return {trainer.booster().firstRounds(recipe.judge ? stopping.bestRound() + 1 : done), done, stopping.scores()};
}

std::vector<ParameterRule> treeRules(const Parameters& defaults) {
    using enum ParameterRule::Type;
    constexpr double aboveZero = 1e-6;
    // clang-format off
    return replacingDefaults({
        {"max_depth", Whole, 1, 100, {}, "6", "The most splits from a tree's root to a leaf"},
        {"eta", Real, 0, infinity, {}, "0.3", "The learning rate: how much of each new tree is added", {"learning_rate"}},
        {"gamma", Real, 0, infinity, {}, "0", "The least gain for which a leaf is split", {"min_split_loss"}},
        {"min_child_weight", Real, 0, infinity, {}, "1", "The least sum of Hessians in a leaf; for values, its least rows"},
        {"max_delta_step", Real, 0, infinity, {}, "", "The largest step that a leaf may take; 0 for no limit"},
        {"subsample", Real, aboveZero, 1, {}, "1", "The share of the rows that each tree sees"},
        {"colsample_bytree", Real, aboveZero, 1, {}, "1", "The share of the features that each tree sees"},
        {"colsample_bylevel", Real, aboveZero, 1, {}, "1", "The share of a tree's features that each level sees"},
        {"colsample_bynode", Real, aboveZero, 1, {}, "1", "The share of a level's features that each split sees"},
        {"lambda", Real, 0, infinity, {}, "1", "The L2 penalty on the leaves' values", {"reg_lambda"}},
        {"alpha", Real, 0, infinity, {}, "0", "The L1 penalty on the leaves' values", {"reg_alpha"}},
        {"max_leaves", Whole, 0, infinity, {}, "0", "The most leaves in a tree; 0 for no limit"},
        {"max_bin", Whole, 2, 65536, {}, "256", "The most bins into which a feature's values are sorted"},
        {"num_parallel_tree", Whole, 1, 10000, {}, "1", "The trees that are grown in each round"},
        {"max_cat_to_onehot", Whole, 1, infinity, {}, "4", "With fewer categories than this, a split takes off just one"},
        {"max_cat_threshold", Whole, 1, infinity, {}, "64", "The most categories that a split may take off"},
        {"seed", Whole, 0, infinity, {}, "", "A seed for the trees alone, in place of the run's"},
        {"grow_policy", Word, 0, 0, {"depthwise", "lossguide"}, "depthwise", "Split level by level, or the best leaf first"},
        {"tree_method", Word, 0, 0, {"hist", "approx", "exact"}, "hist", "How the candidates for a split are found"},
    }, defaults);
    // clang-format on
}

Parameters treeParameters(Parameters recipe, const Parameters& users, std::uint64_t seed) {
    recipe["seed"] = fmt::format("{}", seed % (std::uint64_t{1} << 31U));
    const std::vector<ParameterRule> rules = treeRules();
    for (const auto& [name, value] : canonicalParameters(users, rules)) {
        const ParameterRule* rule = findRule(rules, name);
        if (!rule) continue;
        const double number = parsePlainNumber(value).value_or(undefined);
        // XGBoost refuses "4.0" for a whole number, and anything that float32 cannot tell from 0.
        recipe[name] = rule->type == ParameterRule::Type::Whole  ? formatFixed(number, 0)
                       : rule->type == ParameterRule::Type::Real ? formatNumber(number < 1e-30 ? 0 : number)
                                                                 : value;
    }
    return recipe;
}

Parameters pairwiseObjective() {
    if (xgboostMajorVersion() < 2) return {{"objective", "rank:pairwise"}};
    return {{"objective", "rank:pairwise"},
            {"lambdarank_pair_method", "mean"},
            {"lambdarank_num_pair_per_sample", "1"},
            {"lambdarank_normalization", "0"},
            {"lambdarank_score_normalization", "0"}};
}

} // namespace core
