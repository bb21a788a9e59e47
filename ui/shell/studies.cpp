#include "ui/shell/studies.h"

#include "core/report/command_line.h"
#include "core/study/study_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace ui {
namespace {

void saveAs(Session& session, QWidget* parent, const Session::Step& saved) {
    const QString name = QFileInfo(session.source().name).baseName() + qs(core::studyExtension);
    askFileToSave(parent, "Save the study", name, [&session, saved](const std::string& path) {
        session.saveStudy(path, [path, saved] {
            rememberFile(qs(path));
            if (saved) saved();
        });
    });
}

} // namespace

void saveStudyThen(Session& session, QWidget* parent, const Session::Step& saved) {
    const auto askForName = [&session, parent, saved, id = session.source().id] {
        session.showSource(id);
        if (session.source().id == id) saveAs(session, parent, saved);
    };
    if (session.source().studyPath.empty())
        askForName();
    else
        session.saveStudyInPlace(saved, askForName);
}

void saveStudy(Session& session, QWidget* parent) {
    saveStudyThen(session, parent, {});
}

void askAndSaveStudy(Session& session, QWidget* parent) {
    saveAs(session, parent, {});
}

void askAndAddData(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Add rows, and run again", {},
                   [&session](const core::Strings& paths) { session.addData(paths); });
}

void copyAsCommand(Session& session, QWidget* /*parent*/) {
    const Source& source = session.source();
    if (!source.currentRun) return;
    const QString command = qs(core::commandFor(*source.runs[*source.currentRun].run, source.provenance));
    QGuiApplication::clipboard()->setText(command);
    constexpr qsizetype longestShown = 400;
    emit session.announced({"Copied: " + command.left(longestShown) + (command.size() > longestShown ? "…" : "")});
}

} // namespace ui
