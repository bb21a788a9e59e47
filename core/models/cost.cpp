// The default model on trial logs: many slow, subsampled rounds of squared error on the relative speed.

#include "core/models/trees/tree_model.h"

namespace core {
namespace {

std::vector<ParameterRule> rules(Kind /*kind*/) {
    return treeRules();
}

SharedModel fit(const Training& training) {
    const Recipe recipe{{{"max_depth", "8"}, {"eta", "0.05"}, {"subsample", "0.8"}, {"colsample_bynode", "0.3"}}};
    return fitTreeModel(training, TreeData::of(training), recipe, training.card());
}

} // namespace

extern const Learner costLearner{.name = "cost",
                                 .description = "Foldsight's own cost model",
                                 .kinds = {Kind::Ranking},
                                 .defaultRounds = 300,
                                 .rules = rules,
                                 .fit = fit};

} // namespace core
