#include "ui/shell/menus.h"

#include "ui/dialogs/launch_dialog.h"
#include "ui/dialogs/sweep_dialog.h"
#include "ui/dialogs/tune_window.h"
#include "ui/shell/closing.h"
#include "ui/shell/command_list.h"
#include "ui/shell/exporting.h"
#include "ui/shell/folding.h"
#include "ui/shell/judging.h"
#include "ui/shell/lessons.h"
#include "ui/shell/opening.h"
#include "ui/shell/pasting.h"
#include "ui/shell/studies.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QAbstractButton>
#include <QEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace ui {
namespace {

/// What must be there for an action to be enabled.
enum class Needs { Nothing, Source, Run, Work, RunButton };

class Menus final : public QObject {
public:
    Menus(QMainWindow& window, Session& session)
        : QObject(&window),
          m_window(window),
          m_session(session),
          m_runButton(window.findChild<QAbstractButton*>("run")) {
        m_runButton->installEventFilter(this);
        addFile(*window.menuBar()->addMenu("&File"));
        addEdit(*window.menuBar()->addMenu("&Edit"));
        addRun(*window.menuBar()->addMenu("&Run"));
        addView(*window.menuBar()->addMenu("&View"));
        addHelp(*window.menuBar()->addMenu("&Help"));
        connect(&session, &Session::runsChanged, this, &Menus::updateActions);
        connect(&session.jobs(), &Jobs::changed, this, &Menus::updateActions);
        updateActions();
    }

private:
    bool eventFilter(QObject* /*runButton*/, QEvent* event) override {
        if (event->type() == QEvent::EnabledChange) updateActions();
        return false;
    }

    [[nodiscard]] bool has(Needs needs) const {
        switch (needs) {
        case Needs::Source: return !m_session.isEmpty();
        case Needs::Run: return m_session.source().currentRun.has_value();
        case Needs::Work: return !m_session.shownJobs().empty();
        case Needs::RunButton: return !m_session.isEmpty() && m_runButton->isEnabled();
        default: return true;
        }
    }

    void updateActions() {
        for (const auto& [action, needs] : m_actions) action->setEnabled(has(needs));
    }

    QAction* add(QMenu& menu, const QString& text, const QKeySequence& key, Needs needs,
                 const std::function<void()>& triggered) {
        QAction* action = menu.addAction(text, key, this, triggered);
        action->setObjectName(QString(text).remove('&').remove("…"));
        m_actions.emplace_back(action, needs);
        return action;
    }

    /// For the commands that take the session and a parent for their dialogs.
    QAction* add(QMenu& menu, const QString& text, const QKeySequence& key, Needs needs,
                 void (*command)(Session&, QWidget*)) {
        return add(menu, text, key, needs, [this, command] { command(m_session, &m_window); });
    }

