// The cost models whose sample is a block of rows.

#include "core/models/block_cost_model.h"
#include "core/models/trees/tree_model.h"

#include <fmt/core.h>

namespace core {
namespace {

std::vector<ParameterRule> blockRules(Kind /*kind*/) {
    return treeRules();
}

SharedModel fitCinn(const Training& training) {
    return fitTreeModel(training, TreeData::of(training), {}, training.card());
}

/// One round on the loss y (S - y)² / 2, where S is the sum of a block's rows and y its label.
void packSumStep(Trainer& trainer, const Training& training, const Targets& targets) {
    const Numbers scores = trainer.margins();
    std::vector<float> gradients;
    std::vector<float> hessians;
    for (const std::size_t sample : training.samples) {
        const std::size_t first = gradients.size();
        const NumberSpan block = NumberSpan(scores).subspan(first, training.data.rowsOf(sample).size());
        const double label = targets.labels[first];
        const double weight = label * (targets.weights.empty() ? 1 : targets.weights[first]);
        const double sum = std::accumulate(block.begin(), block.end(), 0.0);
        gradients.insert(gradients.end(), block.size(), static_cast<float>(weight * (sum - label)));
        hessians.insert(hessians.end(), block.size(), static_cast<float>(weight));
    }
    trainer.step(std::move(gradients), std::move(hessians));
}

SharedModel fitPackSum(const Training& training) {
    const TreeData tree = TreeData::of(training);
    std::size_t largest = 1;
    for (const std::size_t sample : training.samples) largest = std::max(largest, training.data.rowsOf(sample).size());
    // Every row of a block takes the whole step, so the sum overshoots unless the rate is at most 1 / rows.
    const double rate = std::min(0.2, 1 / double(largest));
    Recipe recipe{{{"base_score", "0"}, {"eta", fmt::format("{}", rate)}, {"min_child_weight", "0"}}};
    recipe.step = [&](Trainer& trainer) { packSumStep(trainer, training, tree.targets); };
    ModelCard card = training.card();
    card.sumsBlocks = true;
    return fitTreeModel(training, tree, recipe, card);
}

Strings checkPackSum(const Dataset& data, const ModelSettings& settings) {
    checkTrees(data, settings);
    for (std::size_t sample = 0; data.kind == Kind::Regression && sample < data.size(); ++sample)
        if (data.targets[sample] < 0)
            throw InputError(
                data.table->locate(data.firstRow(sample), data.targetName()),
                "pack-sum weighs each block by its label, which cannot be negative. Choose the model cinn.");
    return {};
}

} // namespace

extern const Learner cinnLearner{.name = "cinn",
                                 .description = "CINN's cost model: each row of a block is fitted to the block's label",
                                 .kinds = {Kind::Regression, Kind::Ranking},
                                 .defaultRounds = blockModelRounds,
                                 .rules = blockRules,
                                 .fit = fitCinn,
                                 .check = checkTrees};

extern const Learner packSumLearner{.name = "pack-sum",
                                    .description = "Ansor's cost model: a block's score is the sum of its rows'",
                                    .kinds = {Kind::Regression, Kind::Ranking},
                                    .defaultRounds = 100,
                                    .rules = blockRules,
                                    .fit = fitPackSum,
                                    .check = checkPackSum};

} // namespace core
