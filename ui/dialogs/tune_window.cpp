#include "ui/dialogs/tune_window.h"

#include "core/base/atomic_file.h"
#include "core/report/figures/tuning.h"
#include "core/tuning/live/tune.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDialog>
#include <QFile>
#include <QFontDatabase>
#include <QMainWindow>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTimer>

namespace ui {
namespace {

namespace tuning = core::tuning;
using SharedSpace = std::shared_ptr<const tuning::SpaceFile>;
using SharedStandings = std::shared_ptr<const tuning::Standings>;

QString commandsOf(const tuning::SpaceFile& file) {
    QStringList lines;
    for (const tuning::CommandTemplate* command : {&file.build, &file.run})
        if (!command->words().empty()) lines << qs(core::joined(command->words(), " "));
    return lines.join("\n\n");
}

/// The space's text on the left, and on the right what its log holds.
class TuneWindow final : public QDialog {
public:
    TuneWindow(Session& session, QWidget* parent, std::string path, const std::string& text)
        : QDialog(parent),
          m_session(session),
          m_path(std::move(path)),
          m_savedText(qs(text)),
          m_checking(session.jobs()),
          m_running(session.jobs()),
          m_editor(new QPlainTextEdit(qs(text))),
          m_check(makeLabel({}, "note", true)),
          m_budget(makeCountBox("Trials in all", tuning::TuneSettings{}.budget, 1'000'000)),
          m_jobs(makeCountBox("Side by side", 1, 256)),
          m_save(button("saveSpace", "Save", [this] { save([] {}); })),
          m_try(button("tryTrial", "Try one trial", [this] { confirmThen(&TuneWindow::tryTrial); })),
          m_start(button("startTuning", "Start",
                         [this] { m_running.isRunning() ? m_running.stop() : confirmThen(&TuneWindow::start); })),
          m_openLog(button("openLog", "Open the log", [this] { openLog(); })),
          m_best(new BestConfiguration),
          m_note(makeLabel({}, "note", true)),
          m_plot(new PlotView(session)),
          m_front(new SheetView(session, "The trade-off front", "front")) {
        setObjectName("tuneWindow");
        setWindowTitle(fileName() + "[*] – Tune a program");
        setAttribute(Qt::WA_DeleteOnClose);
        layOut();
        auto* pause = new QTimer(this);
        pause->setSingleShot(true);
        pause->setInterval(250);
        connect(pause, &QTimer::timeout, this, &TuneWindow::check);
        connect(m_editor, &QPlainTextEdit::textChanged, this, [this, pause] {
            m_checking.stop();
            m_file.reset();
            updateControls();
            pause->start();
        });
        connect(m_budget, &QSpinBox::valueChanged, this, &TuneWindow::updateControls);
        connect(&m_running, &Job::runningChanged, this, &TuneWindow::updateControls);
        connect(&m_running, &Job::stopped, this, [this] { note("Stopped. The log has every trial that ended."); });
        m_checking.onFailure = [this](const Failure& failure) { tell(m_check, failure.message, true); };
        m_running.keepsPriority = true;
        m_running.onFailure = [this](const Failure& failure) { tell(m_note, failure.message, true); };
        check();
    }

    void reject() override {
        if (!m_running.isRunning() && !isWindowModified()) return QDialog::reject();
        const bool runs = m_running.isRunning();
        ask(runs ? "Trials are running. Those that have ended are in the log."
                 : "The space has changes that are not saved.",
            runs ? "Stop and close" : "Discard", [this] { QDialog::reject(); });
    }

private:
    static QPushButton* button(const QString& name, const QString& text, const std::function<void()>& clicked) {
        QPushButton* made = makeButton(text, clicked);
        made->setObjectName(name);
        made->setAutoDefault(false);
        return made;
    }

    [[nodiscard]] QString fileName() const { return qs(std::filesystem::path(m_path).filename().string()); }

