#pragma once

#include "core/base/json.h"
#include "core/data/dataset.h"
#include "core/data/schema.h"
#include "core/metrics/scores.h"
#include "core/models/decision_rule.h"
#include "core/models/summary.h"

namespace core {

/// What every fitted model says about itself.
struct ModelCard {
    std::string learner;
    Kind kind = Kind::Regression;
    std::string target;
    Strings classes;
    std::string block;       ///< The column that joined rows into samples, if any.
    std::string task;        ///< The column of tasks, in each of which blocks may be numbered afresh.
    bool sumsBlocks = false; ///< Otherwise a block's prediction is the mean of its rows'.
    std::size_t roundsKept = 0;
    std::size_t roundsRun = 0;
    Numbers roundScores;   ///< What early stopping saw after each round, if it was on. Not saved.
    Schema schema;         ///< How the training rows were read. Give it to readTable for the rows to predict.
    DecisionRule decision; ///< Model::predict leaves it to the caller to apply; predictDecided does both.

    /// How many numbers are predicted for a row.
    [[nodiscard]] std::size_t width() const { return kind == Kind::Multiclass ? classes.size() : 1; }
    /// A name for each of those numbers, as predict's columns have it: "prediction", or "p_" and a class.
    [[nodiscard]] Strings outputs() const;
};

/// A fitted model. It is immutable, and any thread may use it.
class Model {
public:
    explicit Model(ModelCard card) : m_card(std::move(card)) {}
    virtual ~Model() = default;

    [[nodiscard]] const ModelCard& card() const { return m_card; }

    /// For a table other than the one it was fitted on: throws InputError if a feature is absent or has an unusable
    /// cell, and returns the warnings.
    [[nodiscard]] virtual Strings check(const Table& table) const = 0;
    /// One prediction per row, of card().width() numbers. In ranking, higher is better. Columns are matched by name.
    [[nodiscard]] virtual Predictions predict(const Table& table, IndexSpan rows) const = 0;
    /// The bytes of its file; see model_file.h.
    [[nodiscard]] virtual std::string serialise() const = 0;
    /// What it has learnt, as a table. Most models have none to show.
    [[nodiscard]] virtual ModelSummary summary() const { return {}; }

private:
    ModelCard m_card;
};

using SharedModel = std::shared_ptr<const Model>;

/// Turns predictions for rows into one for each block, where block b has the next `sizes[b]` rows.
[[nodiscard]] Predictions reduceBlocks(const Predictions& perRow, IndexSpan sizes, bool sum);

/// The same for the rows of these samples.
[[nodiscard]] Predictions reduceBlocks(Predictions perRow, const Dataset& data, IndexSpan samples, bool sum);

/// One prediction per sample.
[[nodiscard]] Predictions predictSamples(const Model& model, const Dataset& data, IndexSpan samples);

/// The same with the threshold or the intervals of the model's card.
[[nodiscard]] Predictions predictDecided(const Model& model, const Dataset& data, IndexSpan samples);

/// The one metric that training is watched by: RMSE, log loss or Spearman.
[[nodiscard]] Metric monitoredMetric(Kind kind);
/// Its value for these samples; in ranking, the mean over their tasks.
[[nodiscard]] double monitoredScore(const Model& model, const Dataset& data, IndexSpan samples);

/// What a learner lowers on samples that it has set aside: their RMSE or log loss by their weights or, in ranking, the
/// negative of Spearman. Undefined if a prediction is not finite.
[[nodiscard]] double validationLoss(const Predictions& perSample, const Dataset& data, IndexSpan samples);
/// The samples' weights with a mean of 1, so that their scale does not matter. Empty if all weigh the same.
[[nodiscard]] Numbers relativeWeights(const Dataset& data, IndexSpan samples);

/// Throws RunError if a prediction is not finite.
void requireFinite(const Predictions& predictions);

} // namespace core
