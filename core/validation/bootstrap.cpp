#include "core/validation/bootstrap.h"

#include "core/base/parallel.h"
#include "core/base/random.h"

namespace core {
namespace {

/// One for each resample. A task's resamples follow each other in a stream of its own.
std::vector<Random> generatorsFor(const TestSet& set, std::size_t count, std::uint64_t seed) {
    std::vector<Random> generators;
    Random ofTask(seed, {set.task.value_or(0)});
    for (std::size_t index = 0; index < count; ++index) {
        generators.push_back(set.task ? ofTask : Random(seed, {index}));
        for (std::size_t draw = 0; set.task && draw < set.targets.size(); ++draw) ofTask.next();
    }
    return generators;
}

Scores scoreResample(const Run& run, const TestSet& set, Random random) {
    Indices drawn(set.targets.size());
    for (std::size_t& row : drawn) row = random.below(drawn.size());
    return run.score(set.predicted.at(drawn), gather(set.targets, drawn), set.task);
}

} // namespace

std::vector<TestSet> testSetsOf(const Dataset& data, const FoldResult& fold) {
    if (data.kind != Kind::Ranking) return {TestSet{fold.predictions, gather(data.targets, fold.samples)}};
    std::vector<TestSet> sets;
    for (const RankedGroup& group : rankedGroups(data, fold))
        if (group.scorable) sets.push_back(testSetOf(data, group));
    return sets;
}

TestSet testSetOf(const Dataset& data, const RankedGroup& group) {
    return {Predictions{group.scores}, gather(data.targets, group.samples), group.task};
}

std::size_t resampleCount(std::size_t rows, std::size_t budget) {
    return std::clamp<std::size_t>(budget / rows, 20, 200);
}

std::vector<Scores> bootstrapScores(const Run& run, std::span<const TestSet> sets, std::size_t count,
                                    std::uint64_t seed, const Control& control) {
    std::vector<std::vector<Random>> generators;
    for (const TestSet& set : sets) generators.push_back(generatorsFor(set, count, seed));
    std::vector<Scores> resamples(count);
    parallelFor(count, control, [&](std::size_t index, const Control&) {
        std::vector<Scores> perSet;
        perSet.reserve(sets.size());
        for (std::size_t at = 0; at < sets.size(); ++at)
            perSet.push_back(scoreResample(run, sets[at], generators[at][index]));
        resamples[index] = meanScores(perSet);
    });
    return resamples;
}

} // namespace core
