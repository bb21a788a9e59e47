// The cost models whose sample is a block of rows.

#include "core/models/block_cost_model.h"
#include "core/models/trees/label_scale.h"
#include "core/models/trees/tree_model.h"

#include <fmt/core.h>

namespace core {
namespace {

std::vector<ParameterRule> cinnRules(Kind /*kind*/) {
    return treeRules();
}

std::vector<ParameterRule> packSumRules(Kind /*kind*/) {
    return treeRules({{"eta", ""}, {"min_child_weight", "0"}});
}

SharedModel fitCinn(const Training& training) {
    TreeData tree = TreeData::of(training);
    tree.standardise(labelScaleFor(tree.targets));
    return fitTreeModel(training, tree, {}, training.card());
}

/// One round on the loss w (S - y)² / 2, where S is the sum of a block's rows, y its label and w its weight.
void packSumStep(Trainer& trainer, const Training& training, const Targets& targets) {
    const Numbers scores = trainer.margins();
    std::vector<float> gradients;
    std::vector<float> hessians;
    for (const std::size_t sample : training.samples) {
        const std::size_t first = gradients.size();
        const NumberSpan block = NumberSpan(scores).subspan(first, training.data.rowsOf(sample).size());
        const double label = targets.labels[first];
        const double weight = targets.weights[first];
        const double sum = std::accumulate(block.begin(), block.end(), 0.0);
        gradients.insert(gradients.end(), block.size(), static_cast<float>(weight * (sum - label)));
        hessians.insert(hessians.end(), block.size(), static_cast<float>(weight));
    }
    trainer.step(std::move(gradients), std::move(hessians));
}

/// Each row's weight is multiplied by its label. Labels that are not of an ordinary size are standardised, and `tree`
/// gets their scale.
Targets packSumTargets(TreeData& tree, const Training& training) {
    const Scale scale = labelScaleFor(tree.targets);
    const double unit = scale == unitScale ? 1 : scale.centre;
    // Each row predicts its part of the mean block, so a block's label keeps only what its rows' parts leave.
    const double perRow = scale.centre * double(training.samples.size()) / double(tree.targets.labels.size());
    tree.target = {perRow, scale.spread};
    Targets targets;
    for (const std::size_t sample : training.samples) {
        const std::size_t first = targets.labels.size();
        const std::size_t rows = training.data.rowsOf(sample).size();
        const double label = tree.targets.labels[first];
        targets.labels.resize(first + rows, (label - perRow * double(rows)) / scale.spread);
        targets.weights.resize(first + rows,
                               label / unit * (tree.targets.weights.empty() ? 1 : tree.targets.weights[first]));
    }
    return targets;
}

SharedModel fitPackSum(const Training& training) {
    TreeData tree = TreeData::of(training);
    const Targets targets = packSumTargets(tree, training);
    std::size_t largest = 1;
    for (const std::size_t sample : training.samples) largest = std::max(largest, training.data.rowsOf(sample).size());
    // Every row of a block takes the whole step, so the sum overshoots unless the rate is at most 1 / rows.
    const double rate = std::min(0.2, 1 / double(largest));
    Recipe recipe{{{"base_score", "0"}, {"eta", fmt::format("{}", rate)}}};
    recipe.step = [&](Trainer& trainer) { packSumStep(trainer, training, targets); };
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
                                 .rules = cinnRules,
                                 .fit = fitCinn,
                                 .check = checkTrees,
                                 .bytes = treeBytes};

extern const Learner packSumLearner{.name = "pack-sum",
                                    .description = "Ansor's cost model: a block's score is the sum of its rows'",
                                    .kinds = {Kind::Regression, Kind::Ranking},
                                    .defaultRounds = 100,
                                    .rules = packSumRules,
                                    .fit = fitPackSum,
                                    .check = checkPackSum,
                                    .bytes = treeBytes};

} // namespace core
