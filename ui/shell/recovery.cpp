#include "ui/shell/recovery.h"

#include "core/study/study_file.h"
#include "ui/widgets/widgets.h"

#include <QDir>
#include <QLockFile>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>
#include <QTimer>
#include <QUuid>

namespace ui {

/// A folder with a study, and a lock that tells other running programs to leave it alone.
struct Recovery::Copy {
    Copy(Jobs& jobs, const QString& path) : home(path), lock(home.filePath("lock")), saving(jobs) {
        lock.setStaleLockTime(0); // It is stale only when its process has gone.
    }

    void discard() {
        saving.stop();
        lock.unlock();
        home.removeRecursively();
    }

    QDir home;
    QLockFile lock;
    Job saving;
    QString study;    ///< The file's name.
    int changes = -1; ///< The source's count when it was last copied.
};

Recovery::Recovery(Session& session) : m_session(session) {
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Recovery::keepUp);
    timer->start(2000);
}

Recovery::~Recovery() {
    for (const auto& entry : m_copies) entry.second->discard();
}

QString Recovery::folder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery";
}

void Recovery::keepUp() {
    const auto needsCopy = [](const Source& source) { return source.hasUnsavedWork() && !source.runs.empty(); };
    std::erase_if(m_copies, [&](const auto& entry) {
        if (needsCopy(m_session.source(entry.first))) return false;
        entry.second->discard();
        return true;
    });
    for (const Source& source : m_session.sources()) {
        if (!needsCopy(source)) continue;
        std::shared_ptr<Copy>& copy = m_copies[source.id];
        if (!copy) {
            copy =
                std::make_shared<Copy>(m_session.jobs(), folder() + '/' + QUuid::createUuid().toString(QUuid::Id128));
            copy->study = source.name.left(60).replace('/', '_') + qs(core::studyExtension);
            QDir().mkpath(copy->home.path());
            copy->lock.tryLock();
        }
        if (copy->saving.isRunning() || std::exchange(copy->changes, source.changes) == source.changes) continue;
        copy->saving.onFailure = [this](const Failure& failure) {
            if (!std::exchange(m_hasWarned, true))
                emit m_session.announced({"Unsaved runs cannot be kept safe from a crash. " + failure.message, true});
        };
        copy->saving.start(
            {},
            [study = source.study(), path = copy->home.filePath(copy->study).toStdString()](
                const core::Control& control) { return core::saveStudy(study, path, control); },
            [](const core::FileStamp&) {});
    }
}

void Recovery::offerLeftovers(QWidget* parent) {
    QStringList names;
    for (const QFileInfo& entry : QDir(folder()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const auto copy = std::make_shared<Copy>(m_session.jobs(), entry.absoluteFilePath());
        if (!copy->lock.tryLock()) continue;
        copy->study = copy->home.entryList({'*' + qs(core::studyExtension)}, QDir::Files | QDir::Hidden).value(0);
        if (copy->study.isEmpty()) {
            copy->discard();
            continue;
        }
        m_leftovers.push_back(copy);
        names << QFileInfo(copy->study).completeBaseName();
    }
    if (m_leftovers.empty()) return;

    auto* box =
        new QMessageBox(QMessageBox::NoIcon, "Recover unsaved runs",
                        "Foldsight ended unexpectedly. It has kept the unsaved runs of:\n\n• " + names.join("\n• "),
                        QMessageBox::NoButton, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    QPushButton* recover = box->addButton("&Recover", QMessageBox::AcceptRole);
    QPushButton* discard = box->addButton("&Discard", QMessageBox::DestructiveRole);
    box->addButton("Ask &next time", QMessageBox::RejectRole)->setObjectName("recoverLater");
    recover->setObjectName("recover");
    discard->setObjectName("discardLeftovers");
    setLook(recover, "primary");
    box->setDefaultButton(recover);
    connect(recover, &QPushButton::clicked, this, [this] {
        for (const std::shared_ptr<Copy>& copy : m_leftovers)
            m_session.recoverStudy(copy->home.filePath(copy->study).toStdString(),
                                   [this, &copy](SourceId id) { m_copies[id] = copy; });
    });
    connect(discard, &QPushButton::clicked, this, [this] {
        for (const std::shared_ptr<Copy>& copy : m_leftovers) copy->discard();
    });
    box->open();
}

} // namespace ui
