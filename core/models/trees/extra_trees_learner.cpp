// Extra trees. XGBoost cannot draw thresholds at random, so these are grown here.

#include "core/base/limits.h"
#include "core/models/examples.h"
#include "core/models/inputs.h"
#include "core/models/model_json.h"
#include "core/models/trees/random_tree.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

/// Inputs and values are rounded to this many steps per standard deviation.
constexpr double levelsPerUnit = 3000;

RandomTree::Level levelOf(double input) {
    return RandomTree::Level(std::lround(input * levelsPerUnit));
}

class ExtraTreesModel final : public Model {
public:
    struct Parts {
        std::shared_ptr<const Inputs> inputs;
        Scale target;
        std::vector<std::shared_ptr<const RandomTree>> trees;
    };

    ExtraTreesModel(ModelCard card, Parts parts) : Model(std::move(card)), m_parts(std::move(parts)) {}

    static SharedModel load(ModelCard card, const JsonValue& body) {
        Parts parts;
        parts.inputs = std::make_shared<const Inputs>(body.at("features"));
        parts.target = {body.at("target").at(0), body.at("target").at(1)};
        for (const JsonValue& tree : body.at("trees"))
            parts.trees.push_back(std::make_shared<const RandomTree>(tree, parts.inputs->size(), card.classes.size()));
        if (parts.trees.empty()) throw std::invalid_argument("it has no trees");
        return std::make_shared<ExtraTreesModel>(std::move(card), std::move(parts));
    }

    [[nodiscard]] Strings check(const Table& table) const override { return m_parts.inputs->encoder().check(table); }

    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override {
        const Matrix features = m_parts.inputs->read(table, rows);
        const std::size_t classes = card().classes.size();
        const auto trees = double(m_parts.trees.size());
        Predictions predictions{.width = card().width()};
        std::vector<RandomTree::Level> levels;
        Numbers sums;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            levels.assign(m_parts.inputs->size(), 0);
            m_parts.inputs->forEach(features, row, [&](std::size_t at, double value) { levels[at] = levelOf(value); });
            sums.assign(std::max<std::size_t>(1, classes), 0);
            for (const auto& tree : m_parts.trees) {
                const int answer = tree->answer(levels);
                sums[classes > 0 ? answer : 0] += classes > 0 ? 1 : answer;
            }
            // Half a vote is shared among the classes, so that none is ruled out.
            for (const double sum : NumberSpan(sums).last(predictions.width))
                predictions.values.push_back(classes > 0 ? (sum + 0.5 / double(classes)) / (trees + 0.5)
                                                         : m_parts.target.restore(sum / trees / levelsPerUnit));
        }
        return predictions;
    }

    [[nodiscard]] std::string serialise() const override {
        JsonValue body{{"features", m_parts.inputs->toJson()},
                       {"target", {m_parts.target.centre, m_parts.target.spread}}};
        for (const auto& tree : m_parts.trees) body["trees"].push_back(tree->toJson());
        return wrapModel(card(), body);
    }

private:
    Parts m_parts;
};

std::vector<ParameterRule> extraTreesRules(Kind /*kind*/) {
    using enum ParameterRule::Type;
    // clang-format off
    return {
        {"max_features", Real, 1e-6, 1, {}, "0.5", "The share of the inputs that each split tries"},
        {"min_samples_split", Whole, 2, infinity, {}, "", "The least rows in a node that is split: 2, or a 2,000th of all rows"},
    };
    // clang-format on
}

RandomTree::Problem problemOf(const Training& training, const Examples& examples, const Inputs& inputs) {
    const std::size_t rows = examples.rows.size();
    if (rows * inputs.size() > limits::filledCells)
        throw InputError(fmt::format("With {} and {}, extra-trees passes the limit of 500 million cells. Choose forest "
                                     "(⟦model⟧), which keeps sparse data sparse.",
                                     counted(rows, "row"), counted(inputs.size(), "input")));
    const Parameters given = training.parameters();
    RandomTree::Problem problem;
    problem.columns.assign(inputs.size(), std::vector<RandomTree::Level>(rows));
    const Matrix features = inputs.read(*training.data.table, examples.rows);
    for (std::size_t row = 0; row < rows; ++row)
        inputs.forEach(features, row, [&](std::size_t at, double value) { problem.columns[at][row] = levelOf(value); });
    problem.labels = examples.labels;
    problem.weights = examples.weights;
    problem.classes = training.data.classes.size();
    if (problem.classes == 0)
        for (double& label : problem.labels) label *= levelsPerUnit;
    problem.tries = std::size_t(std::ceil(numberOr(given, "max_features", 1) * double(inputs.size())));
    problem.leastRows = std::size_t(numberOr(given, "min_samples_split", double(rows) / 2000));
    return problem;
}

SharedModel fitExtraTrees(const Training& training) {
    const ModelCard card = training.card();
    const Examples examples = Examples::of(training);
    ExtraTreesModel::Parts parts;
    parts.inputs = std::make_shared<const Inputs>(training.data, examples.rows, InputOptions{Scaling::Robust});
    parts.target = examples.target;
    const RandomTree::Problem problem = problemOf(training, examples, *parts.inputs);
    for (std::size_t tree = 0; tree < card.roundsRun; ++tree) {
        training.control.report(double(tree) / double(card.roundsRun));
        parts.trees.push_back(std::make_shared<const RandomTree>(problem, Random(training.seed, {tree})));
        if (training.observe) training.observe(tree + 1, ExtraTreesModel(card, parts));
    }
    return std::make_shared<ExtraTreesModel>(card, std::move(parts));
}

/// The features, two bytes for each input, and the trees, at 12 bytes a node.
std::size_t extraTreesBytes(const Dataset& data, const ModelSettings& settings) {
    const EncodedSize size = encodedSizeOf(data);
    const std::size_t nodes = std::min<std::size_t>(2 * size.rows, 20'000);
    return 4 * size.cells + size.rows * (4 * size.inputs + 96) + 12 * nodes * settings.rounds.value_or(1);
}

} // namespace

extern const Learner extraTreesLearner{.name = "extra-trees",
                                       .description = "A forest of trees with random thresholds",
                                       .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                       .defaultRounds = 100,
                                       .rules = extraTreesRules,
                                       .fit = fitExtraTrees,
                                       .load = ExtraTreesModel::load,
                                       .bytes = extraTreesBytes};

} // namespace core
