#include "core/models/cost/model.h"

#include "core/metrics/statistics.h"
#include "core/models/model_json.h"
#include "core/models/trees/booster_file.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

/// A certain failure scores this, which is below the slowest trial that runs.
constexpr double failureScore = -0.2;

/// The square leaves a slight risk almost free: the fastest configurations lie just inside the hardware's limits.
double discounted(double speed, double risk) {
    return speed - std::max(0.0, speed - failureScore) * risk * risk;
}

Booster readTrees(const JsonValue& text, std::size_t width, std::string_view objective) {
    const BoosterFile file = readBooster(text.get_ref<const std::string&>());
    if (file.booster.width() != width || file.objective != objective)
        throw std::invalid_argument("its trees do not match its features");
    return file.booster;
}

} // namespace

CostParts::View CostParts::view(const Table& table, IndexSpan rows) const {
    CostFeatures::Encoded trials = features.encode(table, rows);
    View result{.risks = failures ? failures->predict(trials.matrix).values : Numbers(rows.size())};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto own = taskKernels.find(trials.tasks[row]);
        const std::array estimates{sharedKernel ? sharedKernel->predict(trials.matrix, row) : undefined,
                                   own != taskKernels.end() ? own->second.predict(trials.matrix, row) : undefined};
        result.nearby.push_back(mean(estimates));
    }
    result.matrix = std::move(trials.matrix);
    return result;
}

Numbers CostParts::scores(const View& view, const Booster& speeds) const {
    Numbers values = speeds.predict(view.matrix).values;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!std::isfinite(values[row])) continue; // std::lerp would hide that the trees have diverged.
        if (!std::isnan(view.nearby[row])) values[row] = std::lerp(values[row], view.nearby[row], kernelShare);
        values[row] = discounted(values[row], view.risks[row]);
    }
    return values;
}

std::shared_ptr<const CostParts::View> CostModel::view(const Table& table, IndexSpan rows) const {
    return std::make_shared<CostParts::View>(m_parts->view(table, rows));
}

Predictions CostModel::predict(const Table& table, IndexSpan rows) const {
    constexpr std::size_t batch = 1 << 15; // Derived features are many times the size of the table.
    Predictions predictions;
    for (std::size_t start = 0; start < rows.size(); start += batch) {
        const IndexSpan some = rows.subspan(start, std::min(batch, rows.size() - start));
        append(predictions.values, m_parts->scores(*view(table, some), m_speeds));
    }
    return predictions;
}

std::string CostModel::serialise() const {
    const CostParts& parts = *m_parts;
    // Trees stay as the text that XGBoost wrote, since it tells floats from integers by their spelling.
    JsonValue body{{"features", parts.features.toJson()},
                   {"speed_trees", m_speeds.toJson()},
                   {"failure_trees", parts.failures ? JsonValue(parts.failures->toJson()) : JsonValue()},
                   {"kernel_share", parts.kernelShare},
                   {"shared_kernel", parts.sharedKernel ? parts.sharedKernel->toJson() : JsonValue()},
                   {"task_kernels", JsonValue::array()}};
    for (const auto& [task, kernel] : parts.taskKernels)
        body["task_kernels"].emplace_back(kernel.toJson())["task"] = task;
    return wrapModel(card(), body);
}

SharedModel CostModel::load(ModelCard card, const JsonValue& body) {
    auto parts = std::make_shared<CostParts>(CostParts{CostFeatures::fromJson(body.at("features"))});
    const std::size_t width = parts->features.width();
    if (const JsonValue& trees = body.at("failure_trees"); !trees.is_null())
        parts->failures = readTrees(trees, width, "binary:logistic");
    if (const JsonValue& kernel = body.at("shared_kernel"); !kernel.is_null())
        parts->sharedKernel = CostKernel::fromJson(kernel, width);
    for (const JsonValue& kernel : body.at("task_kernels"))
        parts->taskKernels.emplace(kernel.at("task").get<std::size_t>(), CostKernel::fromJson(kernel, width));
    parts->kernelShare = body.at("kernel_share").get<double>();
    if (parts->kernelShare < 0 || parts->kernelShare > 1) throw std::invalid_argument("its blend is impossible");
    return std::make_shared<CostModel>(std::move(card), std::move(parts),
                                       readTrees(body.at("speed_trees"), width, "reg:squarederror"));
}

} // namespace core
