#include "core/models/decision_rule.h"

#include "core/models/trees/tree_model.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace core {
namespace {

IntervalRule readIntervalRule(const JsonValue& json) {
    const auto trend = json.at("trend").get<std::array<double, 4>>();
    IntervalRule rule{.level = json.at("level").get<double>(),
                      .factor = json.at("factor").get<double>(),
                      .trend = {trend[0], trend[1], trend[2], trend[3]},
                      .power = json.at("power").get<double>(),
                      .staysAboveZero = json.at("stays_above_zero").get<bool>()};
    if (rule.power != 0) rule.trees = TreeModel::read(json.at("trees").get_ref<const std::string&>());
    if (std::min({rule.factor, rule.power, trend[2], trend[3]}) < 0 ||
        (rule.trees && rule.trees->card().kind != Kind::Regression))
        throw std::invalid_argument("its intervals are damaged");
    return rule;
}

} // namespace

double ErrorTrend::at(double prediction) const {
    if (from >= to) return errorAtFrom;
    return std::max(std::lerp(errorAtFrom, errorAtTo, (prediction - from) / (to - from)),
                    std::min(errorAtFrom, errorAtTo));
}

double IntervalRule::reach(double prediction, double excess) const {
    return factor * trend.at(prediction) * std::pow(excess, power);
}

void DecisionRule::apply(Predictions& predicted, const Table& table, IndexSpan rows, IndexSpan blockSizes) const {
    if (threshold) predicted.threshold = *threshold;
    if (!interval) return;
    Predictions excess = interval->trees ? interval->trees->predict(table, rows) : Predictions{Numbers(rows.size(), 1)};
    if (!blockSizes.empty()) excess = reduceBlocks(excess, blockSizes, false);
    predicted.low = predicted.high = predicted.values;
    for (std::size_t at = 0; at < predicted.rows(); ++at) {
        const double value = predicted.values[at];
        const double reach = interval->reach(value, excess.values[at]);
        predicted.low[at] = std::max(value - reach, interval->staysAboveZero ? std::min(0.0, value) : -infinity);
        predicted.high[at] = value + reach;
    }
}

JsonValue DecisionRule::toJson() const {
    JsonValue json = JsonValue::object();
    if (threshold) json = {{"threshold", threshold->value}, {"positive", threshold->positive}};
    if (costs) json["error_costs"] = {costs->falseAlarm, costs->miss};
    if (!interval) return json;
    const ErrorTrend& trend = interval->trend;
    json["interval"] = {{"level", interval->level},
                        {"factor", interval->factor},
                        {"trend", {trend.from, trend.to, trend.errorAtFrom, trend.errorAtTo}},
                        {"power", interval->power},
                        {"stays_above_zero", interval->staysAboveZero}};
    if (interval->trees) json["interval"]["trees"] = interval->trees->serialise();
    return json;
}

DecisionRule DecisionRule::fromJson(const JsonValue& json) {
    DecisionRule rule;
    if (json.contains("interval")) rule.interval = readIntervalRule(json.at("interval"));
    if (!json.contains("threshold")) return rule;
    const Threshold read{json.at("threshold").get<double>(), json.at("positive").get<std::size_t>()};
    if (read.value < 0 || read.value > 1 || read.positive > 1) throw std::invalid_argument("its threshold is damaged");
    rule.threshold = read;
    if (!json.contains("error_costs")) return rule;
    const auto [falseAlarm, miss] = json.at("error_costs").get<std::array<double, 2>>();
    if (falseAlarm <= 0 || miss <= 0) throw std::invalid_argument("its costs are damaged");
    rule.costs = {falseAlarm, miss};
    return rule;
}

} // namespace core
