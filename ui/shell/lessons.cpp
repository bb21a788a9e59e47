#include "ui/shell/lessons.h"

#include "core/lessons/setup.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

#include <QDir>

namespace ui {
namespace {

core::Lesson readLesson(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw core::InputError({path.toStdString()}, file.errorString().toStdString() + ". Check its name.");
    return core::parseLesson(file.readAll().toStdString(), path.toStdString());
}

std::string findData(const core::Lesson& lesson) {
    const QString beside = QFileInfo(qs(lesson.source)).dir().filePath(qs(lesson.data));
    const bool isExample =
        std::ranges::any_of(examples(), [&](const Example& example) { return lesson.data == example.file; });
    return isExample && !QFile::exists(beside) ? unpackExample(qs(lesson.data)) : beside.toStdString();
}

void openWhenRead(Session& session, const std::function<core::Lesson()>& read) {
    Job::detached(session.jobs())
        ->start(
            {},
            [read](const core::Control&) {
                const auto lesson = std::make_shared<const core::Lesson>(read());
                Source draft{.name = qs(lesson->title), .paths = {findData(*lesson)}};
                draft.reading = core::readSetup(lesson->settings).reading;
                draft.lesson = lesson;
                return draft;
            },
            [&session](const Source& draft) {
                session.open(draft, [&session](SourceId) { emit session.pageRequested("Lesson"); });
            });
}

} // namespace

const std::vector<core::Lesson>& builtInLessons() {
    static const std::vector<core::Lesson> all = [] {
        std::vector<core::Lesson> lessons;
        QFileInfoList files = QDir(":/lessons").entryInfoList(QDir::Files);
        std::ranges::sort(files, {}, [](const QFileInfo& file) { return file.fileName().section('-', 0, 0).toInt(); });
        for (const QFileInfo& file : files) lessons.push_back(readLesson(file.filePath()));
        return lessons;
    }();
    return all;
}

void openLesson(Session& session, const core::Lesson& lesson) {
    openWhenRead(session, [lesson] { return lesson; });
}

void openLessonFile(Session& session, const std::string& path) {
    openWhenRead(session, [path] { return readLesson(qs(path)); });
}

void askAndOpenLesson(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Open a lesson", "Lessons (*.lesson)",
                   [&session](const core::Strings& paths) { openLessonFile(session, paths.front()); });
}

} // namespace ui
