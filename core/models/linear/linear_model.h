#pragma once

#include "core/models/inputs.h"
#include "core/models/model.h"

namespace core::linear {

/// A weighted sum of its inputs: a value, or the logits of classes.
class LinearModel final : public Model {
public:
    struct Parts {
        Inputs inputs;
        Numbers coefficients; ///< For each input, and then the intercept, card().width() numbers.
        Numbers spreads;      ///< Per input, its standard deviation in training.
        Scale target;         ///< What values were standardised by.
        double penalty = 0;
    };

    LinearModel(ModelCard card, Parts parts) : Model(std::move(card)), m_parts(std::move(parts)) {}

    /// Reads what serialise() wrote; for Learner::load.
    [[nodiscard]] static SharedModel load(ModelCard card, const JsonValue& body);

    [[nodiscard]] Strings check(const Table& table) const override { return m_parts.inputs.encoder().check(table); }
    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override;
    [[nodiscard]] std::string serialise() const override;
    /// The coefficients, in the units of the table's columns and of the target or, for classes, of log odds.
    [[nodiscard]] ModelSummary summary() const override;

private:
    Parts m_parts;
};

} // namespace core::linear
