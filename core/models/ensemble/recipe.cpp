#include "core/models/ensemble/recipe.h"

#include <fmt/core.h>

namespace core::ensemble {

EnsembleRecipe recipeFor(const Dataset& data, std::size_t samples, Effort effort) {
    const bool quick = effort == Effort::Quick;
    EnsembleRecipe recipe;
    if (samples > 20'000) recipe.foldsUsed = 1;
    Parameters trees{{"eta", quick ? "0.15" : "0.08"},
                     {"subsample", "0.8"},
                     {"colsample_bynode", "0.4"},
                     {"min_child_weight", "0.3"},
                     {"max_bin", "64"},
                     {"max_cat_to_onehot", "64"},
                     {"early_stopping_rounds", quick ? "10" : "25"}};
    recipe.candidates.push_back({"trees", {"xgboost", 1000, std::move(trees)}});
    recipe.candidates.push_back({"linear", {"linear"}});
    Parameters network{{"layers", quick ? "64,64" : "128,64"}, {"early_stopping_rounds", "10"}};
    if (hasClasses(data.kind)) network["calibration"] = "temperature";
    if (encodedSizeOf(data).inputs <= 2000) recipe.candidates.push_back({"network", {"mlp", 40, std::move(network)}});
    return recipe;
}

} // namespace core::ensemble
