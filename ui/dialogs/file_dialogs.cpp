#include "ui/dialogs/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace ui {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                        const std::function<void(const core::Strings&)>& chosen) {
    auto* dialog = new QFileDialog(parent, title, QSettings().value("folder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [dialog, chosen](const QStringList& files) {
        QSettings().setValue("folder", dialog->directory().absolutePath());
        core::Strings paths;
        for (const QString& file : files) paths.push_back(file.toStdString());
        if (!paths.empty()) chosen(paths);
    });
    return dialog;
}

QFileDialog* makeSavingDialog(QWidget* parent, const QString& title, const QString& suggestedName,
                              const PathHandler& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::AnyFile,
                                     [chosen](const core::Strings& paths) { chosen(paths.front()); });
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestedName).suffix());
    dialog->selectFile(suggestedName);
    return dialog;
}

} // namespace

void askFilesToOpen(QWidget* parent, const QString& title, const QString& filter,
                    const std::function<void(const core::Strings&)>& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::ExistingFiles, chosen);
    if (!filter.isEmpty()) dialog->setNameFilter(filter);
    dialog->open();
}

void askFolder(QWidget* parent, const QString& title, const PathHandler& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::Directory,
                                     [chosen](const core::Strings& paths) { chosen(paths.front()); });
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void askFileToSave(QWidget* parent, const QString& title, const QString& suggestedName, const PathHandler& chosen) {
    makeSavingDialog(parent, title, suggestedName, chosen)->open();
}

void askTableToSave(QWidget* parent, const QString& title, const QString& stem, const PathHandler& chosen) {
    QFileDialog* dialog = makeSavingDialog(parent, title, stem + ".csv", chosen);
    dialog->setNameFilters({"CSV (*.csv)", "Excel workbook (*.xlsx)"});
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.contains("xlsx") ? "xlsx" : "csv");
    });
    dialog->open();
}

} // namespace ui
