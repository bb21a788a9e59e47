#include "ui/shell/pasting.h"

#include "core/base/atomic_file.h"
#include "ui/shell/opening.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QTemporaryDir>
#include <QUrl>

namespace ui {
namespace {

/// The readers take files, and read them again when an option changes. These go when the program ends.
QString nextPastedFile() {
    static const QTemporaryDir folder;
    static int count = 0;
    ++count;
    return folder.filePath(count == 1 ? "Pasted cells" : QString("Pasted cells %1").arg(count));
}

} // namespace

void openClipboard(Session& session, QWidget* /*parent*/) {
    const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
    core::Strings files;
    for (const QUrl& url : copied ? copied->urls() : QList<QUrl>{})
        if (url.isLocalFile()) files.push_back(url.toLocalFile().toStdString());
    if (!files.empty()) {
        openPaths(session, files);
        return;
    }
    const QString text = copied ? copied->text() : QString();
    if (!QStringView(text).trimmed().contains('\n')) {
        emit session.announced(
            {"The clipboard holds no table. In a spreadsheet, copy the rows together with their header.", true});
        return;
    }
    Job::detached(session.jobs())
        ->start(
            "Pasting",
            [text, path = nextPastedFile().toStdString()](const core::Control&) {
                core::writeFile(path, text.toStdString());
                return path;
            },
            [&session](const std::string& path) { session.open({.paths = {path}}); });
}

} // namespace ui
