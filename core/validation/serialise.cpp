#include "core/validation/serialise.h"

#include "core/base/packing.h"
#include "core/models/model_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {

JsonValue toJson(const Roles& roles) {
    JsonValue json{
        {"ignore", roles.ignore}, {"direction", directionNames(roles.direction)}, {"only_task", roles.onlyTask}};
    for (const ColumnRole& role : columnRoles) json[std::string(role.name)] = roles.*role.column;
    if (roles.kind) json["kind"] = kindNames(*roles.kind);
    return json;
}

Roles rolesFromJson(const JsonValue& json) {
    Roles roles;
    for (const ColumnRole& role : columnRoles) roles.*role.column = json.value(std::string(role.name), "");
    json.at("ignore").get_to(roles.ignore);
    json.at("only_task").get_to(roles.onlyTask);
    roles.direction = directionNames.parse(json.at("direction").get<std::string>());
    if (json.contains("kind")) roles.kind = kindNames.parse(json.at("kind").get<std::string>());
    return roles;
}

std::string serialise(const Experiment& experiment) {
    JsonValue json{{"roles", toJson(experiment.roles)},
                   {"folds", experiment.folds},
                   {"repeats", experiment.repeats},
                   {"model", experiment.model.learner},
                   {"parameters", experiment.model.parameters},
                   {"at", experiment.model.at},
                   {"given", experiment.given.columns},
                   {"given_are_costs", experiment.given.areCosts},
                   {"seed", experiment.seed},
                   {"as_original", experiment.asOriginal},
                   {"debug", experiment.debug},
                   {"learning_curves", experiment.learningCurves},
                   {"compare_splits", experiment.compareSplits}};
    if (experiment.split) json["split"] = splitNames(*experiment.split);
    if (experiment.model.rounds) json["rounds"] = *experiment.model.rounds;
    return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

Experiment parseExperiment(std::string_view text) {
    const JsonValue json = JsonValue::parse(text);
    Experiment experiment{.roles = rolesFromJson(json.at("roles"))};
    json.at("folds").get_to(experiment.folds);
    json.at("repeats").get_to(experiment.repeats);
    json.at("model").get_to(experiment.model.learner);
    json.at("parameters").get_to(experiment.model.parameters);
    json.at("at").get_to(experiment.model.at);
    json.at("given").get_to(experiment.given.columns);
    json.at("given_are_costs").get_to(experiment.given.areCosts);
    json.at("seed").get_to(experiment.seed);
    json.at("as_original").get_to(experiment.asOriginal);
    json.at("debug").get_to(experiment.debug);
    json.at("learning_curves").get_to(experiment.learningCurves);
    json.at("compare_splits").get_to(experiment.compareSplits);
    if (json.contains("split")) experiment.split = splitNames.parse(json.at("split").get<std::string>());
    if (json.contains("rounds")) experiment.model.rounds = json.at("rounds").get<std::size_t>();
    return experiment;
}

std::string serialise(const FoldResult& fold) {
    return pack(fold.repeat, fold.fold, fold.samples, fold.predictions.width, fold.predictions.values,
                fold.curve.rounds, fold.curve.training, fold.curve.heldOut,
                fold.model ? fold.model->serialise() : std::string(), fold.training.value_or(Indices{}));
}

SharedFold parseFold(std::string_view bytes) {
    FoldResult fold;
    std::string model;
    Indices training;
    unpack(bytes, fold.repeat, fold.fold, fold.samples, fold.predictions.width, fold.predictions.values,
           fold.curve.rounds, fold.curve.training, fold.curve.heldOut, model, training);
    if (!training.empty()) fold.training = std::move(training);
    if (!model.empty()) fold.model = parseModel(model, fmt::format("fold {}", fold.fold));
    return std::make_shared<const FoldResult>(std::move(fold));
}

} // namespace core
