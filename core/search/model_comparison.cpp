#include "core/search/model_comparison.h"

#include "core/validation/cross_validation.h"

#include <fmt/core.h>

namespace core {
namespace {

struct UsualModel {
    std::string_view name;
    double work; ///< Roughly, over that of xgboost, for the progress bar.
};

constexpr std::array<UsualModel, 7> usualModels{
    {{"linear", 1}, {"forest", 3}, {"xgboost", 1}, {"autotvm", 1}, {"akg", 1}, {"cost", 5}, {"auto", 15}}};

double workOf(const std::string& learner) {
    const auto* usual = std::ranges::find(usualModels, learner, &UsualModel::name);
    return usual == usualModels.end() ? 3 : usual->work;
}

bool wasRun(const Plan& plan, const std::vector<StudyRun>& earlier) {
    return std::ranges::any_of(earlier, [&](const StudyRun& entry) {
        return entry.run->data->source() == plan.data->source() && entry.run->experiment == plan.experiment;
    });
}

} // namespace

Strings modelsToCompare(Kind kind, const std::string& chosen) {
    Strings names;
    for (const UsualModel& usual : usualModels)
        if (const Learner* learner = findLearner(usual.name); learner && std::ranges::count(learner->kinds, kind) > 0)
            names.emplace_back(usual.name);
    if (!chosen.empty() && std::ranges::count(names, chosen) == 0) names.push_back(chosen);
    return names;
}

bool isSimpler(std::string_view learner, std::string_view other) {
    const auto complexity = [](std::string_view name) { return name == "linear" ? 0 : name == "auto" ? 2 : 1; };
    return findLearner(learner) && findLearner(other) && complexity(learner) < complexity(other);
}

Strings compareModels(const SharedTable& table, const Experiment& base, const std::vector<StudyRun>& earlier,
                      const Control& control, const std::function<void(const SharedRun&)>& onRun) {
    if (base.judgesGiven())
        throw InputError("Predictions that were made elsewhere are judged alone. Choose a model to train (⟦model⟧).");
    const Plan chosen = makePlan(table, base); // A fault of the data or the folds is every model's, and is told once.
    const Strings names = modelsToCompare(chosen.data->kind, chosen.experiment.model.learner);
    double total = 0;
    for (const std::string& name : names) total += workOf(name);

    Strings failures;
    double done = 0;
    for (const std::string& name : names) {
        const Control part = control.part(done / total, (done + workOf(name)) / total);
        done += workOf(name);
        const bool isChosen = name == chosen.experiment.model.learner;
        Experiment experiment = base;
        if (!isChosen) experiment.model = {.learner = name, .at = base.model.at};
        const auto noteFailure = [&](const std::exception& error) {
            failures.push_back(fmt::format("{} is left out: {}", name, error.what()));
        };
        try {
            if (earlier.empty() || !wasRun(makePlan(table, experiment), earlier))
                onRun(runExperiment(table, experiment, part));
        } catch (const InputError& error) {
            if (isChosen) throw;
            noteFailure(error);
        } catch (const RunError& error) {
            if (isChosen) throw;
            noteFailure(error);
        }
    }
    return failures;
}

} // namespace core
