// Saving and loading a NetworkModel.

#include "core/base/random.h"
#include "core/models/learner.h"
#include "core/models/model_json.h"
#include "core/models/networks/network_model.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core::networks {
namespace {

/// Of a body's other members. Without it, a changed digit would leave a model that loads and predicts wrongly.
std::string checksumOf(const JsonValue& body) {
    std::uint64_t sum = 0;
    for (const char* member : {"parameters", "features", "target", "weights"})
        for (const char byte : body.at(member).dump()) sum = mixBits(sum, static_cast<unsigned char>(byte));
    return fmt::format("{}", sum);
}

Tensor<float> readTensor(Handler<float>& handler, const JsonValue& saved, const Dims& shape) {
    const HostArray array{saved.at("shape").get<Dims>(), saved.at("values").get<Numbers>()};
    if (array.shape != shape || array.values.size() != elementCount(shape))
        throw std::invalid_argument("its weights do not match its layers");
    Tensor<float> tensor = handler.createFromHost(array);
    if (!Handler<float>::isFullyFinite(tensor)) throw std::invalid_argument("a weight is not finite");
    return tensor;
}

std::vector<Tensor<float>> readWeights(const JsonValue& saved, const NetworkState& state, const ModelCard& card) {
    const Architecture architecture = architectureOf(state.parameters);
    const bool takesImage = !architecture.image.empty() || !architecture.filters.empty();
    if (takesImage && (architecture.image.empty() || elementCount(architecture.image) != state.inputs->size()))
        throw std::invalid_argument("its image does not match its inputs");
    const auto handler = makeHandler(false);
    const Network<float> network(*handler, architecture, state.inputs->size(), outputCount(card));
    std::vector<Tensor<float>> tensors;
    network.forEachWeights([&](const Weights<float>& weights, const std::string&) {
        tensors.push_back(readTensor(*handler, saved.at(tensors.size()), weights.shape));
    });
    return tensors;
}

} // namespace

std::string NetworkModel::serialise() const {
    JsonValue body{{"parameters", m_state.parameters},
                   {"features", m_state.inputs->toJson()},
                   {"target", {m_state.target.centre, m_state.target.spread}},
                   {"epochs", JsonValue::array()}};
    for (const Tensor<float>& tensor : m_state.weights)
        body["weights"].push_back({{"shape", tensor.shape()}, {"values", Handler<float>::getHostCopy(tensor).values}});
    for (const Epoch& epoch : m_state.epochs) {
        JsonValue& saved = body["epochs"].emplace_back(JsonValue{{"loss", epoch.loss}});
        if (epoch.accuracy) saved["accuracy"] = *epoch.accuracy;
    }
    body["checksum"] = checksumOf(body);
    return wrapModel(card(), body);
}

SharedModel NetworkModel::load(ModelCard card, const JsonValue& body) {
    NetworkState state{.parameters = body.at("parameters").get<Parameters>(),
                       .inputs = std::make_shared<const Inputs>(body.at("features")),
                       .target = {body.at("target").at(0), body.at("target").at(1)}};
    checkParameters(state.parameters, learnerNamed(card.learner).rules(card.kind), card.learner);
    state.weights = readWeights(body.at("weights"), state, card);
    for (const JsonValue& saved : body.at("epochs")) {
        Epoch& epoch = state.epochs.emplace_back(Epoch{saved.at("loss")});
        if (saved.contains("accuracy")) epoch.accuracy = saved.at("accuracy").get<double>();
    }
    if (body.at("checksum") != checksumOf(body)) throw std::invalid_argument("it has changed since it was saved");
    return std::make_shared<NetworkModel>(std::move(card), std::move(state), false);
}

} // namespace core::networks
