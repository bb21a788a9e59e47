#include "ui/session/prediction.h"

#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "core/models/model_file.h"

namespace ui {
namespace {

using Choices = core::PredictionChoices;

/// The source's own files are read again for a saved model, whose training rows may have been read in another way, and
/// for ids that were read as numbers, which loses their leading zeros.
core::SharedTable rowsToPredict(const Source& source, const core::ModelCard& card, const core::Control& control) {
    const Choices& choices = source.prediction;
    const bool isOpenTable = choices.rows != Choices::Rows::OfFiles;
    const std::optional<std::size_t> id = source.table->find(card.schema.id);
    const bool isReadAlike =
        choices.modelFile.empty() && (!id || source.table->columns[*id].type == core::ColumnType::Text);
    if (isOpenTable && (isReadAlike || !source.canReread)) return source.table;
    const core::ReadOptions reading =
        isOpenTable
            ? core::readOptionsFor(source.reading, source.experiment.roles)
            : core::ReadOptions{.objective = card.kind == core::Kind::Ranking ? source.experiment.roles.cost : ""};
    return std::make_shared<const core::Table>(
        core::readTable(isOpenTable ? source.paths : choices.files, reading, control, card.schema));
}

bool haveCommonFile(const core::Table& one, const core::Table& other) {
    const auto isSame = [](const core::Table::Source& a, const core::Table::Source& b) {
        std::error_code absent;
        return a.path == b.path || std::filesystem::equivalent(a.path, b.path, absent);
    };
    return std::ranges::find_first_of(one.sources, other.sources, isSame) != one.sources.end();
}

} // namespace

bool TrainedModel::isOf(const Source& source) const {
    const auto trainingPart = [](const core::Experiment& of) {
        return std::tie(of.roles, of.model, of.given, of.seed, of.decision);
    };
    return table == source.table && trainingPart(experiment) == trainingPart(source.experiment);
}

TrainedModel trainToPredict(const Source& source, const core::Control& control) {
    if (source.experiment.judgesGiven())
        throw core::InputError("The settings judge predictions that were made elsewhere. Choose a model to train "
                               "(⟦model⟧), or a saved one.");
    core::SharedModel model = core::trainFinalModel(source.table, source.experiment, control).model;
    return {source.table, source.experiment, std::move(model)};
}

Prediction predictFor(const Source& source, std::optional<TrainedModel> trained, const core::Control& control) {
    const Choices& choices = source.prediction;
    const core::SharedModel model = trained ? trained->model : core::loadModel(choices.modelFile);
    const core::SharedTable table = rowsToPredict(source, model->card(), control.part(0, 0.4));
    core::Roles roles = source.experiment.roles;
    if (choices.rows == Choices::Rows::OfFiles) roles = {.cost = roles.cost, .direction = roles.direction};
    Prediction result{std::move(trained)};
    result.rows =
        core::predictNewRows(model, table, roles, choices.rows == Choices::Rows::Unlabelled, control.part(0.4, 1));
    result.summary = result.rows.summary();
    result.forecast = std::make_shared<const core::Figure>(result.rows.forecastFigure());
    result.warnings = result.rows.predicted.warnings;
    if (result.rows.scored && result.trained && haveCommonFile(*table, *source.table))
        result.warnings.emplace_back(
            "The model was trained on these rows, so their scores flatter it. Summary has the held-out ones.");
    return result;
}

} // namespace ui
