#include "ui/shell/folding.h"

#include "ui/session/session.h"

#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QSplitter>
#include <QToolButton>

namespace ui {

void addFolding(QMenu& menu, QMainWindow& window, Session& session) {
    auto* panel = window.findChild<QWidget*>("settings");
    auto* splitter = static_cast<QSplitter*>(panel->parentWidget());
    QAction* action = menu.addAction("&Settings panel");
    action->setObjectName("Settings panel");
    action->setShortcut(Qt::Key_F9);
    action->setCheckable(true);
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus); // It has a key, and would catch the focus when Run is disabled.
    window.menuBar()->setCornerWidget(button);

    // Folded is what the splitter calls collapsed, so dragging does it too, and it is saved with the splitter's state.
    const auto follow = [=, &session, &window] {
        const bool isOpen = session.isEmpty() || !panel->isVisible() || splitter->sizes().back() > 0;
        action->setChecked(isOpen);
        action->setIconText(isOpen ? "Hide settings" : "Show settings");
        action->setEnabled(!session.isEmpty());
        button->setVisible(!session.isEmpty() && action->isVisible());
        window.menuBar()->setCornerWidget(button); // Makes room for its text.
    };
    QObject::connect(action, &QAction::triggered, panel, [=](bool opens) {
        QList<int> sizes = splitter->sizes();
        const int width = opens ? std::max(265, panel->minimumSizeHint().width()) : 0;
        sizes[1] += std::exchange(sizes.back(), width) - width;
        splitter->setSizes(sizes);
        follow();
    });
    QObject::connect(action, &QAction::visibleChanged, panel, follow);
    QObject::connect(splitter, &QSplitter::splitterMoved, panel, follow);
    QObject::connect(&session, &Session::sourcesChanged, panel, follow, Qt::QueuedConnection);
    follow();
}

} // namespace ui
