#include "core/models/ensemble/ensemble_model.h"

#include "core/models/model_file.h"
#include "core/models/model_json.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace core::ensemble {
namespace {

Predictions meanOfBag(const std::vector<SharedModel>& bag, const Table& table, IndexSpan rows) {
    Predictions sum;
    for (const SharedModel& model : bag) {
        const Predictions own = model->predict(table, rows);
        sum.width = own.width;
        sum.values.resize(own.values.size());
        std::ranges::transform(sum.values, own.values, sum.values.begin(), std::plus{});
    }
    for (double& value : sum.values) value /= double(bag.size());
    return sum;
}

/// JSON has null in place of NaN.
double numberOrUndefined(const JsonValue& json) {
    return json.is_null() ? undefined : json.get<double>();
}

Member readMember(const JsonValue& saved, const ModelCard& whole) {
    Member member{.name = saved.at("name").get<std::string>(),
                  .loss = numberOrUndefined(saved.at("loss")),
                  .rounds = numberOrUndefined(saved.at("rounds"))};
    for (const JsonValue& text : saved.at("models")) {
        const ModelCard& card = member.bag.emplace_back(parseModel(text.get_ref<const std::string&>(), {}))->card();
        if (card.kind != whole.kind || card.classes != whole.classes)
            throw std::invalid_argument("its members predict different things");
    }
    return member;
}

} // namespace

Predictions repeatedFor(std::size_t rows, const Numbers& numbers) {
    Predictions predictions{.width = numbers.size()};
    for (std::size_t row = 0; row < rows; ++row) append(predictions.values, numbers);
    return predictions;
}

Predictions EnsembleModel::predict(const Table& table, IndexSpan rows) const {
    std::vector<Predictions> members{repeatedFor(rows.size(), m_parts.baseline)};
    for (const Member& member : std::span(m_parts.members).subspan(1))
        members.push_back(meanOfBag(member.bag, table, rows));
    return m_parts.blend.apply(members, hasClasses(card().kind));
}

ModelSummary EnsembleModel::summary() const {
    ModelSummary summary{"Members",
                         {"member", "rounds", "inner_" + metricNames(monitoredMetric(card().kind)), "weight"}};
    summary.note = "Each member is scored on inner folds of the training rows. Those also chose its rounds and its "
                   "weight, so these scores flatter; the held-out ones do not.";
    summary.add("(blend)", {undefined, m_parts.loss, undefined});
    for (std::size_t index = 0; index < m_parts.members.size(); ++index) {
        const Member& member = m_parts.members[index];
        summary.add(member.name, {member.rounds, member.loss, m_parts.blend.weights[index]});
    }
    if (hasClasses(card().kind)) summary.addChosen("temperature", m_parts.blend.temperature);
    return summary;
}

std::string EnsembleModel::serialise() const {
    JsonValue body{{"features", m_parts.encoder.toJson()},
                   {"baseline", m_parts.baseline},
                   {"weights", m_parts.blend.weights},
                   {"temperature", m_parts.blend.temperature},
                   {"loss", m_parts.loss}};
    for (const Member& member : m_parts.members) {
        JsonValue& saved = body["members"].emplace_back(JsonValue{
            {"name", member.name}, {"loss", member.loss}, {"rounds", member.rounds}, {"models", JsonValue::array()}});
        for (const SharedModel& model : member.bag) saved["models"].push_back(model->serialise());
    }
    return wrapModel(card(), body);
}

SharedModel EnsembleModel::load(ModelCard card, const JsonValue& body) {
    Parts parts{Encoder::fromJson(body.at("features"))};
    body.at("baseline").get_to(parts.baseline);
    body.at("weights").get_to(parts.blend.weights);
    body.at("temperature").get_to(parts.blend.temperature);
    parts.loss = numberOrUndefined(body.at("loss"));
    for (const JsonValue& saved : body.at("members")) parts.members.push_back(readMember(saved, card));

    const Numbers& weights = parts.blend.weights;
    bool isSound = parts.baseline.size() == card.width() && parts.blend.temperature > 0 &&
                   weights.size() == parts.members.size() &&
                   std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) < 1e-9;
    for (std::size_t index = 0; isSound && index < weights.size(); ++index)
        isSound = weights[index] == 0 || (weights[index] > 0 && (index == 0 || !parts.members[index].bag.empty()));
    if (!isSound) throw std::invalid_argument("its blend does not match its members");
    return std::make_shared<EnsembleModel>(std::move(card), std::move(parts));
}

} // namespace core::ensemble
