// The sources of a Session as studies.

#include "core/study/study_file.h"
#include "ui/session/session.h"
#include "ui/shell/saving.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>

#include <fmt/core.h>

namespace ui {
namespace {

bool holdsAllOf(const core::Study& saved, const Source& source) {
    const auto isSame = [](const RunEntry& a, const RunEntry& b) { return a.run == b.run && a.name == b.name; };
    return std::ranges::equal(saved.runs, source.runs, isSame);
}

/// The earliest time, if there is no such file.
std::filesystem::file_time_type lastWritten(const std::string& path) {
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent);
}

} // namespace

bool Source::studyHasChanged() const {
    const std::filesystem::file_time_type now = lastWritten(studyPath);
    return now != studyTime && now != std::filesystem::file_time_type::min();
}

core::Study Source::study() const {
    return {table, {reading, firstFiles}, experiment, runs};
}

void Session::openStudy(const std::string& path, const std::function<void()>& opened) {
    const QString name = QFileInfo(qs(path)).fileName();
    // With a Job of its own, several studies can be opened at once.
    Job::detached(m_jobs)->start(
        "Opening " + name,
        [path](const core::Control& control) { return core::loadStudy(path, core::FoldModels::Usable, control); },
        [this, path, name, opened, written = lastWritten(path)](const core::Study& study) {
            addSource({.name = name,
                       .paths = {path},
                       .reading = study.provenance.reading,
                       .table = study.table,
                       .experiment = study.experiment,
                       .runs = study.runs,
                       .currentRun = study.runs.empty() ? std::nullopt : std::optional(study.runs.size() - 1),
                       .runsMade = study.nextColour(),
                       .studyPath = path,
                       .studyTime = written,
                       .firstFiles = study.provenance.firstFiles,
                       .canReread = false});
            if (opened) opened();
        });
}

void Session::saveStudy(const std::string& path, const std::function<void()>& saved) {
    const core::Study study = source().study();
    saveInBackground(
        *this, path,
        [study, path](const core::Control& control) {
            core::saveStudy(study, path, control);
            return core::Strings{};
        },
        // By now the source may have moved, changed or been closed.
        [this, study, path, saved] {
            for (Source& own : m_sources) {
                const bool sharesRuns =
                    !own.runs.empty() && !study.runs.empty() && own.runs.front().run == study.runs.front().run;
                if (own.table != study.table && !sharesRuns) continue;
                own.studyPath = path;
                own.studyTime = lastWritten(path);
                own.unsaved = !holdsAllOf(study, own);
            }
            if (saved) saved();
        });
}

void Session::addData(const core::Strings& paths) {
    m_reading.onFailure = {};
    m_reading.start(
        "Adding rows to " + source().name,
        [paths, before = source().study()](const core::Control& control) {
            core::Study study = before;
            core::Strings warnings = core::addData(study, paths, before.provenance.reading, control);
            return std::pair(std::move(study), std::move(warnings));
        },
        [this](const std::pair<core::Study, core::Strings>& result) {
            const auto& [study, warnings] = result;
            Source& own = current();
            const std::size_t added = study.table->rows() - own.table->rows();
            own.firstFiles = study.provenance.firstFiles;
            own.canReread = own.followed = false;
            own.unsaved = true;
            replaceTable(study.table);
            run();
            emit announced({qs(fmt::format("Added {}, which makes {}. Earlier runs keep the rows that they had. {}",
                                           core::counted(added, "row"), core::counted(study.table->rows(), "row"),
                                           core::joined(warnings, " ")))
                                .trimmed()});
        });
}

} // namespace ui
