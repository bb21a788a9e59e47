#include "ui/plots/plot_view.h"

#include "core/report/styling.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/plots/chart_input.h"
#include "ui/plots/drawing.h"
#include "ui/shell/saving.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QToolButton>

namespace ui {
namespace {

/// In the style that the current source has for it.
Drawing drawingOf(const core::Figure& figure, const Session& session) {
    const core::FigureStyles& styles = session.source().figures;
    return Drawing(core::styled(figure, styles), {styles.size.width, styles.size.height}, session.selection());
}

} // namespace

PlotView::PlotView(Session& session)
    : m_session(session),
      m_job(session.jobs()),
      m_title(makeLabel({}, "title", true)),
      m_caption(makeLabel({}, "note", true)),
      m_emptyText(makeLabel({}, "muted", true)),
      m_save(new QToolButton) {
    setProperty("look", "card");
    m_save->setText("Save…");
    m_save->setPopupMode(QToolButton::InstantPopup);
    m_save->setMenu(makeMenu());
    m_save->setEnabled(false);
    m_emptyText->setAlignment(Qt::AlignCenter);
    m_emptyText->setContentsMargins(24, 0, 24, 0);
    m_chart.drawLargeFiguresOn(session.jobs());
    QWidget* canvas = m_chart.widget();
    canvas->setMinimumSize(160, 120);
    canvas->hide();
    auto* selecting = new Job(session.jobs());
    selecting->setParent(this);
    new ChartInput(
        m_chart,
        [this, selecting](ChartInput::RowFinder find, bool adds) {
            selecting->start(
                {},
                [find = std::move(find),
                 kept = adds ? m_session.selection() : core::Selection()](const core::Control&) {
                    core::Indices all = find();
                    core::append(all, kept.rows());
                    return core::Selection(all);
                },
                [this](const core::Selection& selection) { m_session.select(selection, this); });
        },
        [this](const std::string& x, const std::string& y) { emit labelsClicked(x, y); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 6);
    layout->setSpacing(0);
    QHBoxLayout* head = makeRow({m_title, m_save});
    head->setStretch(0, 1);
    layout->addLayout(head);
    layout->addWidget(m_caption);
    layout->addSpacing(4);
    layout->addWidget(canvas, 1);
    layout->addWidget(m_emptyText, 1);

    connect(&session, &Session::selectionChanged, this, [this] {
        if (isVisible()) m_chart.setSelection(m_session.selection());
    });
}

QMenu* PlotView::makeMenu() {
    auto* menu = new QMenu(this);
    for (const char* format : {"png", "svg", "pdf"})
        menu->addAction(QString("As %1…").arg(QString(format).toUpper()), this, [this, format] { askAndSave(format); });
    menu->addAction("Numbers as CSV…", this,
                    [this] { askAndSaveSheet(m_session, this, objectName(), core::figureSheet(figure())); });
    menu->addAction("Labels, size and font…", this, [this] { askFigureStyle(m_session, this, figure()); });
    menu->addSeparator();
    menu->addAction("Copy image", this, [this] {
        const core::PlotSize size = m_session.source().figures.size;
        Job::detached(m_session.jobs())
            ->start(
                {},
                [size, drawing = drawingOf(*figure(), m_session)](const core::Control&) {
                    return drawing.image(size.dotsPerInch);
                },
                [](const QImage& image) { QGuiApplication::clipboard()->setImage(image); });
    });
    menu->addAction("Reset zoom", this, [this] { m_chart.resetZoom(); });
    return menu;
}

void PlotView::askAndSave(const QString& format) {
    askFileToSave(this, "Save the plot", objectName() + '.' + format, [this](const std::string& path) {
        const core::PlotSize size = m_session.source().figures.size;
        saveInBackground(m_session, path,
                         [path, size, drawing = drawingOf(*figure(), m_session)](const core::Control&) {
                             drawing.save(path, size.dotsPerInch);
                             return core::Strings{};
                         });
    });
}

void PlotView::setFigure(core::SharedFigure figure) {
    m_job.stop();
    const bool isEmpty = figure->isEmpty();
    setObjectName(qs(figure->name));
    m_title->setText(qs(figure->title));
    m_caption->setText(qs(figure->caption));
    m_emptyText->setText(qs(figure->caption));
    m_emptyText->setVisible(isEmpty);
    m_save->setEnabled(!isEmpty);
    m_save->setAccessibleName("Save " + qs(figure->title));
    m_chart.widget()->setAccessibleName(qs(figure->title));
    m_chart.widget()->setAccessibleDescription(qs(figure->caption));
    m_chart.widget()->setVisible(!isEmpty);
    core::SharedFigure earlier = m_chart.figure();
    m_chart.show(std::move(figure));
    m_session.jobs().discard(std::move(earlier));
    placeCaption();
}

void PlotView::compute(std::function<core::Figure(const core::Control&)> make) {
    m_job.start(
        {},
        [make = std::move(make)](const core::Control& control) {
            return std::make_shared<const core::Figure>(make(control));
        },
        [this](core::SharedFigure made) { setFigure(std::move(made)); });
}

void PlotView::changeEvent(QEvent* event) {
    QFrame::changeEvent(event);
    if (event->type() == QEvent::StyleChange && figure()) m_chart.show(figure());
}

void PlotView::resizeEvent(QResizeEvent* event) {
    QFrame::resizeEvent(event);
    placeCaption();
}

void PlotView::placeCaption() {
    constexpr int fewestLines = 14;
    const bool hasCaption = figure() && !figure()->isEmpty() && !figure()->caption.empty();
    const bool hasRoom = height() >= fewestLines * fontMetrics().height();
    m_caption->setVisible(hasCaption && hasRoom);
    m_title->setToolTip(hasCaption && !hasRoom ? literalTip(m_caption->text()) : QString());
}

void PlotView::showEvent(QShowEvent* event) {
    QFrame::showEvent(event);
    m_chart.setSelection(m_session.selection());
}

} // namespace ui
