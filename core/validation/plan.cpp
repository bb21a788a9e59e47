#include "core/validation/plan.h"

#include "core/data/checks.h"
#include "core/data/suspect_features.h"
#include "core/data/trial_states.h"
#include "core/validation/decision.h"
#include "core/validation/given_predictions.h"
#include "core/validation/leaks.h"
#include "core/validation/test_file.h"
#include "core/validation/time_order.h"

namespace core {
namespace {

void cutFolds(Plan& plan) {
    plan.splits = makeSplits(*plan.data, plan.experiment, plan.warnings);
    plan.experiment.split = plan.splits.split;
    plan.experiment.repeats = plan.splits.repeats();
    if (plan.splits.folds > 1) plan.experiment.folds = plan.splits.folds;
}

std::optional<Split> counterpartSplit(const Plan& plan) {
    if (!plan.splits.split) return plan.data->table->test ? std::optional(usualSplit(plan.data->roles)) : std::nullopt;
    if (plan.splits.split != Split::Shuffled) return Split::Shuffled;
    if (plan.data->groups.isSet()) return Split::Grouped;
    if (plan.data->isTrialLog()) return Split::Later;
    return likelyTime(*plan.data) ? std::optional(Split::Rolling) : std::nullopt;
}

} // namespace

SharedDataset prepareTraining(const SharedTable& table, Experiment& experiment, Strings& warnings) {
    auto data = std::make_shared<const Dataset>(finishedTrials(makeDataset(table, experiment.roles, experiment.debug)));
    append(warnings, table->warnings);
    append(warnings, data->warnings);
    append(warnings, requireTrainable(*data));
    append(warnings, suspectWarnings(*data));
    experiment.model = resolveSettings(*data, experiment.model, warnings);
    checkDecision(*data, experiment, warnings);
    return data;
}

Plan makePlan(const SharedTable& table, const Experiment& experiment) {
    if (experiment.judgesGiven()) return planForGiven(table, experiment);
    Plan plan{.experiment = experiment};
    plan.data = prepareTraining(table, plan.experiment, plan.warnings);
    if (!experiment.testFile.empty()) addTestFile(plan);
    cutFolds(plan);
    if (experiment.testFile.empty()) append(plan.warnings, duplicateLeaks(*plan.data, plan.splits));
    append(plan.warnings, timeWarnings(plan));
    return plan;
}

std::optional<Plan> counterpartOf(const Plan& plan) {
    Plan other{plan.data, plan.experiment};
    other.experiment.split = counterpartSplit(plan);
    other.experiment.repeats = 1;
    other.experiment.gap = 0;
    other.experiment.compareSplits = other.experiment.learningCurves = false;
    if (!other.experiment.split) return std::nullopt;
    try {
        if (other.experiment.split == Split::Rolling && !plan.data->hasTime()) {
            other.experiment.roles = orderedWithSameFeatures(*plan.data);
            other.data = std::make_shared<const Dataset>(applyRoles(plan.data->table, other.experiment.roles));
        }
        cutFolds(other);
    } catch (const InputError&) {
        return std::nullopt;
    }
    return other;
}

} // namespace core
