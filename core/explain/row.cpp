#include "core/explain/row.h"

#include "core/base/random.h"
#include "core/data/measurements.h"
#include "core/explain/shapley.h"
#include "core/metrics/ranks.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostExplainedFeatures = 300;
constexpr std::size_t probedRows = 6000;
constexpr std::size_t mostOrders = 200;
constexpr std::size_t neighbourCount = 5;

/// The row in one fold that held it out.
struct Test {
    const Dataset& data;
    const FoldResult& fold;
    std::size_t sample;
    std::size_t row;

    [[nodiscard]] std::size_t position() const {
        return std::ranges::lower_bound(fold.samples, sample) - fold.samples.begin();
    }
    [[nodiscard]] bool sharesTask(std::size_t other) const {
        return data.kind != Kind::Ranking || data.tasks.of[other] == data.tasks.of[sample];
    }

    /// The positions in the fold of the samples that it was ranked against, its own included.
    [[nodiscard]] Indices rivals() const {
        Indices positions = allIndices(fold.samples.size());
        std::erase_if(positions, [&](std::size_t at) { return !sharesTask(fold.samples[at]); });
        return positions;
    }

    /// The training samples of its task or, if the task was held out whole, all of them.
    [[nodiscard]] Indices peers() const {
        const Indices trained = fold.trained(data);
        Indices own;
        std::ranges::copy_if(trained, std::back_inserter(own), [&](std::size_t other) { return sharesTask(other); });
        return own.empty() ? trained : own;
    }
};

std::string targetOf(const Dataset& data, std::size_t sample) {
    const double target = data.targets[sample];
    if (hasClasses(data.kind)) return data.classes[std::size_t(target)];
    if (std::isnan(target)) return "failed";
    if (costInSeconds(data, sample)) return formatSeconds(target);
    return target == std::trunc(target) ? formatNumber(target) : formatRounded(target, 4);
}

RowExplanation::Repeat repeatOf(const Test& test) {
    const Predictions& predicted = test.fold.predictions;
    const std::size_t at = test.position();
    RowExplanation::Repeat repeat{test.fold.repeat, test.fold.fold, predicted.row(at).front()};
    if (hasClasses(test.data.kind)) {
        repeat.vote = test.data.classes[predicted.vote(at)];
        repeat.value = predicted.probability(at, predicted.vote(at));
    } else if (test.data.kind == Kind::Ranking) {
        const Indices rivals = test.rivals();
        repeat.value = percentiles(gather(predicted.values, rivals))[std::ranges::find(rivals, at) - rivals.begin()];
    }
    return repeat;
}

/// The rows that stand in for the features left out.
struct Background {
    const Table& table;
    Indices rows;
    std::vector<FeatureId> features; ///< Where the explained features are in its table.
};

/// Walks from a row of the background to `result.row`, which is in `sample`, a feature at a time, and credits each
/// feature with the step that it made.
void addContributions(RowExplanation& result, const Model& model, const Dataset& data, std::size_t sample,
                      std::size_t vote, const std::vector<FeatureId>& features, const Background& background,
                      const Control& control) {
    const Table& table = *data.table;
    result.output = hasClasses(data.kind)        ? "probability of " + data.classes[vote]
                    : data.kind == Kind::Ranking ? "score"
                                                 : data.targetName();

    std::vector<Player> players;
    for (std::size_t index = 0; index < features.size(); ++index) {
        players.push_back({{features[index], background.features[index]}});
        result.contributions.push_back({features[index].nameIn(table), features[index].textIn(table, result.row)});
    }
    const std::size_t rowsPerWalk = (features.size() + 1) * data.rowsOf(sample).size();
    std::vector<Walk> walks(std::clamp<std::size_t>(probedRows / rowsPerWalk, 2, mostOrders),
                            {sample, result.row, 0, allIndices(features.size())});
    Random random(0, {result.row});
    for (Walk& walk : walks) {
        random.shuffle(walk.order);
        walk.start = background.rows[random.below(background.rows.size())];
    }
    const auto outputOf = [&](const Predictions& predicted, std::size_t at) {
        return (hasClasses(data.kind) ? predicted.probability(at, vote) : predicted.values[at]) / double(walks.size());
    };
    for (const Numbers& steps : takeWalks(data, model, background.table, walks, players, outputOf, control)) {
        result.base += steps.back();
        for (std::size_t index = 0; index < features.size(); ++index)
            result.contributions[index].amount += steps[index];
    }
    std::ranges::stable_sort(result.contributions, std::greater{},
                             [](const auto& item) { return std::abs(item.amount); });
}

/// A different category, or a value against a missing one, counts as one standard deviation.
void addNeighbours(RowExplanation& result, const Test& test, const Indices& peers,
                   const std::vector<FeatureId>& features, const Control& control) {
    const Dataset& data = test.data;
    Numbers closeness(peers.size());
    Numbers values(peers.size());
    for (const FeatureId feature : features) {
        control.check();
        for (std::size_t at = 0; at < peers.size(); ++at)
            values[at] = feature.valueIn(*data.table, data.firstRow(peers[at]));
        const bool isText = !feature.isSparse && data.table->columns[feature.index].type == ColumnType::Text;
        const double deviation = isText ? 0 : spread(values);
        const double own = feature.valueIn(*data.table, test.row);
        for (std::size_t at = 0; at < peers.size(); ++at) {
            if (values[at] == own || (std::isnan(values[at]) && std::isnan(own))) continue;
            const double gap = (values[at] - own) / deviation;
            closeness[at] -= std::isfinite(gap) ? gap * gap : 1;
        }
    }
    const Indices order = descendingOrder(closeness);
    for (const std::size_t at : IndexSpan(order).first(std::min(order.size(), neighbourCount)))
        result.neighbours.push_back({data.firstRow(peers[at]),
                                     std::sqrt(std::abs(closeness[at]) / double(features.size())),
                                     targetOf(data, peers[at])});
}

