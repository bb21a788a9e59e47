#include "core/models/ensemble/recipe.h"

#include "core/models/trees/boosting.h"

#include <cmath>

namespace core::ensemble {
namespace {

/// What an effort pays for.
struct EffortBudget {
    std::size_t folds;
    std::size_t leastFolds; ///< That are used, unless the table is large.
    std::size_t rows;       ///< The folds in use times the rows stay below this.
    double rate;            ///< Of the trees.
    double patience;
    double epochs; ///< On a small table.
    double randomTrees;
};

constexpr std::array<EffortBudget, 3> effortBudgets{{
    {4, 1, 24'000, 0.15, 10, 30, 20},
    {5, 2, 50'000, 0.1, 15, 50, 40},
    {8, 3, 160'000, 0.07, 20, 60, 30},
}};

constexpr double smallRows = 3000;
constexpr double largeRows = 50'000; ///< Beyond, one inner fold is enough to blend on, and bagging adds little.
constexpr double mostColumnsForBins = 100;
constexpr double mostInputsForExtraTrees = 500;
constexpr double mostInputsForNetworks = 2000;

std::string wholeText(double number) {
    return formatFixed(number, 0);
}

/// The members' settings for a problem of some size.
struct RecipeWriter {
    EffortBudget budget;
    double rows;
    double columns;
    double inputs;
    bool calibrates;

    [[nodiscard]] ModelSettings trees(int depth, double columnShare) const {
        const double haste = rows > largeRows ? 1.5 : 1;
        return {"xgboost",
                std::size_t(80 / budget.rate / haste),
                {{"max_depth", wholeText(depth)},
                 {"eta", formatNumber(budget.rate * haste * (depth < 4 ? 1.25 : 1))},
                 {"subsample", "0.8"},
                 {"colsample_bynode", formatNumber(columnShare)},
                 {"min_child_weight", "0.3"},
                 {"max_cat_to_onehot", "64"},
                 {"grow_policy", columns < wideColumns ? "depthwise" : "lossguide"}, // The second spares memory.
                 {"early_stopping_rounds", wholeText(budget.patience)}}};
    }

    /// More rows get fewer epochs, larger batches and less decay.
    [[nodiscard]] ModelSettings network(int bins, double learningRate, bool decays) const {
        const double epochs = std::max(4.0, budget.epochs * std::sqrt(std::min(1.0, smallRows / rows)));
        ModelSettings settings{"mlp",
                               std::size_t(epochs),
                               {{"layers", "64,64"},
                                {"scaling", "robust"},
                                {"bins", wholeText(bins)},
                                {"learning_rate", formatNumber(learningRate)},
                                {"batch_size", wholeText(std::clamp(1.5 * std::sqrt(rows), 8.0, 512.0))},
                                {"early_stopping_rounds", wholeText(epochs / 2)}}};
        if (decays) settings.parameters["weight_decay"] = formatNumber(std::min(0.5, 300 / rows));
        if (calibrates) settings.parameters["calibration"] = "temperature";
        return settings;
    }

    [[nodiscard]] ModelSettings extraTrees() const {
        const double share = std::min(0.5, 2 / std::sqrt(inputs));
        return {"extra-trees", std::size_t(budget.randomTrees), {{"max_features", formatNumber(share)}}};
    }
};

} // namespace

EnsembleRecipe recipeFor(const Dataset& data, std::size_t samples, Effort effort) {
    const EffortBudget& budget = effortBudgets[std::size_t(effort)];
    const EncodedSize size = encodedSizeOf(data);
    // With a time, members are fitted again on all rows, which leaves a network none to calibrate on.
    const RecipeWriter writer{budget, double(samples) * double(size.rows) / double(data.size()), double(size.columns),
                              double(size.inputs), hasClasses(data.kind) && !data.hasTime()};
    EnsembleRecipe recipe;
    const bool isLarge = writer.rows > largeRows;
    const std::size_t leastFolds = std::max<std::size_t>(1, budget.leastFolds - (isLarge ? 1 : 0));
    recipe.foldsUsed = std::clamp(std::size_t(double(budget.rows) / writer.rows), leastFolds, budget.folds);
    recipe.folds = recipe.foldsUsed < budget.folds ? 10 : budget.folds;

    const bool isQuick = effort == Effort::Quick;
    const bool isThorough = effort == Effort::Thorough;
    const bool hasNetworks = writer.inputs <= mostInputsForNetworks;
    const bool hasBins = writer.columns <= mostColumnsForBins;
    const auto add = [&](bool wanted, std::string name, ModelSettings settings) {
        if (wanted) recipe.candidates.push_back({std::move(name), std::move(settings)});
    };
    // The slowest come first, so that threads end together.
    add(true, "trees", writer.trees(isLarge ? 8 : isQuick && writer.rows < 2 * smallRows ? 4 : 6, 0.7));
    add(!isQuick, "shallow trees", writer.trees(3, 0.5));
    add(hasNetworks && hasBins, "network on bins", writer.network(8, 0.02, true));
    add(hasNetworks && (!hasBins || !isQuick), "network", writer.network(0, 0.02, true));
    add(hasNetworks && hasBins && isThorough, "network on fine bins", writer.network(16, 0.007, false));
    add(writer.inputs <= mostInputsForExtraTrees && !isLarge, "extra trees", writer.extraTrees());
    add(hasBins && isThorough && !isLarge, "linear on bins", {"linear", {}, {{"bins", "8"}}});
    add(true, "linear", {"linear"});
    return recipe;
}

} // namespace core::ensemble