    void layOut() {
        m_editor->setObjectName("spaceText");
        m_editor->setAccessibleName("The search space");
        m_editor->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        m_editor->setFrameShape(QFrame::NoFrame);
        m_editor->setTabChangesFocus(true);
        m_check->setObjectName("spaceCheck");
        m_note->setObjectName("tuneNote");
        m_note->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_note->setMaximumHeight(11 * fontMetrics().height());
        m_openLog->setToolTip("In the main window, for the knobs' plots, cost models and a study");
        m_front->fitHeight(5);
        m_front->hide();
        setLook(m_start, "primary");
        QFrame* card = makeCard();
        auto* editing = static_cast<QVBoxLayout*>(card->layout());
        editing->addLayout(makeRow({makeLabel(fileName(), "title"), nullptr, m_save}));
        editing->addWidget(m_editor, 1);
        editing->addWidget(m_check);
        auto* results = new QVBoxLayout;
        for (QWidget* each : std::initializer_list<QWidget*>{m_best, m_note, m_front}) results->addWidget(each);
        results->addWidget(m_plot, 1);
        auto* grid = new QGridLayout(this);
        grid->addWidget(card, 0, 0);
        grid->addLayout(results, 0, 1);
        grid->addLayout(makeRow({m_try, nullptr, makeLabel("Trials in all", "muted"), m_budget,
                                 makeLabel("Side by side", "muted"), m_jobs, m_start}),
                        1, 0);
        grid->addLayout(makeRow({nullptr, m_openLog}), 1, 1);
        for (const int column : {0, 1}) grid->setColumnStretch(column, 1);
        resize(1200, 660);
    }

    void tell(QLabel* label, const QString& message, bool isProblem = false) {
        label->setText(inWindowTerms(withoutFile(message.toStdString(), {m_path})));
        label->setVisible(!message.isEmpty());
        setLook(label, isProblem ? "problem" : "note");
    }

    void note(const QString& message) { tell(m_note, message); }

    void ask(const QString& question, const QString& verb, const std::function<void()>& agreed) {
        auto* box = new QMessageBox(QMessageBox::NoIcon, "Tune a program", question, QMessageBox::Cancel, this);
        box->setObjectName("tuneQuestion");
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        QPushButton* yes = box->addButton(verb, QMessageBox::AcceptRole);
        yes->setObjectName("agree");
        box->setDefaultButton(QMessageBox::Cancel);
        connect(yes, &QPushButton::clicked, this, agreed, Qt::QueuedConnection);
        box->open();
    }

    void updateControls() {
        const bool runs = m_running.isRunning();
        const std::size_t trials = m_standings ? m_standings->trials : 0;
        setWindowModified(m_editor->toPlainText() != m_savedText);
        m_save->setEnabled(isWindowModified());
        m_editor->setReadOnly(runs);
        for (QWidget* each : {m_budget, m_jobs}) each->setEnabled(!runs);
        m_try->setEnabled(!runs && m_file);
        m_start->setEnabled(runs || m_file);
        m_start->setText(runs ? "Stop" : trials > 0 ? "Go on" : "Start");
        m_openLog->setEnabled(m_file && trials > 0);
    }

    void check() {
        m_checking.start(
            {},
            [text = m_editor->toPlainText().toStdString(), path = m_path](const core::Control& control) {
                auto file = std::make_shared<const tuning::SpaceFile>(tuning::parseSpaceFile(text, path, control));
                return std::pair(file, tuning::standingsIn(*file, file->defaultLog(), control));
            },
            [this](const std::pair<SharedSpace, tuning::Standings>& checked) {
                m_file = checked.first;
                tell(m_check,
                     qs(tuning::describeSpace(m_file->space)) + ". " + paragraphOf(m_file->warnings, {m_path}));
                present(std::make_shared<const tuning::Standings>(checked.second));
            });
    }

    void present(const SharedStandings& standings) {
        m_standings = standings;
        const bool hasWinner = !standings->front.empty() && m_file->goals.size() == 1;
        m_best->present(
            standings->trials == 0 ? "Nothing has been run yet." : qs(tuning::summaryOf(*m_file, *standings)),
            hasWinner ? qs(tuning::spellConfiguration(m_file->space, standings->front.front().configuration)) : "",
            hasWinner ? qs(standings->front.front().config) : "");
        note(paragraphOf(standings->warnings, {m_file->defaultLog()}));
        m_front->setVisible(m_file->goals.size() > 1 && !standings->front.empty());
        m_front->setSheet(tuning::frontSheet(*m_file, *standings));
        m_plot->compute(
            [file = m_file, standings](const core::Control&) { return core::standingsFigure(*file, *standings); });
        updateControls();
    }

