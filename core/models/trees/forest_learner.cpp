// A random forest. XGBoost grows each tree, on a bootstrap sample and on the labels themselves, not on what earlier
// trees have left of them.

#include "core/base/random.h"
#include "core/models/model_json.h"
#include "core/models/trees/booster_file.h"
#include "core/models/trees/tree_model.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

/// The mean of its trees, which predict a standardised value or the share of a class.
class ForestModel final : public Model {
public:
    ForestModel(ModelCard card, std::shared_ptr<const Encoder> encoder, Booster trees, const Scale& target)
        : Model(std::move(card)), m_encoder(std::move(encoder)), m_trees(std::move(trees)), m_target(target) {}

    static SharedModel load(ModelCard card, const JsonValue& body) {
        auto encoder = std::make_shared<const Encoder>(Encoder::fromJson(body.at("features")));
        const BoosterFile file = readBooster(body.at("trees").get_ref<const std::string&>());
        if (file.booster.width() != encoder->width() || file.outputs != card.width())
            throw std::invalid_argument("its columns or classes do not match its trees");
        const Scale target{body.at("target").at(0), body.at("target").at(1)};
        return std::make_shared<ForestModel>(std::move(card), std::move(encoder), file.booster, target);
    }

    [[nodiscard]] Strings check(const Table& table) const override { return m_encoder->check(table); }

    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override {
        Predictions sums = m_trees.predict(m_encoder->encode(table, rows), true);
        sums.width = card().width();
        const auto trees = double(m_trees.rounds());
        if (!hasClasses(card().kind)) {
            for (double& sum : sums.values) sum = m_target.restore(sum / trees);
            return sums;
        }
        // Half a vote is shared among the classes, so that none is ruled out.
        const double prior = 0.5 / double(card().classes.size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::span<double> votes = std::span(sums.values).subspan(row * sums.width, sums.width);
            for (double& vote : votes) vote = std::clamp(vote, 0.0, trees) + prior;
            const double total = sums.width == 1 ? trees + 0.5 : std::accumulate(votes.begin(), votes.end(), 0.0);
            for (double& vote : votes) vote /= total;
        }
        return sums;
    }

    [[nodiscard]] std::string serialise() const override {
        return wrapModel(card(), {{"features", m_encoder->toJson()},
                                  {"trees", m_trees.toJson()},
                                  {"target", {m_target.centre, m_target.spread}}});
    }

private:
    std::shared_ptr<const Encoder> m_encoder;
    Booster m_trees;
    Scale m_target;
};

std::vector<ParameterRule> forestRules(Kind /*kind*/) {
    using enum ParameterRule::Type;
    // clang-format off
    return {
        {"max_depth", Whole, 1, 100, {}, "20", "The most splits from a tree's root to a leaf"},
        {"min_child_weight", Real, 1e-6, infinity, {}, "", "The least rows in a leaf: 1, or a 4,000th of all rows", {"min_samples_leaf"}},
        {"colsample_bynode", Real, 1e-6, 1, {}, "", "The share of the features that each split sees: half, or for classes about their square root", {"max_features"}},
        {"max_bin", Whole, 2, 65536, {}, "64", "The most bins into which a feature's values are sorted"},
    };
    // clang-format on
}

Parameters forestParameters(const Training& training, const Matrix& matrix) {
    const Dataset& data = training.data;
    const auto columns = double(matrix.columns);
    // XGBoost rounds a share of the columns down, and gives up on a node whose few columns cannot split it.
    const double share = hasClasses(data.kind) ? std::min(1.0, (std::sqrt(columns) + 1) / columns) : 0.5;
    Parameters parameters{{"eta", "1"},
                          {"lambda", "0"},
                          {"gamma", "1e-4"}, // Rounding gives even a pure node a slight gain.
                          {"base_score", "0"},
                          {"colsample_bynode", formatNumber(std::max(share, std::min(1.0, 2.5 / columns)))},
                          {"min_child_weight", formatNumber(std::max(0.99, double(matrix.rows) / 4000))},
                          {"max_cached_hist_node", "1024"}};
    if (matrix.columns >= wideColumns) parameters["grow_policy"] = "lossguide"; // It takes far less memory.
    if (data.kind == Kind::Multiclass)
        parameters.insert({{"objective", "multi:softprob"}, {"num_class", fmt::format("{}", data.classes.size())}});
    return treeParameters(parameters, training.parameters(), training.seed);
}

/// With these gradients and Hessians, a leaf becomes the mean label of the rows that were drawn.
void growOnBootstrap(Trainer& trainer, const Targets& targets, std::size_t outputs, Random& random) {
    const std::size_t rows = targets.labels.size();
    Numbers draws(rows);
    for (std::size_t draw = 0; draw < rows; ++draw) ++draws[random.below(rows)];
    std::vector<float> gradients(rows * outputs);
    std::vector<float> hessians(rows * outputs);
    for (std::size_t row = 0; row < rows; ++row) {
        const double weight = draws[row] * (targets.weights.empty() ? 1 : targets.weights[row]);
        const double label = targets.labels[row];
        std::fill_n(&hessians[row * outputs], outputs, float(weight));
        gradients[row * outputs + (outputs > 1 ? std::size_t(label) : 0)] = float(-weight * (outputs > 1 ? 1 : label));
    }
    trainer.step(std::move(gradients), std::move(hessians));
}

SharedModel fitForest(const Training& training) {
    const ModelCard card = training.card();
    TreeData tree = TreeData::of(training);
    if (!hasClasses(card.kind)) tree.standardise(scaleOf(tree.targets.labels, tree.targets.weights));
    Random random(training.seed);
    Recipe recipe{forestParameters(training, tree.matrix), *training.settings.rounds};
    recipe.step = [&](Trainer& trainer) { growOnBootstrap(trainer, tree.targets, card.width(), random); };
    recipe.debug = training.debug;
    recipe.binning = tree.binning;
    if (training.observe)
        recipe.afterRound = [&](std::size_t done, const Booster& trees, double /*score*/) {
            training.observe(done, ForestModel(card, tree.encoder, trees, tree.target));
        };
    const Booster trees = boost(tree.matrix, tree.targets, recipe, training.control).booster;
    return std::make_shared<ForestModel>(card, tree.encoder, trees, tree.target);
}

/// XGBoost's own, the histograms of 1,024 nodes, and the trees, at about 64 bytes a node.
std::size_t forestBytes(const Dataset& data, const ModelSettings& settings) {
    const EncodedSize size = encodedSizeOf(data);
    const std::size_t nodes = std::min<std::size_t>(size.rows, 8000);
    const std::size_t trees = settings.rounds.value_or(1) * std::max<std::size_t>(1, data.classes.size());
    return treeBytes(data, settings) + std::min(size.cells, 64 * size.columns) * 16 * 1024 + 2 * 64 * nodes * trees;
}

} // namespace

extern const Learner forestLearner{.name = "forest",
                                   .description = "A random forest",
                                   .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                   .defaultRounds = 100,
                                   .rules = forestRules,
                                   .fit = fitForest,
                                   .load = ForestModel::load,
                                   .bytes = forestBytes};

} // namespace core
