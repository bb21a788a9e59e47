#include "ui/shell/exporting.h"

#include "core/models/model_file.h"
#include "core/validation/final_model.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/plots/drawing.h"
#include "ui/plots/pdf_report.h"
#include "ui/shell/saving.h"
#include "ui/widgets/widgets.h"

#include <fmt/core.h>

#include <future>

namespace ui {
namespace {

/// For a worker. A chart is a widget, so the GUI thread lays it out, which is quick; the worker renders it.
core::FigurePainter painterFor(const core::Control& control, const Job::Post& post) {
    return [&](const core::SharedFigure& figure, const std::string& format, const core::PlotSize& size) {
        const auto layOut = std::make_shared<std::packaged_task<Drawing()>>(
            [figure, size] { return Drawing(figure, {size.width, size.height}); });
        std::future<Drawing> drawing = layOut->get_future();
        post([layOut] { (*layOut)(); });
        // After a stop, what was posted is never run.
        while (drawing.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) control.check();
        return drawing.get().encode(format, size.dotsPerInch);
    };
}

void exportInBackground(Session& session, const core::Study& study, const core::ExportRequest& request) {
    Job::detached(session.jobs())
        ->launch("Exporting", [=, &session](const core::Control& control, const Job::Post& post) -> Job::Delivery {
            const core::Strings files =
                core::exportStudy(study, request, painterFor(control, post), control, printDocument);
            return [&session, text = fmt::format("Wrote {} to {}.", core::counted(files.size(), "file"),
                                                 request.folder.string())] { emit session.announced({qs(text)}); };
        });
}

} // namespace

void askAndExportResults(Session& session, QWidget* parent) {
    const Source& source = session.source();
    if (!source.table) return;
    askWhatToExport(parent, source.study(),
                    [&session, parent, whole = source.study(), current = source.currentRun](
                        const core::ExportRequest& request, const core::ReportText& text, bool allRuns) {
                        core::Study study = whole;
                        study.report = text;
                        study.figures.size = request.size;
                        session.setReportText(text);
                        session.setFigureStyles(study.figures);
                        if (!allRuns && current) study.runs = {whole.runs[*current]};
                        askFolder(parent, "Export into a folder", [&session, study, request](const std::string& path) {
                            exportInBackground(session, study, {path, request.formats, request.size});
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
                   [&session](const core::Strings& models) {
                       core::PredictionChoices choices = session.source().prediction;
                       choices.modelFile = models.front();
                       session.setPrediction(choices);
                       emit session.pageRequested("Predict");
                   });
}

} // namespace ui
