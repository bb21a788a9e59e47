#pragma once

#include "core/models/encoder.h"
#include "core/models/learner.h"
#include "core/models/scale.h"
#include "core/models/trees/boosting.h"

namespace core {

/// A model that is one booster.
class TreeModel final : public Model {
public:
    /// The booster predicts labels that `target` has standardised.
    TreeModel(ModelCard card, std::shared_ptr<const Encoder> encoder, Booster booster, const Scale& target = unitScale)
        : Model(std::move(card)), m_encoder(std::move(encoder)), m_booster(std::move(booster)), m_target(target) {}

    /// From XGBoost's format, whoever saved it. Throws as readBooster does.
    [[nodiscard]] static SharedModel read(std::string_view bytes);

    [[nodiscard]] Strings check(const Table& table) const override { return m_encoder->check(table); }
    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override;
    [[nodiscard]] std::string serialise() const override;

private:
    std::shared_ptr<const Encoder> m_encoder;
    Booster m_booster;
    Scale m_target;
};

/// Training samples as XGBoost takes them. Every row of a block gets the block's label and weight.
struct TreeData {
    std::shared_ptr<const Encoder> encoder;
    Matrix matrix;
    Targets targets;
    Binning binning;
    Scale target = unitScale; ///< What the labels have been standardised by.

    /// The samples at these positions of `training.samples`, in this order. With `mayDefer`, a large matrix of numbers
    /// is encoded only as XGBoost reads it, a batch at a time.
    [[nodiscard]] static TreeData of(const Training& training, IndexSpan positions, bool mayDefer = false);
    [[nodiscard]] static TreeData of(const Training& training);
    /// For a ranking loss: a group for each task, shuffled, and no weights.
    [[nodiscard]] static TreeData inGroups(const Training& training, IndexSpan positions);

    /// Puts the labels on this scale, from which the trees then start; see label_scale.h.
    void standardise(const Scale& scale);
};

/// Grows one booster, reporting to the training's control and observer.
[[nodiscard]] SharedModel fitTreeModel(const Training& training, const TreeData& data, Recipe recipe, ModelCard card);

/// The memory that XGBoost takes to fit the data; for Learner::bytes.
[[nodiscard]] std::size_t treeBytes(const Dataset& data, const ModelSettings& settings);

/// Throws InputError if the parameters of treeRules do not suit the data; for Learner::check.
Strings checkTrees(const Dataset& data, const ModelSettings& settings);
/// The warning for weights that a ranking loss cannot use, if there are any.
[[nodiscard]] Strings unusedWeights(const Dataset& data);

} // namespace core