std::vector<FeatureId> differingKnobs(const Dataset& data, std::size_t row, std::size_t other) {
    std::vector<FeatureId> knobs = featuresAmong(data, Indices{row, other}, SIZE_MAX);
    std::erase_if(knobs, [&](FeatureId knob) {
        const double own = knob.valueIn(*data.table, row);
        const double others = knob.valueIn(*data.table, other);
        return own == others || (std::isnan(own) && std::isnan(others));
    });
    return knobs;
}

void addPick(RowExplanation& result, const Test& test) {
    const Table& table = *test.data.table;
    const std::size_t best =
        std::ranges::max(test.rivals(), {}, [&](std::size_t at) { return test.fold.predictions.values[at]; });
    result.pick = test.data.firstRow(test.fold.samples[best]);
    for (const FeatureId knob : differingKnobs(test.data, test.row, *result.pick))
        result.differences.push_back(
            {knob.nameIn(table), knob.textIn(table, test.row), knob.textIn(table, *result.pick)});
}

void requireRow(const Table& table, std::size_t row) {
    if (row >= table.rows())
        throw InputError(table.location(),
                         fmt::format("there is no row {}. Choose from 0 to {}.", row, table.rows() - 1));
}

} // namespace

RowExplanation explainNumberedRow(const Run& run, std::size_t number, const Control& control) {
    const Table& table = *run.data->table;
    requireRow(table.test ? *table.test : table, number);
    RowExplanation result = explainRow(run, table.firstTestRow() + number, control);
    result.row = number;
    if (result.pick) *result.pick -= table.firstTestRow();
    return result;
}

RowExplanation explainRow(const Run& run, std::size_t row, const Control& control) {
    const Dataset& data = *run.data;
    requireRow(*data.table, row);
    RowExplanation result{row};
    const std::size_t entry = std::ranges::find(data.rows, row) - data.rows.begin();
    if (entry == data.rows.size()) return result;
    const std::size_t sample = std::ranges::upper_bound(data.rowStarts, entry) - data.rowStarts.begin() - 1;
    result.truth = targetOf(data, sample);

    std::vector<Test> tests;
    for (const SharedFold& fold : run.folds)
        if (std::ranges::binary_search(fold->samples, sample))
            result.repeats.push_back(repeatOf(tests.emplace_back(Test{data, *fold, sample, row})));
    if (tests.empty()) return result;
    const Test& first = tests.front();
    if (data.isTrialLog()) addPick(result, first);
    if (!first.fold.model) return result;

    const Indices peers = first.peers();
    Indices seen = data.rowsOf(Random(0).sample(peers, mostOrders));
    seen.insert(seen.end(), mostOrders, row); // So that the row's own sparse features come first.
    const std::vector<FeatureId> features = featuresAmong(data, seen, mostExplainedFeatures);
    Background background{*data.table, {}, features};
    if (result.differences.empty() || data.hasBlocks()) {
        for (const std::size_t peer : peers) background.rows.push_back(data.firstRow(peer));
    } else {
        // Against the average trial, every knob of a good one helps, which does not say why another was preferred.
        background.rows = {*result.pick};
        background.features = differingKnobs(data, row, *result.pick);
        result.isAgainstPick = true;
    }
    const std::size_t vote = hasClasses(data.kind) ? first.fold.predictions.vote(first.position()) : 0;
    addContributions(result, *first.fold.model, data, sample, vote, background.features, background, control);
    addNeighbours(result, first, peers, features, control);
    return result;
}

RowExplanation explainNewRow(const Model& model, const SharedTable& table, std::size_t row, std::size_t vote,
                             const Table& usual, const Control& control) {
    const ModelCard& card = model.card();
    Dataset data{
        .table = table, .kind = card.kind, .rows = {row}, .rowStarts = {0, 1}, .targets = {0}, .classes = card.classes};
    data.roles.target = card.target.empty() ? "prediction" : card.target;
    const std::vector<const Schema::Field*> known = card.schema.fieldsOf(*table);
    for (std::size_t index = 0; index < table->columns.size(); ++index)
        if (usual.find(table->columns[index].name)) data.features.push_back(index);
    std::ranges::stable_partition(data.features, [&](std::size_t index) { return known[index] != nullptr; });

    Background background{usual, allIndices(usual.rows())};
    if (&usual == table.get())
        std::erase_if(background.rows, [&](std::size_t other) { return usual.taskOf(other) != usual.taskOf(row); });
    Indices seen = Random(0).sample(allIndices(table->rows()), mostOrders);
    seen.insert(seen.end(), mostOrders, row); // So that the row's own sparse features come first.
    const std::vector<FeatureId> features = featuresAmong(data, seen, mostExplainedFeatures);
    for (const FeatureId feature : features)
        background.features.push_back(feature.isSparse ? feature
                                                       : FeatureId{false, usual.require(feature.nameIn(*table))});

    RowExplanation result{row};
    addContributions(result, model, data, 0, vote, features, background, control);
    std::erase_if(result.contributions,
                  [](const auto& item) { return item.amount == 0; }); // As all that are no features.
    result.against =
        &usual == table.get() ? "its own table of " + counted(background.rows.size(), "row") : "the training rows";
    return result;
}

} // namespace core
