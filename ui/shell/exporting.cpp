#include "ui/shell/exporting.h"

#include "core/models/model_file.h"
#include "core/study/tables.h"
#include "core/validation/final_model.h"
#include "ui/plots/drawing.h"
#include "ui/shell/file_dialogs.h"
#include "ui/shell/saving.h"

namespace ui {
namespace {

void saveResults(Session& session, const std::string& folder, const core::SharedRun& run,
                 const std::vector<core::SharedFigure>& figures) {
    std::vector<std::pair<std::string, Drawing>> drawings;
    drawings.reserve(figures.size());
    for (const core::SharedFigure& figure : figures) drawings.emplace_back(figure->name + ".png", Drawing(figure));
    saveInBackground(session, folder, [folder, run, drawings](const core::Control& control) {
        (void)core::writeRunTables(run, folder, control);
        for (const auto& [name, drawing] : drawings) {
            control.check();
            drawing.save(std::filesystem::path(folder) / name);
        }
        return core::Strings{};
    });
}

} // namespace

void askAndExportResults(Session& session, QWidget* parent) {
    const std::optional<core::Scene> scene = session.scene();
    if (!scene) return;
    askFolder(parent, "Export the run's tables and plots into a folder", [&session, scene](const std::string& folder) {
        Job::detached(session.jobs())
            ->start(
                "Making the plots", [scene](const core::Control& control) { return core::allFigures(*scene, control); },
                [&session, folder, scene](const std::vector<core::SharedFigure>& figures) {
                    saveResults(session, folder, scene->current.run, figures);
                });
    });
}

void askAndTrainModel(Session& session, QWidget* parent) {
    askFileToSave(
        parent, "Train on all the data, and save the model", "model.json", [&session](const std::string& path) {
            saveInBackground(session, path,
                             [path, table = session.source().table,
                              experiment = session.source().experiment](const core::Control& control) {
                                 const core::FinalModel trained = core::trainFinalModel(table, experiment, control);
                                 core::saveModel(*trained.model, path);
                                 return trained.warnings;
                             });
        });
}

void askAndPredict(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Choose the model to predict with", "Models (*.json);;All files (*)",
                   [&session, parent](const core::Strings& models) {
                       askFileToSave(parent, "Save the predictions", "predicted.csv",
                                     [&session, model = models.front()](const std::string& path) {
                                         saveInBackground(
                                             session, path,
                                             [path, model, table = session.source().table,
                                              roles = session.source().experiment.roles](const core::Control& control) {
                                                 const core::PredictedTable predicted = core::predictTable(
                                                     *core::loadModel(model), table, roles, control.part(0, 0.7));
                                                 core::writeCsv(path, predicted.sheet, control.part(0.7, 1));
                                                 return predicted.warnings;
                                             });
                                     });
                   });
}

} // namespace ui
