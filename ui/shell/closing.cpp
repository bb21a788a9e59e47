#include "ui/shell/closing.h"

#include "ui/shell/studies.h"
#include "ui/widgets/widgets.h"

#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

namespace ui {
namespace {

using Step = Session::Step;

QMessageBox* makeQuestion(QWidget* parent, const QString& name, const QString& title) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, {}, QMessageBox::Cancel, parent);
    box->setObjectName(name);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->button(QMessageBox::Cancel)->setObjectName("cancel");
    return box;
}

QPushButton* addAnswer(QMessageBox* box, const QString& name, const QString& text, QMessageBox::ButtonRole role,
                       const Step& chosen) {
    QPushButton* button = box->addButton(text, role);
    button->setObjectName(name);
    // Queued, so that the box has gone before the next dialog opens.
    QObject::connect(button, &QPushButton::clicked, box->parent(), chosen, Qt::QueuedConnection);
    return button;
}

/// Calls `proceed` when `listWork` is empty or the user gives that work up. A failure meanwhile cancels, so that it
/// can be read. `verb` is "close" or "quit".
void askAboutWork(Session& session, QWidget* parent, const QString& verb, const std::function<QStringList()>& listWork,
                  const Step& proceed) {
    if (listWork().empty()) {
        proceed();
        return;
    }
    QMessageBox* box = makeQuestion(parent, "workUnderWay", "Work is under way");
    addAnswer(box, "stopWork", "&Stop and " + verb, QMessageBox::DestructiveRole, proceed);
    box->setDefaultButton(QMessageBox::Cancel);
    const auto describe = [box, verb, listWork] {
        box->setText(QString("This is still under way:\n\n• %1\n\nWait here to %2 when it has finished.")
                         .arg(listWork().join("\n• "), verb));
    };
    describe();
    // Queued, because between two pieces of queued work nothing runs for a moment.
    QObject::connect(
        &session.jobs(), &Jobs::changed, box,
        [=] {
            if (!box->isVisible()) return;
            if (!listWork().empty()) {
                describe();
                return;
            }
            box->reject();
            QTimer::singleShot(0, parent, proceed);
        },
        Qt::QueuedConnection);
    QObject::connect(&session, &Session::announced, box, [box](const Notice& notice) {
        if (notice.isError) box->reject();
    });
    box->open();
}

/// Offers to save each of the sources that needs it, and then calls `proceed`.
void askAboutUnsavedWork(Session& session, QWidget* parent, std::vector<SourceId> ids, const Step& proceed) {
    const auto next = std::ranges::find_if(ids, [&](SourceId id) { return session.source(id).hasUnsavedWork(); });
    if (next == ids.end()) {
        proceed();
        return;
    }
    session.showSource(*next);
    // A run may finish during the save, so a source that was saved is looked at again.
    const Step saved = [=, &session] { askAboutUnsavedWork(session, parent, ids, proceed); };
    ids.erase(next);
    QMessageBox* box = makeQuestion(parent, "unsavedRuns", "Unsaved runs");
    box->setText(session.source().name +
                 " has runs or changes that are not saved.\nA study keeps them, with their data.");
    QPushButton* keep = addAnswer(box, "saveRuns", "&Save study", QMessageBox::AcceptRole,
                                  [=, &session] { saveStudyThen(session, parent, saved); });
    addAnswer(box, "discardRuns", "&Discard", QMessageBox::DestructiveRole,
              [=, &session] { askAboutUnsavedWork(session, parent, ids, proceed); });
    setLook(keep, "primary");
    box->setDefaultButton(keep);
    box->open();
}

void addQueueLength(QStringList& work, const Session& session, SourceId id) {
    if (const qsizetype queued = session.queueOf(id).size(); queued > 1)
        work << QString("%1 more in the queue of %2").arg(queued - 1).arg(session.source(id).name);
}

} // namespace

void askAndCloseSource(Session& session, QWidget* parent) {
    const SourceId id = session.source().id;
    const auto listWork = [&session, id] {
        QStringList work = session.workOf(id);
        addQueueLength(work, session, id);
        return work;
    };
    askAboutWork(session, parent, "close", listWork, [&session, parent, id] {
        askAboutUnsavedWork(session, parent, {id}, [&session, id] { session.closeSource(id); });
    });
}

bool wouldQuittingLoseWork(const Session& session) {
    return !session.shownJobs().empty() || std::ranges::any_of(session.sources(), &Source::hasUnsavedWork);
}

void askBeforeQuitting(Session& session, QWidget* parent, const Session::Step& quit) {
    const auto listWork = [&session] {
        QStringList work;
        for (const Job* job : session.shownJobs()) work << job->title();
        for (const Source& source : session.sources()) addQueueLength(work, session, source.id);
        return work;
    };
    askAboutWork(session, parent, "quit", listWork, [&session, parent, quit] {
        std::vector<SourceId> ids;
        for (const Source& source : session.sources()) ids.push_back(source.id);
        askAboutUnsavedWork(session, parent, ids, quit);
    });
}

} // namespace ui
