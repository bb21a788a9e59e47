#include "ui/dialogs/export_dialog.h"

#include "ui/dialogs/form_dialog.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSettings>
#include <QSpinBox>

#include <fmt/core.h>

namespace ui {
namespace {

using core::ExportFormat;
using core::PlotSize;

constexpr std::array<std::pair<ExportFormat, const char*>, 7> formatLabels{{
    {ExportFormat::Html, "Report as one HTML page"},
    {ExportFormat::ReportPdf, "Report as PDF"},
    {ExportFormat::Csv, "Tables and the plots' numbers as CSV"},
    {ExportFormat::Png, "Plots as PNG"},
    {ExportFormat::Svg, "Plots as SVG"},
    {ExportFormat::Pdf, "Plots as PDF"},
    {ExportFormat::Models, "Fold models"},
}};

class SizeFields {
public:
    explicit SizeFields(Form& form)
        : m_width(form.addNumber("Width", sideTip, PlotSize::shortestSide, PlotSize::longestSide)),
          m_height(form.addNumber("Height", sideTip, PlotSize::shortestSide, PlotSize::longestSide)),
          m_resolution(form.addNumber("Dots per inch", "Of a PNG; journals ask for 300 or more",
                                      PlotSize::lowestResolution, PlotSize::highestResolution)) {
        const PlotSize size = plotSize();
        Form::setNumber(m_width, size.width);
        Form::setNumber(m_height, size.height);
        Form::setNumber(m_resolution, size.dotsPerInch);
    }

    [[nodiscard]] PlotSize size() const { return {m_width->value(), m_height->value(), m_resolution->value()}; }

    /// Throws InputError if it is too large.
    [[nodiscard]] QString describe() const {
        const PlotSize own = size();
        own.check();
        const QSizeF inches = QSizeF(own.width, own.height) / 96;
        const QSize pixels = (inches * own.dotsPerInch).toSize();
        return qs(fmt::format("A plot is {} × {} cm on paper, and a PNG has {} × {} pixels.",
                              core::formatFixed(2.54 * inches.width(), 1), core::formatFixed(2.54 * inches.height(), 1),
                              pixels.width(), pixels.height()));
    }

    void remember() const {
        QSettings settings;
        settings.setValue("plotSize", QSize(m_width->value(), m_height->value()));
        settings.setValue("plotResolution", m_resolution->value());
    }

private:
    static constexpr const char* sideTip = "In screen pixels, 96 to the inch. In a smaller plot, text is larger.";

    QSpinBox* m_width;
    QSpinBox* m_height;
    QSpinBox* m_resolution;
};

} // namespace

PlotSize plotSize() {
    const PlotSize usual;
    const QSettings settings;
    const QSize sides = settings.value("plotSize", QSize(usual.width, usual.height)).toSize();
    return {sides.width(), sides.height(), settings.value("plotResolution", usual.dotsPerInch).toInt()};
}

void askPlotSize(QWidget* parent) {
    auto* dialog = new FormDialog(parent, "Size of saved plots", "Use this size");
    const SizeFields fields(dialog->form());
    dialog->ask([fields] { return fields.describe(); }, [fields] { fields.remember(); });
}

void askWhatToExport(QWidget* parent, const core::Study& study, const ExportChosen& chosen) {
    const std::size_t runs = study.runs.size();
    auto* dialog = new FormDialog(parent, "Export", "Choose a folder…");
    Form& form = dialog->form();
    QComboBox* scope = form.addChoice("Runs", {}, {"the chosen one"});
    if (runs > 1) scope->addItem(QString("all %1, with their comparison").arg(runs));
    scope->setEnabled(runs > 1);
    form.addHeading("FILES");
    std::map<ExportFormat, QCheckBox*> boxes;
    for (const auto& [format, label] : formatLabels) boxes[format] = form.addCheck(label, {});
    for (const ExportFormat format : {ExportFormat::Html, ExportFormat::Csv, ExportFormat::Png})
        boxes[format]->setChecked(true);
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
    const SizeFields fields(form);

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
            fields.remember();
            chosen(request(), {title->text().toStdString(), notes->toPlainText().toStdString()},
                   scope->currentIndex() == 1);
        });
}

} // namespace ui
