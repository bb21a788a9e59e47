#include "core/explain/shapley.h"

#include "core/base/parallel.h"
#include "core/base/random.h"

#include <algorithm>
#include <utility>

namespace core {
namespace {

constexpr std::size_t walksPerRow = 32;
constexpr std::size_t rowsPerBatch = 100;

/// Each of the features alone, then all the others that these rows have.
std::vector<Player> playersOf(const Dataset& data, IndexSpan rows, const std::vector<FeatureId>& features) {
    std::vector<Player> players;
    std::vector<FeatureId> others = featuresAmong(data, rows, SIZE_MAX);
    for (const FeatureId feature : features) {
        players.push_back({{feature, feature}});
        std::erase_if(others, [&](FeatureId other) {
            return other.isSparse == feature.isSparse && other.index == feature.index;
        });
    }
    if (!others.empty()) players.emplace_back();
    for (const FeatureId other : others) players.back().emplace_back(other, other);
    return players;
}

/// All rows start from the same few, so that they differ by their own values alone. Each order is also walked
/// backwards, which is exact for features that act in pairs.
std::vector<Walk> walksTo(const Dataset& data, IndexSpan samples, IndexSpan starts, std::size_t players) {
    std::vector<Walk> walks;
    for (const std::size_t sample : samples) {
        Random random(0, {sample});
        Indices order = allIndices(players);
        for (const std::size_t start : starts) {
            random.shuffle(order);
            walks.push_back({sample, data.firstRow(sample), start, order});
            walks.push_back({sample, data.firstRow(sample), start, {order.rbegin(), order.rend()}});
        }
    }
    return walks;
}

} // namespace

std::vector<Numbers> takeWalks(const Dataset& data, const Model& model, const Table& starts,
                               const std::vector<Walk>& walks, const std::vector<Player>& players,
                               const std::function<double(const Predictions&, std::size_t)>& outputOf,
                               const Control& control) {
    Indices samples;
    Indices asked; // The walks' rows in the probe.
    std::size_t height = 0;
    for (const Walk& walk : walks) {
        const IndexSpan own = data.rowsOf(samples.emplace_back(walk.sample));
        asked.push_back(height + (std::ranges::find(own, walk.row) - own.begin()));
        height += own.size();
    }
    Probe probe(data, samples);
    for (std::size_t walk = 0; walk < walks.size(); ++walk)
        for (const Player& player : players)
            for (const auto& [feature, atStart] : player)
                probe.copy(asked[walk], feature, starts, walks[walk].start, atStart);

    std::vector<Numbers> steps(walks.size(), Numbers(players.size() + 1));
    Numbers outputs(walks.size());
    for (std::size_t step = 0; step <= players.size(); ++step) {
        control.check();
        for (std::size_t walk = 0; step > 0 && walk < walks.size(); ++walk)
            for (const auto& [feature, atStart] : players[walks[walk].order[step - 1]])
                probe.set(asked[walk], feature, feature.valueIn(*data.table, walks[walk].row));
        const Predictions predicted = model.predict(*probe.dataset().table, asked);
        for (std::size_t walk = 0; walk < walks.size(); ++walk) {
            const double before = std::exchange(outputs[walk], outputOf(predicted, walk));
            steps[walk][step == 0 ? players.size() : walks[walk].order[step - 1]] = outputs[walk] - before;
        }
    }
    return steps;
}

RowContributions rowContributions(const Run& run, const std::vector<FeatureId>& features, const Focus& focus,
                                  const Control& control) {
    const Dataset& data = *run.data;
    const HeldOut held(run, focus, 1000);
    RowContributions result{held.output, held.description, {}, features};
    if (held.samples.empty() || data.hasBlocks()) return result;
    result.rows = data.rowsOf(held.samples);
    const std::vector<Player> players = playersOf(data, result.rows, features);
    const Indices starts = Random(0).sample(result.rows, walksPerRow / 2);

    struct Batch {
        const HeldOut::Part* part;
        IndexSpan samples;
        std::size_t first; ///< Of the result's rows.
    };
    std::vector<Batch> batches;
    std::size_t first = 0;
    for (const HeldOut::Part& part : held.parts)
        for (std::size_t from = 0; from < part.samples.size(); from += rowsPerBatch) {
            batches.push_back(
                {&part, IndexSpan(part.samples).subspan(from, std::min(rowsPerBatch, part.samples.size() - from)),
                 first});
            first += batches.back().samples.size();
        }
    result.amounts.assign(players.size() + 1, Numbers(result.rows.size()));
    parallelFor(batches.size(), control, [&](std::size_t index, const Control& own) {
        const Batch& batch = batches[index];
        const auto outputOf = [&](const Predictions& predicted, std::size_t at) {
            return held.outputOf(*batch.part, predicted, at);
        };
        const std::vector<Numbers> steps =
            takeWalks(data, *batch.part->model, *data.table, walksTo(data, batch.samples, starts, players.size()),
                      players, outputOf, own);
        const std::size_t each = 2 * starts.size();
        for (std::size_t walk = 0; walk < steps.size(); ++walk)
            for (std::size_t player = 0; player <= players.size(); ++player)
                result.amounts[player][batch.first + walk / each] += steps[walk][player] / double(each);
        own.report(1);
    });

    // The few starts are not quite the average row, which shifts all of a feature's amounts alike.
    result.bases = std::move(result.amounts.back());
    result.amounts.pop_back();
    for (Numbers& amounts : result.amounts) {
        const double shift = mean(amounts);
        for (double& amount : amounts) amount -= shift;
        for (double& base : result.bases) base += shift;
    }
    return result;
}

} // namespace core
