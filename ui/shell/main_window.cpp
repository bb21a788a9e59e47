#include "ui/shell/main_window.h"

#include "ui/dialogs/part_chooser.h"
#include "ui/dialogs/reading_dialog.h"
#include "ui/pages/page.h"
#include "ui/pages/welcome_page.h"
#include "ui/shell/closing.h"
#include "ui/shell/menus.h"
#include "ui/shell/opening.h"
#include "ui/shell/settings_panel.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status.h"
#include "ui/widgets/widgets.h"

#include <QDropEvent>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>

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
    : m_session(session), m_screens(new QStackedWidget), m_workspace(new QSplitter), m_tabs(new QTabWidget) {
    setWindowTitle("Foldsight");
    setAcceptDrops(true);
    m_screens->addWidget(makeWelcomePage(session));
    m_screens->addWidget(makeWorkspace());
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeBanner(session));
    column->addWidget(m_screens, 1);
    setStatusBar(makeStatusBar(session));
    addMenus(*this, session);
    followSession();

    resize(1280, 720);
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    m_workspace->restoreState(settings.value("workspace").toByteArray());
    // Styling and measuring every page would otherwise hold the event loop when the first file opens.
    m_workspace->ensurePolished();
    m_workspace->sizeHint();
}

QWidget* MainWindow::makeWorkspace() {
    m_tabs->setObjectName("pages");
    m_tabs->setAccessibleName("Pages");
    for (Page* page : makePages(m_session)) m_tabs->addTab(page, page->objectName());
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        // A lesson has sliders in place of the settings, and needs the room.
        for (int side = 0; side < m_workspace->count(); side += 2)
            m_workspace->widget(side)->setVisible(m_tabs->currentWidget()->objectName() != "Lesson");
    });
    for (int digit = 1; digit <= 10; ++digit)
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg(digit % 10)), this, [this, digit] {
            for (int index = 0, seen = 0; index < m_tabs->count(); ++index)
                if (m_tabs->isTabVisible(index) && ++seen == digit) m_tabs->setCurrentIndex(index);
        });
    auto* middle = new QWidget;
    middle->setLayout(makeRow({m_tabs}));
    middle->layout()->setContentsMargins(4, 2, 4, 8);
    m_workspace->addWidget(makeSidebar(m_session));
    m_workspace->addWidget(middle);
    m_workspace->addWidget(makeSettingsPanel(m_session));
    m_workspace->setCollapsible(1, false);
    m_workspace->setStretchFactor(1, 1);
    m_workspace->setSizes({190, 840, 250});
    return m_workspace;
}

void MainWindow::followSession() {
    connect(&m_session, &Session::sourcesChanged, this, [this] {
        m_screens->setCurrentIndex(m_session.isEmpty() ? 0 : 1);
        setWindowTitle(m_session.isEmpty() ? "Foldsight" : m_session.source().name + " – Foldsight");
    });
    for (const auto signal : {&Session::sourcesChanged, &Session::datasetChanged, &Session::experimentChanged,
                              &Session::sceneChanged, &Session::findingsChanged})
        connect(&m_session, signal, this, &MainWindow::updateTabs);
    connect(&m_session, &Session::pageRequested, this, &MainWindow::showPage);
    connect(&m_session, &Session::runningChanged, this, [this](bool running) {
        const QString shown = m_tabs->currentWidget()->objectName();
        if (running && (shown == "Data" || shown == "Best")) showPage("Summary");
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

void MainWindow::updateTabs() {
    for (int index = 0; index < m_tabs->count(); ++index) {
        const bool applies = m_session.isEmpty() || static_cast<Page*>(m_tabs->widget(index))->applies();
        if (!applies && index == m_tabs->currentIndex()) showPage("Data");
        if (applies != m_tabs->isTabVisible(index)) m_tabs->setTabVisible(index, applies);
    }
}

void MainWindow::showPage(const QString& title) {
    for (int index = 0; index < m_tabs->count(); ++index)
        if (m_tabs->tabText(index) == title && m_tabs->isTabVisible(index)) m_tabs->setCurrentIndex(index);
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
