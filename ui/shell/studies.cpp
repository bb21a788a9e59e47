#include "ui/shell/studies.h"

#include "core/report/command_line.h"
#include "core/study/study_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPushButton>

namespace ui {
namespace {

using Step = std::function<void()>;

bool wouldLoseRuns(const Source& source) {
    return source.unsaved && !source.runs.empty();
}

/// Tells a source that has runs from the others, wherever it moves in their list.
core::SharedRun identityOf(const Source& source) {
    return source.runs.empty() ? nullptr : source.runs.front().run;
}

void saveAs(Session& session, QWidget* parent, const Step& saved) {
    const QString name = QFileInfo(session.source().name).baseName() + qs(core::studyExtension);
    askFileToSave(parent, "Save the study", name, [&session, saved](const std::string& path) {
        session.saveStudy(path, [path, saved] {
            rememberFile(qs(path));
            if (saved) saved();
        });
    });
}

void save(Session& session, QWidget* parent, const Step& saved) {
    const Source& source = session.source();
    const bool hasChanged = source.studyHasChanged();
    if (hasChanged)
        emit session.announced(
            {qs(source.studyPath) + " has been changed from elsewhere. Choose another name to keep both.", true});
    if (hasChanged || source.studyPath.empty())
        saveAs(session, parent, saved);
    else
        session.saveStudy(source.studyPath, saved);
}

/// For the current source.
void offerToSave(Session& session, QWidget* parent, const Step& saved, const Step& discarded) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Unsaved runs", {}, QMessageBox::Cancel, parent);
    box->setObjectName("unsavedRuns");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(session.source().name + " has runs that are not saved.\nA study keeps them, with their data.");
    QPushButton* keep = box->addButton("&Save study", QMessageBox::AcceptRole);
    QPushButton* discard = box->addButton("&Discard runs", QMessageBox::DestructiveRole);
    keep->setObjectName("saveRuns");
    discard->setObjectName("discardRuns");
    box->button(QMessageBox::Cancel)->setObjectName("cancel");
    setLook(keep, "primary");
    box->setDefaultButton(keep);
    // Queued, so that the box has gone before the next dialog opens.
    QObject::connect(
        keep, &QPushButton::clicked, parent, [&session, parent, saved] { save(session, parent, saved); },
        Qt::QueuedConnection);
    QObject::connect(discard, &QPushButton::clicked, parent, discarded, Qt::QueuedConnection);
    box->open();
}

void askAboutTheRest(Session& session, QWidget* parent, const Step& proceed,
                     const std::vector<core::SharedRun>& givenUp) {
    const std::vector<Source>& sources = session.sources();
    const auto next = std::ranges::find_if(sources, [&](const Source& source) {
        return wouldLoseRuns(source) && std::ranges::count(givenUp, identityOf(source)) == 0;
    });
    if (next == sources.end()) {
        proceed();
        return;
    }
    std::vector<core::SharedRun> more = givenUp;
    more.push_back(identityOf(*next));
    session.showSource(next - sources.begin());
    offerToSave(
        session, parent, [=, &session] { askAboutTheRest(session, parent, proceed, givenUp); },
        [=, &session] { askAboutTheRest(session, parent, proceed, more); });
}

} // namespace

void saveStudy(Session& session, QWidget* parent) {
    save(session, parent, {});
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
    const QString command = qs(core::commandFor(*source.runs[*source.currentRun].run, source.study().provenance));
    QGuiApplication::clipboard()->setText(command);
    constexpr qsizetype longestShown = 400;
    emit session.announced({"Copied: " + command.left(longestShown) + (command.size() > longestShown ? "…" : "")});
}

void askAndCloseSource(Session& session, QWidget* parent) {
    if (!wouldLoseRuns(session.source())) {
        session.closeSource();
        return;
    }
    const Step close = [&session, asked = identityOf(session.source())] {
        if (identityOf(session.source()) == asked) session.closeSource();
    };
    offerToSave(
        session, parent,
        [&session, close] {
            if (!wouldLoseRuns(session.source())) close();
        },
        close);
}

bool hasUnsavedRuns(const Session& session) {
    return std::ranges::any_of(session.sources(), wouldLoseRuns);
}

void askAboutUnsavedRuns(Session& session, QWidget* parent, const std::function<void()>& proceed) {
    askAboutTheRest(session, parent, proceed, {});
}

} // namespace ui
