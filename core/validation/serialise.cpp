#include "core/validation/serialise.h"

#include "core/base/packing.h"
#include "core/models/model_file.h"
#include "core/validation/settings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

/// A study keeps three objects: the roles, the reading options, and the rest of the experiment, as Section::Common.
bool isKeptWith(const Setting& setting, Section object) {
    const bool hasOwnObject = setting.section == Section::Roles || setting.section == Section::Reading;
    return setting.save && object == (hasOwnObject ? setting.section : Section::Common);
}

JsonValue saveSettings(const Settings& settings, Section object) {
    JsonValue json = JsonValue::object();
    for (const Setting& setting : allSettings())
        if (isKeptWith(setting, object)) setting.save(settings, json);
    return json;
}

Settings loadSettings(const JsonValue& json, Section object) {
    if (!json.is_object()) throw std::runtime_error("its settings are no JSON object");
    Settings settings;
    for (const Setting& setting : allSettings())
        if (isKeptWith(setting, object)) setting.load(settings, json);
    return settings;
}

} // namespace

JsonValue toJson(const Roles& roles) {
    return saveSettings({Experiment{.roles = roles}}, Section::Roles);
}

Roles rolesFromJson(const JsonValue& json) {
    return loadSettings(json, Section::Roles).experiment.roles;
}

JsonValue toJson(const ReadOptions& reading) {
    JsonValue json = saveSettings({.reading = reading}, Section::Reading);
    json["objective"] = reading.objective; // It is no setting, but follows from the cost.
    return json;
}

ReadOptions readOptionsFromJson(const JsonValue& json) {
    ReadOptions reading = loadSettings(json, Section::Reading).reading;
    reading.objective = json.value("objective", "");
    return reading;
}

std::string serialise(const Experiment& experiment) {
    JsonValue json = saveSettings({experiment}, Section::Common);
    json["roles"] = toJson(experiment.roles);
    return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

Experiment parseExperiment(std::string_view text) {
    const JsonValue json = JsonValue::parse(text);
    Experiment experiment = loadSettings(json, Section::Common).experiment;
    experiment.roles = rolesFromJson(json.at("roles"));
    return experiment;
}

std::string serialise(const FoldResult& fold) {
    return pack(fold.repeat, fold.fold, fold.samples, fold.predictions.width, fold.predictions.values,
                fold.curve.rounds, fold.curve.training, fold.curve.heldOut,
                fold.model ? fold.model->serialise() : std::string(), fold.training.value_or(Indices{}),
                fold.predictions.threshold.value, fold.predictions.threshold.positive, fold.predictions.low,
                fold.predictions.high);
}

SharedFold parseFold(std::string_view bytes) {
    FoldResult fold;
    std::string model;
    Indices training;
    unpack(bytes, fold.repeat, fold.fold, fold.samples, fold.predictions.width, fold.predictions.values,
           fold.curve.rounds, fold.curve.training, fold.curve.heldOut, model, training,
           fold.predictions.threshold.value, fold.predictions.threshold.positive, fold.predictions.low,
           fold.predictions.high);
    if (!training.empty()) fold.training = std::move(training);
    if (!model.empty()) fold.model = parseModel(model, fmt::format("fold {}", fold.fold));
    return std::make_shared<const FoldResult>(std::move(fold));
}

} // namespace core
