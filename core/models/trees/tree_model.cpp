#include "core/models/trees/tree_model.h"

#include "core/base/fingerprint.h"
#include "core/models/model_json.h"
#include "core/models/trees/booster_file.h"
#include "core/models/trees/label_scale.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

constexpr const char* attributeName = "foldsight";

/// For a model that was trained elsewhere.
ModelCard cardOf(const BoosterFile& file) {
    ModelCard card{.learner = "xgboost", .roundsKept = file.booster.rounds(), .roundsRun = file.booster.rounds()};
    card.schema = file.encoder.schema();
    if (file.objective.starts_with("rank:")) card.kind = Kind::Ranking;
    if (file.objective == "binary:logistic") card.kind = Kind::Binary;
    if (file.outputs > 1) card.kind = Kind::Multiclass;
    if (hasClasses(card.kind))
        for (std::size_t index = 0; index < std::max<std::size_t>(2, file.outputs); ++index)
            card.classes.push_back(fmt::format("{}", index));
    // After early stopping, scikit-learn's wrapper predicts with the rounds up to the best.
    const double best = numberOr(file.attributes, "best_iteration", -1);
    if (file.attributes.contains("scikit_learn") && best >= 0 && best < double(card.roundsRun))
        card.roundsKept = static_cast<std::size_t>(best) + 1;
    return card;
}

/// Categories are left out, since each batch would look them up for the whole table.
bool isWorthDeferring(const Training& training, const Encoder& encoder, std::size_t rows) {
    return rows * encoder.width() > cellsPerBatch && encoder.sparseColumns.empty() && !training.debug &&
           textOr(training.settings.parameters, "tree_method", "hist") == "hist" &&
           std::ranges::none_of(encoder.features,
                                [](const Encoder::Feature& one) { return one.categories.has_value(); });
}

} // namespace

SharedModel TreeModel::read(std::string_view bytes) {
    BoosterFile file = readBooster(bytes);
    ModelCard card = cardOf(file);
    if (card.roundsKept < card.roundsRun) file.booster = file.booster.firstRounds(card.roundsKept);
    Scale target = unitScale;
    if (file.attributes.contains(attributeName)) {
        const JsonValue ours = parseModelJson(file.attributes[attributeName]);
        card = unwrapCard(ours);
        file.encoder = Encoder::fromJson(ours.at("body"));
        target = readInLabelUnit(file.booster, ours.at("body"));
    }
    if (file.encoder.width() != file.booster.width() || card.width() != file.outputs ||
        (card.kind == Kind::Binary && file.objective != "binary:logistic"))
        throw std::invalid_argument("its columns or classes do not match its trees");
    return std::make_shared<TreeModel>(card, std::make_shared<Encoder>(std::move(file.encoder)), file.booster, target);
}

Predictions TreeModel::predict(const Table& table, IndexSpan rows) const {
    Predictions predictions = m_booster.predict(m_encoder->encode(table, rows));
    predictions.width = card().width();
    if (m_target != unitScale)
        for (double& value : predictions.values) value = m_target.restore(value);
    return predictions;
}

std::string TreeModel::serialise() const {
    JsonValue body = m_encoder->toJson();
    std::string json = writeInLabelUnit(m_booster, m_target, body);
    // XGBoost's own writer garbles some escapes, so the attribute goes in afterwards.
    constexpr std::string_view opening = R"("attributes":{)";
    const std::string attribute = JsonValue(wrapModel(card(), body)).dump();
    return json.insert(json.find(opening) + opening.size(), fmt::format(R"("{}":{})", attributeName, attribute));
}

