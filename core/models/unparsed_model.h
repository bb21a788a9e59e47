#pragma once

#include "core/models/model.h"

namespace core {

/// A model's file that has not been read.
class UnparsedModel final : public Model {
public:
    UnparsedModel(ModelCard card, std::string bytes, ModelSummary summary = {})
        : Model(std::move(card)), m_bytes(std::move(bytes)), m_summary(std::move(summary)) {}

    [[nodiscard]] Strings check(const Table& /*table*/) const override { refuse(); }
    [[nodiscard]] Predictions predict(const Table& /*table*/, IndexSpan /*rows*/) const override { refuse(); }
    [[nodiscard]] std::string serialise() const override { return m_bytes; }
    [[nodiscard]] ModelSummary summary() const override { return m_summary; }

private:
    [[noreturn]] static void refuse() {
        throw InputError("This build cannot use the run's saved models. Run it again to train new ones.");
    }

    std::string m_bytes;
    ModelSummary m_summary;
};

} // namespace core
