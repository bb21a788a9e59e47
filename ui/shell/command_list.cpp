#include "ui/shell/command_list.h"

#include "ui/shell/page_tabs.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QTimer>
#include <QTreeWidget>

#include <algorithm>
#include <vector>

namespace ui {
namespace {

class CommandList final : public QDialog {
public:
    explicit CommandList(QMainWindow& window) : QDialog(&window), m_search(new QLineEdit), m_list(new QTreeWidget) {
        setWindowTitle("Find a command");
        setAttribute(Qt::WA_DeleteOnClose);
        m_search->setObjectName("commandSearch");
        m_search->setAccessibleName("Search the commands");
        m_search->setPlaceholderText("Type part of a command or a page");
        m_search->installEventFilter(this);
        m_list->setObjectName("commands");
        m_list->setAccessibleName("Commands");
        m_list->setColumnCount(2);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        auto* column = new QVBoxLayout(this);
        column->addWidget(m_search);
        column->addWidget(m_list);
        resize(fontMetrics().height() * QSize(34, 24));

        auto* tabs = static_cast<PageTabs*>(window.findChild<QTabWidget*>("pages"));
        if (tabs->isVisible())
            for (const QString& title : tabs->titles())
                m_commands.push_back({"Go to › " + title, {}, [tabs, title] { tabs->showPage(title); }});
        collect(window.menuBar()->actions(), {});
        listMatches();
        connect(m_search, &QLineEdit::textChanged, this, &CommandList::listMatches);
        connect(m_search, &QLineEdit::returnPressed, this, &CommandList::carryOut);
        connect(m_list, &QTreeWidget::itemClicked, this, &CommandList::carryOut);
    }

private:
    struct Command {
        QString title;
        QString keys;
        std::function<void()> run;
    };

    void collect(const QList<QAction*>& actions, const QString& path) {
        for (QAction* action : actions) {
            if (action->isSeparator() || !action->isEnabled()) continue;
            const QString title = path + action->iconText(); // That is the text without its ampersands.
            if (QMenu* menu = action->menu()) {
                emit menu->aboutToShow(); // Some are filled only then.
                collect(menu->actions(), title + " › ");
            } else {
                m_commands.push_back(
                    {title, action->shortcut().toString(QKeySequence::NativeText), [chosen = QPointer(action)] {
                         if (chosen) chosen->trigger();
                     }});
            }
        }
    }

    /// Those that hold every word. The shortest is the closest, and comes first.
    void listMatches() {
        const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
        m_matches = m_commands;
        for (const QString& word : words)
            std::erase_if(m_matches,
                          [&](const Command& each) { return !each.title.contains(word, Qt::CaseInsensitive); });
        if (!words.empty())
            std::ranges::stable_sort(m_matches, {}, [](const Command& each) { return each.title.size(); });
        m_list->clear();
        for (const Command& each : m_matches) m_list->addTopLevelItem(new QTreeWidgetItem({each.title, each.keys}));
        m_list->setCurrentItem(m_list->topLevelItem(0));
    }

    void carryOut() {
        if (!m_list->currentItem()) return;
        // Later, so that this has gone before the command's own dialog opens.
        QTimer::singleShot(0, parent(), m_matches.at(m_list->currentIndex().row()).run);
        accept();
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::KeyPress) {
            const int key = static_cast<QKeyEvent*>(event)->key();
            if (key == Qt::Key_Up || key == Qt::Key_Down) return QApplication::sendEvent(m_list, event);
        }
        return QDialog::eventFilter(watched, event);
    }

    QLineEdit* m_search;
    QTreeWidget* m_list;
    std::vector<Command> m_commands;
    std::vector<Command> m_matches;
};

} // namespace

void askForCommand(QMainWindow& window) {
    (new CommandList(window))->open();
}

} // namespace ui