TreeData TreeData::of(const Training& training, IndexSpan positions, bool mayDefer) {
    const Dataset& data = training.data;
    const Indices rows = data.rowsOf(gather(training.samples, positions));
    TreeData tree{std::make_shared<Encoder>(Encoder::fit(data, rows))};
    tree.binning = {.pool = training.bins, .key = training.bins ? Fingerprint()(rows).value() : 0};
    const auto all = std::make_shared<const Indices>(rows);
    if (tree.encoder->sparseColumns.empty())
        tree.binning.column = [encoder = tree.encoder, &data, all](std::size_t feature) {
            return encoder->features[feature].encode(data.table->columns[data.features[feature]], *all);
        };
    if (mayDefer && isWorthDeferring(training, *tree.encoder, rows.size())) {
        tree.matrix = {.rows = rows.size(), .columns = tree.encoder->width()};
        tree.binning.rows = [encoder = tree.encoder, &data, all](std::size_t first, std::size_t count) {
            return encoder->encode(*data.table, IndexSpan(*all).subspan(first, count));
        };
    } else {
        tree.matrix = tree.encoder->encode(*data.table, rows);
    }
    const Numbers labels = training.labels();
    const Numbers weights = training.weights();
    for (const std::size_t position : positions) {
        const std::size_t sample = training.samples[position];
        const std::size_t end = tree.targets.labels.size() + data.rowsOf(sample).size();
        tree.targets.labels.resize(end, labels[position]);
        if (!weights.empty()) tree.targets.weights.resize(end, weights[position]);
    }
    return tree;
}

TreeData TreeData::of(const Training& training) {
    return of(training, allIndices(training.samples.size()));
}

TreeData TreeData::inGroups(const Training& training, IndexSpan positions) {
    Random random(training.seed);
    Indices order;
    Indices groupSizes;
    for (const Indices& members : training.data.positionsByTask(gather(training.samples, positions))) {
        Indices group = gather(positions, members);
        random.shuffle(group);
        append(order, group);
        groupSizes.push_back(training.data.rowsOf(gather(training.samples, group)).size());
    }
    TreeData tree = of(training, order);
    tree.targets.weights.clear();
    tree.targets.groupSizes = std::move(groupSizes);
    return tree;
}

void TreeData::standardise(const Scale& scale) {
    target = scale;
    for (double& label : targets.labels) label = scale.standardise(label);
}

SharedModel fitTreeModel(const Training& training, const TreeData& data, Recipe recipe, ModelCard card) {
    recipe.rounds = *training.settings.rounds;
    recipe.debug = training.debug;
    recipe.binning = data.binning;
    recipe.parameters = treeParameters(std::move(recipe.parameters), training.parameters(), training.seed);
    standardiseParameters(recipe.parameters, data.target);
    if (training.observe)
        recipe.afterRound = [&](std::size_t done, const Booster& booster, double /*score*/) {
            training.observe(done, TreeModel(card, data.encoder, booster, data.target));
        };
    Boosted boosted = boost(data.matrix, data.targets, recipe, training.control);
    card.roundsKept = boosted.booster.rounds();
    card.roundsRun = boosted.roundsRun;
    card.roundScores = std::move(boosted.scores);
    return std::make_shared<TreeModel>(std::move(card), data.encoder, boosted.booster, data.target);
}

std::size_t treeBytes(const Dataset& data, const ModelSettings& settings) {
    const EncodedSize size = encodedSizeOf(data);
    const std::size_t bins = std::min(size.cells, 256 * size.columns);
    // A cell is a float, its column and two bin numbers, or else two sorted copies. A row has its indices, and a
    // gradient and a margin for each class. A bin has two sums in each node of a tree of depth 6.
    const std::size_t perCell = textOr(settings.parameters, "tree_method", "hist") == "hist" ? 10 : 24;
    return size.cells * perCell + size.rows * (96 + 24 * data.classes.size()) + bins * 16 * 64;
}

Strings checkTrees(const Dataset& data, const ModelSettings& settings) {
    if (textOr(settings.parameters, "tree_method", "") != "exact") return {};
    for (const std::size_t feature : data.features)
        if (const Column& column = data.table->columns[feature]; column.type == ColumnType::Text)
            throw InputError(
                data.table->location(column.name),
                "tree_method=exact cannot split on categories. Use hist, or ignore the column (⟦ignore⟧).");
    if (numberOr(settings.parameters, "colsample_bynode", 1) != 1)
        throw InputError("tree_method=exact cannot sample columns by node. Use hist, or colsample_bylevel.");
    return {};
}

Strings unusedWeights(const Dataset& data) {
    if (data.weights.empty()) return {};
    return {"This model ranks whole tasks and takes no weights for rows, so they are not used."};
}

} // namespace core
