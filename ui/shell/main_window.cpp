#include "ui/shell/main_window.h"

#include "ui/dialogs/part_chooser.h"
#include "ui/dialogs/reading_dialog.h"
#include "ui/pages/welcome_page.h"
#include "ui/shell/closing.h"
#include "ui/shell/menus.h"
#include "ui/shell/opening.h"
#include "ui/shell/page_tabs.h"
#include "ui/shell/settings_panel.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status.h"
#include "ui/widgets/widgets.h"

#include <QAction>
#include <QDropEvent>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace ui {
namespace {

core::Strings localFiles(const QDropEvent& event) {
    core::Strings paths;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile()) paths.push_back(url.toLocalFile().toStdString());
    return paths;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_session(session),
      m_screens(new QStackedWidget),
      m_workspace(new QSplitter),
      m_tabs(new PageTabs(session)),
      m_banner(makeBanner(session)) {
    setWindowTitle("Foldsight");
    setAcceptDrops(true);
    m_screens->addWidget(makeWelcomePage(session));
    m_screens->addWidget(makeWorkspace());
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_screens, 1);
    column->addWidget(m_banner);
    setStatusBar(makeStatusBar(session));
    addMenus(*this, session);
    followSession();
    // A lesson has sliders in place of the settings. Both it and a presentation's large type need the room.
    const QAction* presents = findChild<QAction*>("Presentation mode");
    const auto showSides = [this, presents] {
        const bool teaches = m_tabs->currentWidget()->objectName() == "Lesson";
        m_workspace->widget(0)->setVisible(!teaches);
        m_workspace->widget(2)->setVisible(!teaches && !presents->isChecked());
        findChild<QAction*>("Settings panel")->setVisible(!m_workspace->widget(2)->isHidden());
    };
    connect(m_tabs, &QTabWidget::currentChanged, this, showSides);
    connect(presents, &QAction::toggled, this, showSides);

    resize(1280, 720);
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    setWindowState(windowState() & ~Qt::WindowFullScreen); // It may have been closed during a presentation.
    m_workspace->restoreState(settings.value("workspace").toByteArray());
    // Styling and measuring every page would otherwise hold the event loop when the first file opens.
    m_workspace->ensurePolished();
    m_workspace->sizeHint();
}

QWidget* MainWindow::makeWorkspace() {
    for (int digit = 1; digit <= 10; ++digit)
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg(digit % 10)), this,
                      [this, digit] { m_tabs->showPage(m_tabs->titles().value(digit - 1)); });
    auto* middle = new QWidget;
    (new QVBoxLayout(middle))->addWidget(m_tabs, 1);
    middle->layout()->setSpacing(0);
    middle->layout()->setContentsMargins(4, 2, 4, 8);
    QWidget* sidebar = makeSidebar(m_session);
    static_cast<QBoxLayout*>(sidebar->layout())->insertWidget(0, m_tabs->stageButtons());
    m_workspace->addWidget(sidebar);
    m_workspace->addWidget(middle);
    m_workspace->addWidget(makeSettingsPanel(m_session, *m_tabs));
    m_workspace->setCollapsible(1, false);
    m_workspace->setStretchFactor(1, 1);
    m_workspace->setSizes({185, 830, 265});
    return m_workspace;
}

void MainWindow::followSession() {
    connect(&m_session, &Session::sourcesChanged, this, [this] {
        m_screens->setCurrentIndex(m_session.isEmpty() ? 0 : 1);
        // Beneath the page, so that neither its controls nor Run move when a notice comes.
        if (QWidget* holder = m_session.isEmpty() ? centralWidget() : m_tabs->parentWidget();
            holder != m_banner->parentWidget()) {
            const bool wasHidden = m_banner->isHidden();
            holder->layout()->addWidget(m_banner);
            m_banner->setHidden(wasHidden);
        }
        setWindowTitle(m_session.isEmpty() ? "Foldsight" : m_session.source().name + " – Foldsight");
    });
    connect(&m_session, &Session::runningChanged, this, [this](bool running) {
        const QString shown = m_tabs->currentWidget()->objectName();
        if (running && (shown == "Data" || shown == "Best")) m_tabs->showPage("Summary");
    });
    connect(&m_session, &Session::readingFailed, this, [this](const Source& draft, const Failure& failure) {
        if (!failure.part.choices.empty() && draft.id == SourceId::None) {
            askWhichPart(m_session, this, draft, failure.part);
            if (failure.part.name.empty()) return; // None has been tried, so nothing is wrong.
        }
        const auto ask = [this, draft] {
            m_session.showSource(draft.id);
            askHowToRead(m_session, this, draft, draft.id != SourceId::None);
        };
        emit m_session.announced({failure.message, true, "Reading options…", ask, draft.id});
    });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_mayClose && wouldQuittingLoseWork(m_session)) {
        event->ignore();
        askBeforeQuitting(m_session, this, [this] {
            m_mayClose = true;
            close();
        });
        return;
    }
    m_session.stopAll();
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    if (!m_session.isEmpty()) settings.setValue("workspace", m_workspace->saveState());
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    if (const core::Strings paths = localFiles(*event); !paths.empty()) openPaths(m_session, paths);
}

} // namespace ui
