#include "core/models/trees/tree_model.h"

#include "core/base/random.h"
#include "core/models/model_json.h"
#include "core/models/trees/booster_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

constexpr const char* attributeName = "foldsight";

/// For a model that was trained elsewhere.
ModelCard cardOf(const BoosterFile& file) {
    ModelCard card{.learner = "xgboost", .roundsKept = file.booster.rounds(), .roundsRun = file.booster.rounds()};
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
    if (file.attributes.contains(attributeName)) {
        const JsonValue ours = parseModelJson(file.attributes[attributeName]);
        card = unwrapCard(ours);
        file.encoder = Encoder::fromJson(ours.at("body"));
    }
    if (file.encoder.width() != file.booster.width() || card.width() != file.outputs ||
        (card.kind == Kind::Binary && file.objective != "binary:logistic"))
        throw std::invalid_argument("its columns or classes do not match its trees");
    return std::make_shared<TreeModel>(card, std::make_shared<Encoder>(std::move(file.encoder)), file.booster);
}

Predictions TreeModel::predict(const Table& table, IndexSpan rows) const {
    Predictions predictions = m_booster.predict(m_encoder->encode(table, rows));
    predictions.width = card().width();
    return predictions;
}

std::string TreeModel::serialise() const {
    // XGBoost's own writer garbles some escapes, so the attribute goes in afterwards.
    std::string json = m_booster.toJson();
    constexpr std::string_view opening = R"("attributes":{)";
    const std::string attribute = JsonValue(wrapModel(card(), m_encoder->toJson())).dump();
    return json.insert(json.find(opening) + opening.size(), fmt::format(R"("{}":{})", attributeName, attribute));
}

TreeData TreeData::of(const Training& training, IndexSpan positions, bool mayDefer) {
    const Dataset& data = training.data;
    const Indices rows = data.rowsOf(gather(training.samples, positions));
    TreeData tree{std::make_shared<Encoder>(Encoder::fit(data, rows))};
    if (mayDefer && isWorthDeferring(training, *tree.encoder, rows.size())) {
        tree.matrix = {.rows = rows.size(), .columns = tree.encoder->width()};
        tree.rowSource = [encoder = tree.encoder, table = data.table,
                          all = std::make_shared<const Indices>(rows)](std::size_t first, std::size_t count) {
            return encoder->encode(*table, IndexSpan(*all).subspan(first, count));
        };
    } else {
        tree.matrix = tree.encoder->encode(*data.table, rows);
    }
    const Numbers labels = training.labels();
    for (const std::size_t position : positions) {
        const std::size_t sample = training.samples[position];
        const std::size_t end = tree.targets.labels.size() + data.rowsOf(sample).size();
        tree.targets.labels.resize(end, labels[position]);
        if (!data.weights.empty()) tree.targets.weights.resize(end, data.weights[sample]);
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

SharedModel fitTreeModel(const Training& training, const TreeData& data, Recipe recipe, ModelCard card) {
    recipe.rounds = *training.settings.rounds;
    recipe.debug = training.debug;
    recipe.rowSource = data.rowSource;
    recipe.parameters = treeParameters(std::move(recipe.parameters), training.settings.parameters, training.seed);
    if (training.observe)
        recipe.afterRound = [&](std::size_t done, const Booster& booster, double /*score*/) {
            training.observe(done, TreeModel(card, data.encoder, booster));
        };
    Boosted boosted = boost(data.matrix, data.targets, recipe, training.control);
    card.roundsKept = boosted.booster.rounds();
    card.roundsRun = boosted.roundsRun;
    card.roundScores = std::move(boosted.scores);
    return std::make_shared<TreeModel>(std::move(card), data.encoder, boosted.booster);
}

Strings checkTrees(const Dataset& data, const ModelSettings& settings) {
    if (textOr(treeParameters({}, settings.parameters, 0), "tree_method", "") != "exact") return {};
    for (const std::size_t feature : data.features)
        if (const Column& column = data.table->columns[feature]; column.type == ColumnType::Text)
            throw InputError(
                data.table->location(column.name),
                "tree_method=exact cannot split on categories. Use hist, or ignore the column (⟦ignore⟧).");
    if (settings.parameters.contains("colsample_bynode"))
        throw InputError("tree_method=exact cannot sample columns by node. Use hist, or colsample_bylevel.");
    return {};
}

Strings unusedWeights(const Dataset& data) {
    if (data.weights.empty()) return {};
    return {"This model ranks whole tasks and takes no weights for rows, so they are not used."};
}

} // namespace core
