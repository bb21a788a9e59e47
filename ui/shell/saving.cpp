#include "ui/shell/saving.h"

#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>

#include <fmt/core.h>

namespace ui {
namespace {

bool isOpenInput(const Session& session, const std::string& path) {
    std::error_code absent;
    for (const Source& source : session.sources())
        for (const core::Table::Source& file : source.table->sources)
            if (std::filesystem::equivalent(file.path, path, absent)) return true;
    return false;
}

} // namespace

void saveInBackground(Session& session, const std::string& path,
                      const std::function<core::Strings(const core::Control&)>& write,
                      const std::function<void()>& saved) {
    if (isOpenInput(session, path)) {
        emit session.announced({qs(path) + " is open as input, so it is not replaced. Choose another name.", true});
        return;
    }
    Job::detached(session.jobs())
        ->start(
            "Saving " + QFileInfo(qs(path)).fileName(), write, [&session, path, saved](const core::Strings& remarks) {
                emit session.announced({qs(fmt::format("Saved {}. {}", path, core::joined(remarks, " "))).trimmed()});
                if (saved) saved();
            });
}

void askAndSaveCsv(Session& session, QWidget* parent, const QString& stem, const core::Sheet& sheet) {
    askFileToSave(parent, "Save as CSV", stem + ".csv", [&session, sheet](const std::string& path) {
        saveInBackground(session, path, [path, sheet](const core::Control& control) {
            core::writeCsv(path, sheet, control);
            return core::Strings{};
        });
    });
}

} // namespace ui
