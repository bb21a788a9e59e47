// auto: several models, each fitted on inner folds of the training rows, then blended and calibrated on those folds.

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/metrics/statistics.h"
#include "core/models/ensemble/ensemble_model.h"
#include "core/models/ensemble/recipe.h"
#include "core/models/scale.h"
#include "core/models/trees/bin_pool.h"

#include <cmath>

namespace core::ensemble {
namespace {

std::vector<ParameterRule> autoRules(Kind /*kind*/) {
    return {{"effort", ParameterRule::Type::Word, 0, 0, effortNames.all(), "normal",
             "How much work goes into it: each step takes about three times as long"}};
}

Effort effortOf(const ModelSettings& settings) {
    return effortNames.parse(withDefaults(settings.parameters, autoRules({})).at("effort"));
}

/// The mean, or the classes' shares with half a row added to each.
Numbers baselineOf(const Training& training) {
    const Numbers labels = training.labels();
    const Numbers weights = training.weights();
    const std::size_t classes = training.data.classes.size();
    if (classes == 0) return {scaleOf(labels, weights).centre};
    Numbers shares(classes, 0.5);
    for (std::size_t at = 0; at < labels.size(); ++at)
        shares[std::size_t(labels[at])] += weights.empty() ? 1 : weights[at];
    for (double& share : shares) share /= double(labels.size()) + 0.5 * double(classes);
    return classes == 2 ? Numbers{shares[1]} : shares;
}

/// A model of one candidate on one inner fold.
struct InnerFit {
    SharedModel model;
    Predictions tested;
};

std::size_t largestBytes(const Dataset& data, const std::vector<Candidate>& candidates) {
    std::size_t largest = 1;
    for (const Candidate& candidate : candidates)
        largest = std::max(largest, learnerNamed(candidate.settings.learner).bytes(data, candidate.settings));
    return largest;
}

std::vector<InnerFit> fitCandidates(const Training& training, const std::vector<Candidate>& candidates,
                                    const std::vector<Fold>& folds) {
    std::vector<InnerFit> fits(candidates.size() * folds.size());
    BinPool bins;
    parallelFor(fits.size(), training.control, [&](std::size_t index, const Control& control) {
        const ModelSettings& settings = candidates[index / folds.size()].settings;
        const Fold& fold = folds[index % folds.size()];
        Training inner{training.data, fold.training, settings, mixBits(training.seed, index), training.debug, control};
        inner.validation = fold.test;
        inner.bins = &bins;
        fits[index].model = learnerNamed(settings.learner).fit(inner);
        fits[index].tested = predictSamples(*fits[index].model, training.data, fold.test);
        requireFinite(fits[index].tested);
    });
    return fits;
}

/// Adds the candidates to the members, and chooses how to blend them.
void blendCandidates(EnsembleModel::Parts& parts, const Training& training, const std::vector<Candidate>& candidates,
                     const std::vector<Fold>& folds) {
    const Dataset& data = training.data;
    const std::vector<InnerFit> fits = fitCandidates(training, candidates, folds);
    Indices tested;
    for (const Fold& fold : folds) append(tested, fold.test);
    std::vector<Predictions> outOfFold{repeatedFor(tested.size(), parts.baseline)};
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
        Member& member = parts.members.emplace_back(Member{candidates[candidate].name});
        Predictions& own = outOfFold.emplace_back(Predictions{.width = parts.baseline.size()});
        Numbers rounds;
        for (const InnerFit& fit : std::span(fits).subspan(candidate * folds.size(), folds.size())) {
            member.bag.push_back(fit.model);
            append(own.values, fit.tested.values);
            if (const std::size_t kept = fit.model->card().roundsKept; kept > 0) rounds.push_back(double(kept));
        }
        member.rounds = mean(rounds);
    }

    const Truth truth{gather(data.targets, tested), relativeWeights(data, tested), hasClasses(data.kind)};
    parts.blend = Blend::fit(outOfFold, truth);
    parts.loss = validationLoss(parts.blend.apply(outOfFold, truth.areClasses), data, tested);
    for (std::size_t index = 0; index < parts.members.size(); ++index) {
        parts.members[index].loss = validationLoss(outOfFold[index], data, tested);
        if (parts.blend.weights[index] == 0) parts.members[index].bag.clear();
    }
}

/// Folds in time never train on the newest samples, which matter most. So each member that has a weight is fitted
/// again on all, for the rounds that it kept.
void refitMembers(EnsembleModel::Parts& parts, const Training& training, const std::vector<Candidate>& candidates) {
    parallelFor(candidates.size(), training.control, [&](std::size_t index, const Control& control) {
        Member& member = parts.members[index + 1];
        if (member.bag.empty()) return;
        ModelSettings settings = candidates[index].settings;
        if (settings.parameters.erase("early_stopping_rounds") > 0) settings.rounds = std::ceil(member.rounds);
        Training whole{training.data, training.samples, settings, training.seed, training.debug, control};
        whole.gap = training.gap;
        member.bag = {learnerNamed(settings.learner).fit(whole)};
    });
}

SharedModel fitAuto(const Training& given) {
    const Dataset& data = given.data;
    EnsembleModel::Parts parts;
    parts.encoder = Encoder::fit(data, data.rowsOf(given.samples));
    parts.members.push_back({"baseline"});
    parts.baseline = baselineOf(given);
    parts.blend.weights = {1};

    const EnsembleRecipe recipe = recipeFor(data, given.samples.size(), effortOf(given.settings));
    std::vector<Fold> folds = innerFolds(data, given.samples, recipe.folds, Random(given.seed, {1}), given.gap);
    folds.resize(std::min(folds.size(), recipe.foldsUsed));
    Control control = given.control;
    control.threads =
        int(std::min<std::size_t>(control.threads, availableMemory() / largestBytes(data, recipe.candidates)));
    const double innerShare = given.splitsInOrder() ? double(folds.size()) / double(folds.size() + 1) : 1;
    if (!folds.empty()) {
        Training training = given;
        training.control = control.part(0, innerShare);
        blendCandidates(parts, training, recipe.candidates, folds);
        training.control = control.part(innerShare, 1);
        if (given.splitsInOrder()) refitMembers(parts, training, recipe.candidates);
    }
    return std::make_shared<EnsembleModel>(given.card(), std::move(parts));
}

/// The largest member, and as much again for the models of the others.
std::size_t autoBytes(const Dataset& data, const ModelSettings& settings) {
    return 2 * largestBytes(data, recipeFor(data, data.size(), effortOf(settings)).candidates);
}

} // namespace
} // namespace core::ensemble

namespace core {

extern const Learner autoLearner{.name = "auto",
                                 .description = "The most accurate: trees and smooth models, blended on inner folds",
                                 .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass},
                                 .defaultRounds = 0,
                                 .rules = ensemble::autoRules,
                                 .fit = ensemble::fitAuto,
                                 .load = ensemble::EnsembleModel::load,
                                 .bytes = ensemble::autoBytes,
                                 .hasSummary = true};

} // namespace core
