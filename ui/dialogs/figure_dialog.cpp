#include "ui/dialogs/figure_dialog.h"

#include "core/report/styling.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/size_fields.h"
#include "ui/plots/drawing.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include <cmath>

namespace ui {
namespace {

QLineEdit* addWording(Form& form, const QString& label, const std::string& text) {
    QLineEdit* line = form.addText(label, "Clear it to leave it out", "none");
    line->setText(qs(text));
    line->setCursorPosition(0);
    return line;
}

/// Nothing if it is the figure's own.
std::optional<std::string> wordingIn(const QLineEdit& line, const std::string& own) {
    return line.text() == qs(own) ? std::nullopt : std::optional(line.text().trimmed().toStdString());
}

class AxisFields {
public:
    AxisFields(Form& form, const QString& letter, const core::Figure& figure, const core::Axis& axis,
               const core::AxisEdits& edits)
        : m_ownTitle(axis.title),
          m_title(addWording(form, letter + " label", edits.title.value_or(axis.title))),
          m_low(form.addText(letter + " from", {}, "automatic")),
          m_high(form.addText(letter + " to", {}, "automatic")) {
        for (const auto& [line, end] : {std::pair(m_low, edits.low), {m_high, edits.high}}) {
            if (end) line->setText(qs(core::formatNumber(*end)));
            form.setRowVisible(line, core::hasFreeRange(figure, axis));
        }
    }

    /// Throws InputError.
    [[nodiscard]] core::AxisEdits edits() const {
        return {wordingIn(*m_title, m_ownTitle), endIn(*m_low), endIn(*m_high)};
    }

private:
    static std::optional<double> endIn(const QLineEdit& line) {
        const std::string text = line.text().trimmed().toStdString();
        if (text.empty()) return std::nullopt;
        if (const std::optional<double> end = core::parsePlainNumber(text); end && std::isfinite(*end)) return end;
        throw core::InputError(core::inQuotes(line.objectName().toStdString()) + " takes a number, such as 0.5.");
    }

    std::string m_ownTitle;
    QLineEdit* m_title;
    QLineEdit* m_low;
    QLineEdit* m_high;
};

class FigureDialog final : public FormDialog {
public:
    FigureDialog(Session& session, QWidget* parent, core::SharedFigure figure)
        : FormDialog(parent, "Figure", "Use for saving"),
          m_figure(std::move(figure)),
          m_before(session.source().figures),
          m_job(session.jobs()),
          m_preview(new QLabel) {
        addOwnFields();
        addSharedFields();
        m_preview->setObjectName("figurePreview");
        m_preview->setAccessibleName("Preview");
        m_preview->setAlignment(Qt::AlignCenter);
        m_preview->setFixedSize(600, 460);
        addBeside(m_preview);
        ask([this] { return preview(); }, [this, &session] { session.setFigureStyles(styles()); });
    }

private:
    void addOwnFields() {
        const auto found = m_before.edits.find(core::keyOf(*m_figure));
        const core::FigureEdits edits = found == m_before.edits.end() ? core::FigureEdits{} : found->second;
        form().addHeading("THIS FIGURE");
        m_title = addWording(form(), "Title", edits.title.value_or(m_figure->title));
        m_x.emplace(form(), "X", *m_figure, m_figure->x, edits.x);
        m_y.emplace(form(), "Y", *m_figure, m_figure->y, edits.y);
        m_legend = form().addChoice("Legend", {});
        for (const std::string_view place : core::legendPlaceNames.words) m_legend->addItem(qs(place));
        m_legend->setCurrentIndex(int(edits.legend));
    }

    void addSharedFields() {
        form().addHeading("EVERY FIGURE OF THE STUDY");
        QHBoxLayout* presets = makeRow({});
        for (const auto& [name, preset] : {std::pair("Column", core::PlotPreset::Column),
                                           {"Page", core::PlotPreset::Page},
                                           {"Slide", core::PlotPreset::Slide}}) {
            QPushButton* button = makeButton(name, [this, chosen = preset] { use(chosen); });
            button->setObjectName(QString("preset") + name);
            button->setAutoDefault(false);
            presets->addWidget(button);
        }
        form().addRow("Fit to a", presets);
        m_size.emplace(form(), m_before.size);
        const QString font = m_before.lettering.font.empty() ? theme().family : qs(m_before.lettering.font);
        QStringList families = QFontDatabase::families();
        if (!families.contains(font)) families.prepend(font);
        m_font = form().addChoice("Font", {}, families);
        m_font->setCurrentText(font);
        m_points = form().addNumber("Text size", "Of the axes' labels. Other text, lines and marks keep in proportion.",
                                    core::Lettering::fewestPoints, core::Lettering::mostPoints);
        m_points->setSuffix(" pt");
        Form::setNumber(m_points, m_before.lettering.points);
    }

    void use(core::PlotPreset preset) {
        core::FigureStyles fitted;
        fitted.use(preset);
        m_size->display(fitted.size);
        Form::setNumber(m_points, fitted.lettering.points);
        review();
    }

    /// Throws InputError.
    [[nodiscard]] core::FigureStyles styles() const {
        core::FigureEdits edits;
        edits.title = wordingIn(*m_title, m_figure->title);
        edits.x = m_x->edits();
        edits.y = m_y->edits();
        edits.legend = core::LegendPlace(m_legend->currentIndex());
        core::checkEdits(*m_figure, edits);
        core::FigureStyles made = m_before;
        made.size = m_size->size();
        made.lettering.font = m_font->currentText() == theme().family ? "" : m_font->currentText().toStdString();
        made.lettering.points = m_points->value();
        made.edits.erase(core::keyOf(*m_figure));
        if (edits != core::FigureEdits{}) made.edits[core::keyOf(*m_figure)] = edits;
        return made;
    }

    /// Starts to draw it, and returns the dialog's note.
    QString preview() {
        QString note = m_size->describe();
        const core::FigureStyles chosen = styles();
        const QSize sides(chosen.size.width, chosen.size.height);
        const double ratio = devicePixelRatioF();
        const int dots = 96 * sides.scaled(m_preview->size() * ratio, Qt::KeepAspectRatio).width() / sides.width();
        m_job.start(
            {},
            [dots, drawing = Drawing(core::styled(*m_figure, chosen), sides)](const core::Control&) {
                return drawing.image(dots);
            },
            [this, ratio](QImage image) {
                image.setDevicePixelRatio(ratio);
                m_preview->setPixmap(QPixmap::fromImage(std::move(image)));
            });
        return note;
    }

    core::SharedFigure m_figure;
    core::FigureStyles m_before;
    Job m_job;
    QLabel* m_preview;
    QLineEdit* m_title = nullptr;
    std::optional<AxisFields> m_x;
    std::optional<AxisFields> m_y;
    QComboBox* m_legend = nullptr;
    std::optional<SizeFields> m_size;
    QComboBox* m_font = nullptr;
    QSpinBox* m_points = nullptr;
};

} // namespace

void askFigureStyle(Session& session, QWidget* parent, const core::SharedFigure& figure) {
    new FigureDialog(session, parent, figure);
}

} // namespace ui