    void save(const std::function<void()>& saved) {
        const QString text = m_editor->toPlainText();
        if (text == m_savedText) return saved();
        const auto write = [path = m_path, bytes = text.toStdString(),
                            before = m_savedText.toStdString()](const core::Control& control) {
            if (std::filesystem::exists(path) && tuning::readSpaceText(path, control) != before)
                throw core::RunError("Another program has changed the file. Copy your text, and open the file again.");
            core::writeFile(path, bytes);
            return true;
        };
        m_running.start({}, write, [this, text, saved](bool) {
            m_savedText = text;
            updateControls();
            saved();
        });
    }

    /// Shows the commands, unless the user has agreed to these very ones, and saves the space.
    void confirmThen(void (TuneWindow::*step)()) {
        const QString commands = commandsOf(*m_file);
        const auto proceed = [this, step, commands] {
            m_agreed = commands;
            save([this, step] { m_file ? (this->*step)() : void(); });
        };
        if (commands == m_agreed) return proceed();
        ask(QString("Each trial runs this in %1, with your rights:\n\n%2").arg(qs(m_file->folder().string()), commands),
            "Run it", proceed);
    }

    void tryTrial() {
        note("Running one trial…");
        m_running.start(
            "Trying " + fileName(),
            [file = m_file](const core::Control& control) { return tuning::tryOneTrial(*file, 0, control); },
            [this](const core::LoggedTrial& trial) {
                tell(m_note, qs(tuning::describeTrial(trial)), !trial.failure.empty());
            });
    }

    void start() {
        note({});
        tuning::TuneSettings chosen{.budget = std::size_t(m_budget->value()),
                                    .log = m_file->defaultLog(),
                                    .jobs = std::size_t(m_jobs->value())};
        m_running.launch(
            "Tuning " + fileName(), [this, file = m_file, chosen](const core::Control& control, const Job::Post& post) {
                const auto showing = [this](const tuning::Standings& standings) -> Job::Delivery {
                    return [this, copy = std::make_shared<const tuning::Standings>(standings)] { present(copy); };
                };
                tuning::TuneSettings settings = chosen;
                settings.onTrial = [&](const core::LoggedTrial&, const tuning::Standings& now) { post(showing(now)); };
                return showing(tuning::tune(*file, settings, control));
            });
    }

    void openLog() {
        m_session.open({.paths = {m_file->defaultLog()}, .followed = true}, [&session = m_session](SourceId id) {
            session.showSource(id);
            emit session.pageRequested("Tuning");
        });
        parentWidget()->activateWindow();
    }

    Session& m_session;
    std::string m_path;
    QString m_savedText;
    QString m_agreed;   ///< The commands that the user has seen and let run.
    SharedSpace m_file; ///< Null while the text is being checked, or has a mistake.
    SharedStandings m_standings;
    Job m_checking;
    Job m_running;
    QPlainTextEdit* m_editor;
    QLabel* m_check;
    QSpinBox* m_budget;
    QSpinBox* m_jobs;
    QPushButton* m_save;
    QPushButton* m_try;
    QPushButton* m_start;
    QPushButton* m_openLog;
    BestConfiguration* m_best;
    QLabel* m_note;
    PlotView* m_plot;
    SheetView* m_front;
};

QWidget* mainWindow() {
    const QWidgetList windows = QApplication::topLevelWidgets();
    return *std::ranges::find_if(windows, [](QWidget* window) { return qobject_cast<QMainWindow*>(window); });
}

void readAndShow(Session& session, const std::function<std::string()>& findPath) {
    Job::detached(session.jobs())
        ->start(
            {},
            [findPath](const core::Control& control) {
                const std::string path = findPath();
                return std::pair(path, tuning::readSpaceText(path, control));
            },
            [&session](const std::pair<std::string, std::string>& file) {
                (new TuneWindow(session, mainWindow(), file.first, file.second))->show();
            });
}

} // namespace

void openSpace(Session& session, const std::string& path) {
    readAndShow(session, [path] { return path; });
}

void openExampleSpace(Session& session) {
    readAndShow(session, [] {
        const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/";
        for (const QString name : {"matmul.c", "matmul.toml"})
            if (QFile packed(":/examples/" + name); !QFile::exists(folder + name) && packed.open(QIODevice::ReadOnly))
                core::writeFile((folder + name).toStdString(), packed.readAll().toStdString());
        return (folder + "matmul.toml").toStdString();
    });
}

void askAndOpenSpace(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Open a search space", "Search spaces (*.toml);;All files (*)",
                   [&session](const core::Strings& paths) { openSpace(session, paths.front()); });
}

} // namespace ui
