#include "core/models/learner.h"

namespace core {

extern const Learner akgLearner, autoLearner, autotvmLearner, cinnLearner, cnnLearner, costLearner, extraTreesLearner,
    forestLearner, linearLearner, mlpLearner, packSumLearner, xgboostLearner;

std::span<const Learner* const> learners() {
    static constexpr std::array all{
        &costLearner,       // cost/learner.cpp
        &autoLearner,       // ensemble/auto_learner.cpp
        &xgboostLearner,    // trees/xgboost_learner.cpp
        &linearLearner,     // linear/linear_learner.cpp
        &forestLearner,     // trees/forest_learner.cpp
        &extraTreesLearner, // trees/extra_trees_learner.cpp
        &akgLearner,        // trees/rank_learners.cpp
        &autotvmLearner,    // trees/rank_learners.cpp
        &cinnLearner,       // trees/block_learners.cpp
        &packSumLearner,    // trees/block_learners.cpp
        &mlpLearner,        // networks/network_learners.cpp
        &cnnLearner,        // networks/network_learners.cpp
    };
    return all;
}

} // namespace core
