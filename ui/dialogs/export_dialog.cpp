#include "ui/dialogs/export_dialog.h"

#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/size_fields.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace ui {
namespace {

using core::ExportFormat;

constexpr std::array<std::pair<ExportFormat, const char*>, 7> formatLabels{{
    {ExportFormat::Html, "Report as one HTML page"},
    {ExportFormat::ReportPdf, "Report as PDF"},
    {ExportFormat::Csv, "Tables and the plots' numbers as CSV"},
    {ExportFormat::Png, "Plots as PNG"},
    {ExportFormat::Svg, "Plots as SVG"},
    {ExportFormat::Pdf, "Plots as PDF"},
    {ExportFormat::Models, "Fold models"},
}};

} // namespace

void askWhatToExport(QWidget* parent, const core::Study& study, const ExportChosen& chosen) {
    const std::size_t runs = study.runs.size();
    auto* dialog = new FormDialog(parent, "Export", "Choose a folder…");
    Form& form = dialog->form();
    QComboBox* scope = form.addChoice("Runs", {}, {runs == 0 ? "none yet, so only the data" : "the chosen one"});
    if (runs > 1) scope->addItem(QString("all %1, with their comparison").arg(runs));
    scope->setEnabled(runs > 1);
    form.addHeading("FILES");
    std::map<ExportFormat, QCheckBox*> boxes;
    for (const auto& [format, label] : formatLabels) boxes[format] = form.addCheck(label, {});
    for (const ExportFormat format : {ExportFormat::Html, ExportFormat::Csv, ExportFormat::Png})
        boxes[format]->setChecked(true);
    boxes[ExportFormat::Models]->setEnabled(runs > 0);
    form.addHeading("REPORT");
    QLineEdit* title = form.addText("Title", "The study remembers it", "the name of the data's file");
    title->setText(qs(study.report.title));
    auto* notes = new QPlainTextEdit(qs(study.report.notes));
    notes->setObjectName("Notes");
    notes->setPlaceholderText("What your readers should know first");
    notes->setTabChangesFocus(true);
    notes->setFixedHeight(4 * notes->fontMetrics().lineSpacing());
    form.addRow("Notes", notes);
    form.addHeading("PLOTS");
    const SizeFields fields(form, study.figures.size);

    const auto request = [boxes, fields] {
        core::ExportRequest made{.size = fields.size()};
        for (const auto& [format, box] : boxes)
            if (box->isChecked()) made.formats.insert(format);
        return made;
    };
    dialog->ask(
        [request, fields] {
            if (request().formats.empty()) throw core::InputError("Tick at least one kind of file.");
            return fields.describe();
        },
        [=] {
            chosen(request(), {title->text().toStdString(), notes->toPlainText().toStdString()},
                   scope->currentIndex() == 1);
        });
}

} // namespace ui
