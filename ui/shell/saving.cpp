#include "ui/shell/saving.h"

#include "core/io/saving.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>

#include <fmt/core.h>

namespace ui {

void saveInBackground(Session& session, const std::string& path,
                      const std::function<core::Strings(const core::Control&)>& write) {
    if (!session.checkOutput(path)) return;
    const auto checkAndWrite = [path, write](const core::Control& control) {
        core::requireWritable({path}); // `write` may train for long before it writes.
        return write(control);
    };
    Job::detached(session.jobs())
        ->start(
            "Saving " + QFileInfo(qs(path)).fileName(), checkAndWrite, [&session, path](const core::Strings& remarks) {
                emit session.announced({qs(fmt::format("Saved {}. {}", path, core::joined(remarks, " "))).trimmed()});
            });
}

void askAndSaveSheet(Session& session, QWidget* parent, const QString& stem, const core::Sheet& sheet) {
    askTableToSave(parent, "Save the table", stem, [&session, sheet](const std::string& path) {
        saveInBackground(session, path, [path, sheet](const core::Control& control) {
            core::saveSheet(path, sheet, control);
            return core::Strings{fmt::format("It has {}.", core::counted(sheet.rows, "row"))};
        });
    });
}

} // namespace ui
