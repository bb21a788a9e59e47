#include "ui/dialogs/launch_dialog.h"

#include "core/cluster/jobs/launch.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/opening.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QSettings>

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

namespace ui {
namespace {

/// The launcher's process, for a worker thread. No shell reads its command. If it still runs when it is destroyed, it
/// is ended with all that it started.
class Launcher {
public:
    Launcher(const QString& command, const core::Launch& launch) : m_log(launch.folder / "launcher.log") {
        QStringList words = QProcess::splitCommand(command);
        for (const std::string& word : launch.arguments) words << qs(word);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        // Unless it is told otherwise, Open MPI binds each of one or two ranks to a single core.
        for (const char* policy : {"OMPI_MCA_hwloc_base_binding_policy", "PRTE_MCA_hwloc_default_binding_policy"})
            if (!environment.contains(policy) && !command.contains(":PE=", Qt::CaseInsensitive))
                environment.insert(policy, "none");
        m_process.setProcessEnvironment(environment);
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.setStandardInputFile(QProcess::nullDevice());
        m_process.setStandardOutputFile(m_log.fileName());
        m_process.setChildProcessModifier([] { setsid(); }); // So that a signal reaches what a script starts, too.
        m_process.start(words.first(), words.mid(1));
        if (!m_process.waitForStarted(-1) || !m_log.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
            throw core::RunError(fmt::format("Cannot start {} ({}). Install it, or correct the launcher command.",
                                             core::inQuotes(words.first().toStdString()),
                                             m_process.errorString().toStdString()));
    }

    ~Launcher() {
        constexpr int graceMs = 10'000;
        for (const int signal : {SIGTERM, SIGKILL}) {
            if (m_process.state() == QProcess::NotRunning) return;
            kill(-pid_t(m_process.processId()), signal);
            m_process.waitForFinished(graceMs);
        }
    }

    /// Waits for its end, and returns any warning about confined ranks. Throws RunError unless it was a success.
    std::string follow(const core::Control& control) {
        core::LaunchLog log;
        while (m_process.state() != QProcess::NotRunning) {
            control.report(log.progress());
            m_process.waitForFinished(100);
            log.add(m_log.readAll().toStdString());
        }
        if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0)
            throw core::RunError(fmt::format("The launched run failed. {}\nAll that it said is in {}.", log.complaint(),
                                             m_log.fileName().toStdString()));
        return log.confinement();
    }

private:
    QFile m_log;
    QProcess m_process;
};

void launch(Session& session, const QString& command, const std::string& parent) {
    const Source& source = session.source();
    const core::Study study = source.study();
    emit session.announced({});
    Job::detached(session.jobs())
        ->start(
            "Running on " + source.name + " through the launcher",
            [study, command, parent](const core::Control& control) {
                const core::Launch prepared = core::prepareLaunch(study, parent, control.quiet());
                const std::string warning = Launcher(command, prepared).follow(control);
                if (!std::filesystem::exists(prepared.result))
                    throw core::RunError("The launcher ended, but " + prepared.result.string() +
                                         " is not there. Use one that waits for the run, as srun and mpirun do.");
                return std::pair(prepared.result.string(), warning);
            },
            [&session](const std::pair<std::string, std::string>& ended) {
                const auto& [result, warning] = ended;
                session.openStudy(result, [&session, path = qs(result), text = qs(warning)](SourceId) {
                    rememberFile(path);
                    if (!text.isEmpty()) emit session.announced({text});
                });
            });
}

} // namespace

void askAndLaunch(Session& session, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Run on a cluster");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(560);
    auto* form = new Form;
    QLineEdit* command = form->addText("Launcher", "The arguments of cv are added to it. No shell reads it.",
                                       "srun -n 10 -c 4 foldsight-mpi");
    command->setText(QSettings().value("launcher", "mpirun -n 2 foldsight-mpi").toString());
    QLineEdit* folder = form->addText("Shared folder", "Every machine must see it under this path.");
    folder->setText(QSettings().value("launchFolder", QDir::home().filePath("foldsight-runs")).toString());

    QPushButton* browse = makeButton("Choose folder…", [dialog, folder] {
        askFolder(dialog, "Choose a shared folder", [folder](const std::string& path) { folder->setText(qs(path)); });
    });
    QPushButton* start = makeButton("Launch", [dialog] { dialog->accept(); }, "primary");
    start->setObjectName("launch");
    const auto enable = [=] {
        start->setEnabled(!QProcess::splitCommand(command->text()).isEmpty() && !folder->text().trimmed().isEmpty());
    };
    for (QLineEdit* edit : {command, folder}) QObject::connect(edit, &QLineEdit::textChanged, start, enable);

    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(
        makeLabel("The data and the settings are saved in the shared folder, and the launcher runs the "
                  "folds. Their study opens here. A run that was stopped goes on from its finished folds.",
                  "muted", true));
    layout->addLayout(form);
    layout->addLayout(makeRow({browse, nullptr, makeButton("Cancel", [dialog] { dialog->reject(); }), start}));
    start->setDefault(true);
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, command, folder] {
        QString path = folder->text().trimmed();
        if (path == "~" || path.startsWith("~/")) path.replace(0, 1, QDir::homePath());
        QSettings().setValue("launcher", command->text());
        QSettings().setValue("launchFolder", path);
        launch(session, command->text(), path.toStdString());
    });
    dialog->open();
}

} // namespace ui
