#include "core/tuning/strategy.h"

#include "core/data/speeds.h"
#include "core/models/rank_cost_model.h"
#include "core/tuning/planner.h"
#include "core/tuning/surrogate.h"

#include <algorithm>

namespace core::tuning {
namespace {

constexpr std::size_t akgPlanSize = 32;

Strategy defaultStrategy(const Problem& problem, std::size_t batch, std::uint64_t seed) {
    return [&problem, batch, seed](const Measurements& soFar, const Control& control) {
        Configurations next;
        for (Pick& pick : planBatch(problem, soFar, batch, seed, control))
            next.push_back(std::move(pick.configuration));
        return next;
    };
}

Strategy inOrder(const Configurations& configurations, Indices order, std::size_t batch) {
    return [&configurations, order = std::move(order), batch](const Measurements& soFar, const Control&) {
        const IndexSpan left = IndexSpan(order).subspan(soFar.size());
        return gather(configurations, left.first(std::min(batch, left.size())));
    };
}

/// Each knob's values as they are, and a word as its index.
FeatureSpace plainKnobs(const Problem& problem) {
    const std::vector<Axis>& axes = problem.space().axes;
    const auto describe = [&](std::size_t index, std::span<float> features) {
        const Configuration& configuration = problem.candidates().configurations[index];
        auto feature = features.begin();
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            for (const Cell& cell : axes[axis].settings[configuration[axis]]) {
                const double* number = std::get_if<double>(&cell);
                const double word = isEmpty(cell) || axes[axis].knob.isFingerprint ? undefined : configuration[axis];
                *feature++ = float(number ? std::clamp(*number, -1e38, 1e38) : word);
            }
    };
    return {problem.candidates().size(), problem.space().columnNames().size(), describe};
}

/// The first plan is random. After each, the model is fitted afresh and its best unmeasured candidates are the next.
/// The originals find those by annealing; here the candidates are listed, so all are scored.
Strategy modelBased(const Problem& problem, RankRecipe recipe, std::size_t planSize, std::uint64_t seed) {
    return [&problem, recipe, planSize, seed](const Measurements& soFar, const Control& control) {
        Indices left = problem.unmeasured(soFar.configurations);
        Random(seed, {soFar.size()}).shuffle(left); // It also settles equal scores.
        Numbers scores(left.size(), 0);
        if (soFar.failures() < soFar.size()) {
            Indices measured;
            for (const Configuration& trial : soFar.configurations) measured.push_back(problem.indexOf(trial).value());
            RankCostModel model(plainKnobs(problem), {.recipe = recipe, .seed = seed});
            model.fit(measured, relativeSpeeds(soFar.costs, problem.direction()).values, planSize, control);
            scores = model.predict(left);
        }
        return gather(problem.candidates().configurations, gather(left, largestOf(scores, planSize)));
    };
}

} // namespace

Strategy makeStrategy(StrategyKind kind, const Problem& problem, std::size_t batch, std::uint64_t seed,
                      const Configurations& logged) {
    if (kind == StrategyKind::Default) return defaultStrategy(problem, batch, seed);
    if (kind == StrategyKind::Akg) return modelBased(problem, RankRecipe::Akg, akgPlanSize, seed);
    if (kind == StrategyKind::AutoTvm) return modelBased(problem, RankRecipe::AutoTvm, autotvmPlanSize, seed);
    if (kind == StrategyKind::LogOrder) return inOrder(logged, allIndices(logged.size()), batch);
    Indices order = allIndices(problem.candidates().size());
    Random(seed).shuffle(order);
    return inOrder(problem.candidates().configurations, std::move(order), batch);
}

} // namespace core::tuning