    void addFile(QMenu& menu) {
        add(menu, "&Open…", QKeySequence::Open, Needs::Nothing, askAndOpenFiles);
        add(menu, "Open &folder…", {"Ctrl+Shift+O"}, Needs::Nothing, askAndOpenFolder);
        add(menu, "&Judge predictions made elsewhere…", {}, Needs::Nothing, askAndJudgePredictions);
        add(menu, "&Paste a table", QKeySequence::Paste, Needs::Nothing, openClipboard);
        add(menu, "&Tune a program…", {}, Needs::Nothing, askAndOpenSpace);
        QMenu* recent = menu.addMenu("Open &recent");
        connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
            recent->clear();
            for (const QString& path : recentFiles())
                recent->addAction(literalCaption(path), this,
                                  [this, path] { openPaths(m_session, {path.toStdString()}); });
            recent->setEnabled(!recent->isEmpty());
        });
        QMenu* samples = menu.addMenu("Open e&xample");
        for (const Example& example : examples())
            samples->addAction(example.title, this, [this, &example] { openExample(m_session, example); });
        samples->addAction("Tune a C kernel", this, [this] { openExampleSpace(m_session); });
        QMenu* lessons = menu.addMenu("Open &lesson");
        for (const core::Lesson& lesson : builtInLessons())
            lessons->addAction(literalCaption(qs(lesson.title)), this,
                               [this, &lesson] { openLesson(m_session, lesson); });
        lessons->addSeparator();
        add(*lessons, "From a &file…", {}, Needs::Nothing, askAndOpenLesson);
        menu.addSeparator();
        add(menu, "&Add data…", {}, Needs::Source, askAndAddData);
        add(menu, "&Save study", QKeySequence::Save, Needs::Source, saveStudy);
        add(menu, "Save stud&y as…", {"Ctrl+Shift+S"}, Needs::Source, askAndSaveStudy);
        add(menu, "&Export results…", {"Ctrl+E"}, Needs::Source, askAndExportResults);
        menu.addSeparator();
        add(menu, "&Close source", {"Ctrl+W"}, Needs::Source, askAndCloseSource);
        add(menu, "&Quit", {"Ctrl+Q"}, Needs::Nothing, [this] { m_window.close(); });
    }

    void addEdit(QMenu& menu) {
        QAction* undo = menu.addAction("&Undo", QKeySequence::Undo, &m_session, &Session::undo);
        undo->setObjectName("Undo");
        undo->setEnabled(false);
        connect(&m_session, &Session::undoChanged, undo, [this, undo] {
            const std::vector<UndoStep>& steps = m_session.source().undoSteps;
            undo->setEnabled(!steps.empty());
            undo->setText(steps.empty() ? "&Undo"
                          : steps.back().run
                              ? "&Undo removing " + literalCaption(qs(core::inQuotes(steps.back().run->caption())))
                              : "&Undo the change of roles");
        });
        add(menu, "&Find a command…", {"Ctrl+K"}, Needs::Nothing, [this] { askForCommand(m_window); });
    }

    void addRun(QMenu& menu) {
        // Through the button, so that both take a value that is being typed and refuse a wrong one.
        add(menu, "&Run", {"Ctrl+R"}, Needs::RunButton, [this] { m_runButton->click(); });
        add(menu, "Compare &models", {"Ctrl+M"}, Needs::Source,
            [this] { m_window.findChild<QAbstractButton*>("compareModels")->click(); });
        add(menu, "S&weep…", {"Ctrl+Shift+R"}, Needs::Source, askAndSweep);
        add(menu, "&Copy as command", {"Ctrl+Shift+C"}, Needs::Run, copyAsCommand);
        add(menu, "Run on a c&luster…", {}, Needs::Source, askAndLaunch);
        add(menu, "&Stop", {"Ctrl+."}, Needs::Work, [this] {
            if (const std::vector<Job*> jobs = m_session.shownJobs(); !jobs.empty()) jobs.front()->stop();
        });
        add(menu, "Stop &all", {"Ctrl+Shift+."}, Needs::Work, [this] { m_session.stopAll(); });
        menu.addSeparator();
        add(menu, "&Train and save a model…", {"Ctrl+T"}, Needs::Source, askAndTrainModel);
        add(menu, "&Predict with a saved model…", {}, Needs::Source, askAndPredict);
        add(menu, "&Judge the predictions in this table", {}, Needs::Source, judgePredictions);
    }

    void addView(QMenu& menu) {
        add(menu, "&Clear selection", {"Ctrl+Shift+A"}, Needs::Source, [this] { m_session.select({}); });
        addFolding(menu, m_window, m_session);
        QAction* dark = add(menu, "&Dark theme", {"Ctrl+D"}, Needs::Nothing, [] {
            applyTheme(!theme().dark, theme().scale);
            QSettings().setValue("dark", theme().dark);
        });
        dark->setCheckable(true);
        dark->setChecked(theme().dark);
        QAction* presents = add(menu, "&Presentation mode", {"F5"}, Needs::Nothing, [this] {
            const bool starts = theme().scale <= 1;
            applyTheme(theme().dark, starts ? 1.4 : 1);
            m_window.setWindowState(m_window.windowState().setFlag(Qt::WindowFullScreen, starts));
        });
        presents->setCheckable(true);
        connect(presents, &QAction::toggled, presents, [presents](bool on) {
            presents->setShortcuts(on ? QList<QKeySequence>{{"F5"}, {"Esc"}} : QList<QKeySequence>{{"F5"}});
        });
    }

    void addHelp(QMenu& menu) {
        add(menu, "&Plot controls", QKeySequence::HelpContents, Needs::Nothing, [this] {
            emit m_session.announced(
                {"On a plot: hover for values; drag or click to select rows, with Ctrl to add; the wheel, + and - "
                 "zoom; "
                 "the right button and the arrows pan; Space selects all in view; a double click or 0 resets."});
        });
        add(menu, "&About", {}, Needs::Nothing, [this] {
            auto* box = new QMessageBox(QMessageBox::NoIcon, "About Foldsight",
                                        "Foldsight " FOLDSIGHT_VERSION
                                        "\nFree software under the GNU GPL, version 3 or later.\n\n"
                                        "Built on Qt, QCustomPlot, XGBoost and Eigen.",
                                        QMessageBox::Close, &m_window);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        });
    }

    QMainWindow& m_window;
    Session& m_session;
    QAbstractButton* m_runButton; ///< The settings panel's.
    std::vector<std::pair<QAction*, Needs>> m_actions;
};

} // namespace

void addMenus(QMainWindow& window, Session& session) {
    new Menus(window, session);
}

} // namespace ui
