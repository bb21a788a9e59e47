#include "core/models/rank_cost_model.h"

#include "core/base/random.h"
#include "core/base/sheet.h"
#include "core/base/text.h"
#include "core/metrics/picks.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::size_t roundsPerLogLine = 25;

double meanRecall(NumberSpan scores, const Targets& targets, std::size_t planSize) {
    Numbers recalls;
    std::size_t start = 0;
    for (const std::size_t size : targets.groupSizes.empty() ? Indices{scores.size()} : targets.groupSizes) {
        recalls.push_back(
            aRecall(scores.subspan(start, size), NumberSpan(targets.labels).subspan(start, size), planSize));
        start += size;
    }
    return mean(recalls);
}

} // namespace

Recipe rankRecipe(RankRecipe which, const Targets& targets, std::size_t planSize) {
    const bool akg = which == RankRecipe::Akg;
    Recipe recipe{akg ? pairwiseObjective() : Parameters{{"objective", "reg:squarederror"}}, rankRoundLimit};
    recipe.parameters.insert({{"max_depth", akg ? "6" : "3"}, {"eta", "0.3"}, {"gamma", "0.0001"}});
    recipe.judge = [&targets, planSize](const Trainer& trainer) {
        return meanRecall(trainer.margins(), targets, planSize);
    };
    return recipe;
}

FeatureSpace FeatureSpace::of(Matrix matrix) {
    const auto shared = std::make_shared<const Matrix>(std::move(matrix));
    return {shared->rows, shared->columns,
            [shared](std::size_t index, std::span<float> out) { std::ranges::copy(shared->row(index), out.begin()); }};
}

RankCostModel::Report RankCostModel::fit(IndexSpan indices, NumberSpan labels, std::size_t planSize,
                                         const Control& control) {
    if (indices.empty() || indices.size() != labels.size() || planSize == 0 ||
        !std::ranges::all_of(labels, [](double label) { return std::isfinite(label); }))
        throw std::invalid_argument("Fitting needs configurations, a finite label for each, and a plan size.");
    Indices order = allIndices(indices.size());
    Random(m_options.seed).shuffle(order);
    Targets targets{gather(labels, order), {}, {order.size()}};
    const double largest = std::max(std::ranges::max(labels), 1e-8);
    for (double& label : targets.labels) label /= largest;
    const std::size_t failed = std::ranges::count_if(targets.labels, [](double label) { return label <= 1e-6; });

    const auto log = [&](const std::string& line) {
        if (m_options.log) m_options.log(line);
    };
    Recipe recipe = rankRecipe(m_options.recipe, targets, planSize);
    recipe.parameters = treeParameters(recipe.parameters, {}, m_options.seed);
    recipe.afterRound = [&](std::size_t done, const Booster& /*booster*/, double recall) {
        if ((done - 1) % roundsPerLogLine == 0)
            log(fmt::format("round {}: a-recall@{} {}", done - 1, planSize, formatRounded(recall)));
    };
    const Boosted boosted = boost(featuresOf(gather(indices, order)), targets, recipe, control);
    m_booster = boosted.booster;
    log(fmt::format("kept {} of {} rounds on {}, {} failed", m_booster->rounds(), boosted.roundsRun,
                    counted(order.size(), "trial"), failed));
    if (!m_options.roundLog.empty()) writeRoundLog(m_options.roundLog, boosted.scores);
    return {boosted.roundsRun, m_booster->rounds(), failed, boosted.scores};
}

Numbers RankCostModel::predict(IndexSpan indices, bool rawMargins) const {
    if (!m_booster) throw std::invalid_argument("The cost model must be fitted before it predicts.");
    return m_booster->predict(featuresOf(indices), rawMargins).values;
}

void RankCostModel::replaceSpace(FeatureSpace space) {
    if (m_booster && space.width != m_space.width)
        throw std::invalid_argument(fmt::format("The trees take {} features, not {}.", m_space.width, space.width));
    m_space = std::move(space);
}

Matrix RankCostModel::featuresOf(IndexSpan indices) const {
    Matrix matrix{indices.size(), m_space.width, std::vector<float>(indices.size() * m_space.width)};
    for (std::size_t row = 0; row < indices.size(); ++row) {
        if (indices[row] >= m_space.size)
            throw std::invalid_argument(fmt::format("The space has no index {}.", indices[row]));
        m_space.describe(indices[row], std::span(matrix.values).subspan(row * matrix.columns, matrix.columns));
    }
    return matrix;
}

void writeRoundLog(const std::filesystem::path& path, NumberSpan scores) {
    writeCsv(path, {{"round", "score"}, scores.size(), [&](std::size_t round, std::size_t column) -> Cell {
                        return column == 0 ? double(round) : scores[round];
                    }});
}

} // namespace core
