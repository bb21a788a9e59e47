#pragma once

#include "core/models/encoder.h"
#include "core/models/ensemble/blend.h"
#include "core/models/model.h"

namespace core::ensemble {

/// One way of fitting, with a model for each inner fold. It predicts their mean.
struct Member {
    std::string name;
    std::vector<SharedModel> bag; ///< Empty if it weighs 0.
    double loss = undefined;      ///< RMSE or log loss, on the inner folds' tests.
    double rounds = undefined;    ///< The mean that its models kept.
};

/// A blend of members.
class EnsembleModel final : public Model {
public:
    struct Parts {
        Encoder encoder; ///< Of all training rows; it only checks tables.
        /// The first is the baseline, which has no models.
        std::vector<Member> members;
        Numbers baseline; ///< What it predicts for every row.
        Blend blend;
        double loss = undefined; ///< The blend's, on the inner folds' tests.
    };

    EnsembleModel(ModelCard card, Parts parts) : Model(std::move(card)), m_parts(std::move(parts)) {}

    /// Reads what serialise() wrote; for Learner::load.
    [[nodiscard]] static SharedModel load(ModelCard card, const JsonValue& body);

    [[nodiscard]] Strings check(const Table& table) const override { return m_parts.encoder.check(table); }
    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override;
    [[nodiscard]] std::string serialise() const override;
    /// The members, with their scores and weights.
    [[nodiscard]] ModelSummary summary() const override;

private:
    Parts m_parts;
};

/// The same numbers for each of so many rows.
[[nodiscard]] Predictions repeatedFor(std::size_t rows, const Numbers& numbers);

} // namespace core::ensemble
