#pragma once

#include "core/models/cost/features.h"
#include "core/models/cost/kernel.h"
#include "core/models/model.h"
#include "core/models/trees/booster.h"

#include <map>

namespace core {

/// All of the model `cost` but its trees for speed, which are grown last.
struct CostParts {
    /// What these parts say about some rows.
    struct View {
        Matrix matrix;
        Numbers nearby; ///< The kernels' estimate; undefined where there is no kernel.
        Numbers risks;  ///< The probability of failure.
    };

    CostFeatures features;
    std::optional<Booster> failures;               ///< Absent unless some trials failed and some ran.
    std::optional<CostKernel> sharedKernel;        ///< Over all tasks.
    std::map<std::size_t, CostKernel> taskKernels; ///< For the large ones among several, by index into features.tasks.
    double kernelShare = 0;                        ///< The kernels' weight in the blend, from 0 to 1.

    [[nodiscard]] View view(const Table& table, IndexSpan rows) const;
    /// About 1 for a task's fastest trial and 0 for its slowest, and lower still for a likely failure.
    [[nodiscard]] Numbers scores(const View& view, const Booster& speeds) const;
};

/// The fitted model `cost`: a blend of trees and kernels, discounted by the risk of failure.
class CostModel : public Model {
public:
    CostModel(ModelCard card, std::shared_ptr<const CostParts> parts, Booster speeds)
        : Model(std::move(card)), m_parts(std::move(parts)), m_speeds(std::move(speeds)) {}

    /// As Learner::load.
    [[nodiscard]] static SharedModel load(ModelCard card, const JsonValue& body);

    [[nodiscard]] Strings check(const Table& table) const override { return m_parts->features.check(table); }
    [[nodiscard]] Predictions predict(const Table& table, IndexSpan rows) const override;
    [[nodiscard]] std::string serialise() const override;

private:
    [[nodiscard]] virtual std::shared_ptr<const CostParts::View> view(const Table& table, IndexSpan rows) const;

    std::shared_ptr<const CostParts> m_parts;
    Booster m_speeds;
};

} // namespace core
