#include "core/models/trees/label_scale.h"

#include "core/models/model_json.h"
#include "core/models/trees/booster_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace core {
namespace {

constexpr double leastOrdinarySpread = 0.01;
constexpr double mostOrdinarySpread = 1e12;
constexpr double mostOrdinaryOffset = 1e4; ///< In standard deviations.

/// What the leaves of a saved booster are multiplied by. A power of two changes no digit, while float32 has room.
double leafFactorOf(const Scale& scale) {
    return scale.spread > 1e-20 && scale.spread < 1e30 ? scale.spread : 1;
}

Booster withLeavesTimes(const Booster& booster, double factor, double intercept) {
    JsonValue model = parseModelJson(booster.toJson());
    JsonValue& learner = model["learner"];
    learner["learner_model_param"]["base_score"] = fmt::format("{:.8E}", std::abs(intercept) < 1e-30 ? 0 : intercept);
    for (JsonValue& tree : learner["gradient_booster"]["model"]["trees"])
        for (std::size_t node = 0; node < tree["left_children"].size(); ++node)
            if (tree["left_children"][node] == -1)
                tree["split_conditions"][node] = double(tree["split_conditions"][node].get<float>()) * factor;
    return readBooster(model.dump()).booster;
}

} // namespace

Scale labelScaleFor(const Targets& targets) {
    const Scale scale = scaleOf(targets.labels, targets.weights);
    if (scale.spread == 0 || (scale.spread >= leastOrdinarySpread && scale.spread <= mostOrdinarySpread &&
                              std::abs(scale.centre) <= mostOrdinaryOffset * scale.spread))
        return unitScale;
    return {scale.centre, std::ldexp(1.0, std::ilogb(scale.spread))};
}

void standardiseParameters(Parameters& parameters, const Scale& scale) {
    if (scale == unitScale) return;
    const bool squared = textOr(parameters, "objective", "reg:squarederror") == "reg:squarederror";
    const double gradientUnit = squared ? scale.spread : 1;
    const auto divide = [&](const std::string& name, double unit) {
        const double value = std::min(numberOr(parameters, name, 0) / unit, 1e30);
        parameters[name] = formatNumber(value < 1e-30 ? 0 : value);
    };
    divide("alpha", gradientUnit);
    divide("gamma", gradientUnit * gradientUnit);
    divide("max_delta_step", scale.spread);
    parameters["base_score"] = "0";
}

std::string writeInLabelUnit(const Booster& booster, const Scale& scale, JsonValue& notes) {
    if (scale == unitScale) return booster.toJson();
    notes["target"] = {scale.centre, scale.spread};
    const double factor = leafFactorOf(scale);
    return withLeavesTimes(booster, factor, factor == scale.spread ? scale.centre : 0).toJson();
}

Scale readInLabelUnit(Booster& booster, const JsonValue& notes) {
    if (!notes.contains("target")) return unitScale;
    const Scale scale{notes["target"].at(0).get<double>(), notes["target"].at(1).get<double>()};
    booster = withLeavesTimes(booster, 1 / leafFactorOf(scale), 0);
    return scale;
}

} // namespace core
