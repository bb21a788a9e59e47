#include "core/models/trees/boosting.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace core {

bool EarlyStopping::record(double score) {
    if (score > m_bestScore) {
        m_bestScore = score;
        m_bestRound = m_scores.size();
    }
    m_scores.push_back(score);
    return m_scores.size() - 1 - m_bestRound < m_patience;
}

Boosted boost(const Matrix& matrix, const Targets& targets, const Recipe& recipe, const Control& control) {
    control.check();
    Trainer trainer(matrix, targets, recipe.parameters, recipe.debug, recipe.rowSource);
    EarlyStopping stopping(recipe.patience);
    std::size_t done = 0;
    for (bool goOn = true; goOn && done < recipe.rounds;) {
        // With early stopping the end is not known, so the bar nears it ever more slowly.
        const std::size_t expected = recipe.judge ? std::min(recipe.rounds, done + 3 * recipe.patience) : recipe.rounds;
        control.report(double(done) / double(expected));
        if (recipe.step)
            recipe.step(trainer);
        else
            trainer.step();
        ++done;
        const double score = recipe.judge ? recipe.judge(trainer) : undefined;
        if (recipe.judge) goOn = stopping.record(score);
        if (recipe.afterRound) recipe.afterRound(done, trainer.booster(), score);
    }
    return {trainer.booster().firstRounds(recipe.judge ? stopping.bestRound() + 1 : done), done, stopping.scores()};
}

std::vector<ParameterRule> treeRules() {
    using enum ParameterRule::Type;
    constexpr double aboveZero = 1e-6;
    return {{"max_depth", Whole, 1, 100},
            {"eta"},
            {"learning_rate"},
            {"gamma"},
            {"min_split_loss"},
            {"min_child_weight"},
            {"max_delta_step"},
            {"subsample", Real, aboveZero, 1},
            {"colsample_bytree", Real, aboveZero, 1},
            {"colsample_bylevel", Real, aboveZero, 1},
            {"colsample_bynode", Real, aboveZero, 1},
            {"lambda"},
            {"reg_lambda"},
            {"alpha"},
            {"reg_alpha"},
            {"max_leaves", Whole},
            {"max_bin", Whole, 2, 65536},
            {"num_parallel_tree", Whole, 1, 10000},
            {"max_cat_to_onehot", Whole, 1},
            {"max_cat_threshold", Whole, 1},
            {"seed", Whole},
            {.name = "grow_policy", .type = Word, .words = {"depthwise", "lossguide"}},
            {.name = "tree_method", .type = Word, .words = {"hist", "approx", "exact"}}};
}

Parameters treeParameters(Parameters recipe, const Parameters& users, std::uint64_t seed) {
    const Parameters aliases{
        {"learning_rate", "eta"}, {"min_split_loss", "gamma"}, {"reg_lambda", "lambda"}, {"reg_alpha", "alpha"}};
    recipe["seed"] = fmt::format("{}", seed % (std::uint64_t{1} << 31U));
    for (const ParameterRule& rule : treeRules()) {
        const std::string name(rule.name);
        if (!users.contains(name)) continue;
        const std::string canonical = textOr(aliases, name, name);
        if (canonical != name && users.contains(canonical))
            throw InputError(fmt::format("{} and {} are two names of one parameter. Give only one.", name, canonical));
        const double number = numberOr(users, name, undefined);
        // XGBoost refuses "4.0" for a whole number, and anything that float32 cannot tell from 0.
        recipe[canonical] = rule.type == ParameterRule::Type::Whole  ? formatFixed(number, 0)
                            : rule.type == ParameterRule::Type::Real ? formatNumber(number < 1e-30 ? 0 : number)
                                                                     : users.at(name);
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
