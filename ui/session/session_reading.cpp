// How a Session reads its sources' files.

#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "core/tuning/trials.h"
#include "ui/session/source_work.h"
#include "ui/widgets/widgets.h"

#include <QApplication>
#include <QDir>

#include <fmt/core.h>

namespace ui {
namespace {

QString nameOf(const core::Strings& paths) {
    const QString first = QDir(qs(paths.front())).dirName();
    return paths.size() == 1 ? first : QString("%1 and %2 more").arg(first).arg(paths.size() - 1);
}

std::vector<core::FileStamp> stampsOf(const core::Strings& paths) {
    std::vector<core::FileStamp> stamps;
    try {
        for (const std::string& file : core::filesToRead(paths)) stamps.push_back(core::FileStamp::of(file));
    } catch (const core::InputError&) {
        return {}; // Reading them will say what is wrong.
    }
    return stamps;
}

core::SharedTable readTableOf(const Source& source, const core::Control& control) {
    return std::make_shared<const core::Table>(
        core::readTable(source.paths, core::readOptionsFor(source.reading, source.experiment.roles), control));
}

/// With its dataset too, so that the window can show it whole at once.
Source readSource(Source source, const core::Control& control) {
    source.readStamps = stampsOf(source.paths);
    source.table = readTableOf(source, control);
    source.provenance = {source.reading};
    try {
        source.dataset =
            std::make_shared<const core::Dataset>(core::makeDataset(source.table, source.experiment.roles));
    } catch (const core::InputError& error) {
        source.problem = qs(error.what());
    }
    return source;
}

} // namespace

void Session::open(Source draft, const Opened& opened) {
    if (draft.name.isEmpty()) draft.name = nameOf(draft.paths);
    emit announced({});
    Job* job = Job::detached(m_jobs);
    job->onFailure = [this, draft](const Failure& failure) { emit readingFailed(draft, failure); };
    job->start(
        "Reading " + draft.name, [draft](const core::Control& control) { return readSource(draft, control); },
        [this, opened](Source read) {
            const SourceId id = addSource(std::move(read));
            if (opened) opened(id);
        });
}

void Session::reread(const core::ReadOptions& reading) {
    const SourceId id = m_current;
    emit announced({});
    edit(id).reading = reading;
    work(id).following.stop();
    work(id).reading.add({}, [this, id, reading](Job& job) {
        if (source(id).canReread)
            startReading(id, job, "Reading " + source(id).name, reading);
        else
            announceAbout(id, {"The data of a study, a lesson or a source with added rows cannot be read again. Open "
                               "its files to read them in another way.",
                               true});
    });
}

void Session::setFollowed(bool followed) {
    edit(m_current).followed = followed;
}

void Session::readFollowedSources() {
    if (QApplication::activePopupWidget()) return; // New rows would close it under the pointer.
    for (const Source& each : m_sources)
        if (Work& own = work(each.id); each.followed && own.reading.isEmpty() && !own.following.isRunning())
            startReading(each.id, own.following, {}, each.reading);
}

/// Without a title it is the quiet read of a followed source, which does nothing unless the files have changed.
void Session::startReading(SourceId id, Job& job, const QString& title, const core::ReadOptions& reading) {
    const bool isQuiet = title.isEmpty();
    const Source& own = source(id);
    const Source draft{
        .id = id, .name = own.name, .paths = own.paths, .reading = reading, .experiment = own.experiment};
    job.onFailure = [this, draft](const Failure& failure) {
        work(draft.id).readingFailure = failure.message;
        emit readingFailed(draft, failure);
    };
    const auto take = [this, id, reading, isQuiet](const core::SharedTable& table) {
        edit(id).provenance.reading = reading;
        if (!isQuiet) edit(id).selection = {};
        if (!isQuiet && id == m_current) emit selectionChanged(nullptr);
        if (std::exchange(work(id).readingFailure, {}) == m_notice.text && m_notice.isError) emit announced({});
        replaceTable(id, table);
    };
    job.launch(title,
               [this, draft, isQuiet, take, known = own.readStamps](const core::Control& control,
                                                                    const Job::Post& post) -> Job::Delivery {
                   const std::vector<core::FileStamp> stamps = stampsOf(draft.paths);
                   if (isQuiet && stamps == known) return [] {};
                   const auto remember = [this, id = draft.id, stamps] { edit(id).readStamps = stamps; };
                   // Files that cannot be read are not tried again until they change.
                   if (isQuiet) post(remember);
                   return [this, id = draft.id, isQuiet, known, remember, take, table = readTableOf(draft, control)] {
                       if (isQuiet && QApplication::activePopupWidget()) {
                           edit(id).readStamps = known; // So that it is read again when the menu has closed.
                           return;
                       }
                       remember();
                       take(table);
                   };
               });
}

void Session::replaceTable(SourceId id, core::SharedTable table) {
    edit(id).table = std::move(table);
    applyRoles(id);
    notify(id, {&Session::tableChanged});
}

void Session::addData(const core::Strings& paths) {
    const SourceId id = m_current;
    const auto take = [this, id](const std::pair<core::Study, core::Strings>& result) {
        const auto& [study, warnings] = result;
        Source& own = edit(id);
        const std::size_t added = study.table->rows() - own.table->rows();
        own.provenance = study.provenance;
        own.canReread = own.followed = false;
        ++own.changes;
        replaceTable(id, study.table);
        run(id);
        announceAbout(id, {qs(fmt::format("Added {}, which makes {}. Earlier runs keep the rows that they had. {}",
                                          core::counted(added, "row"), core::counted(study.table->rows(), "row"),
                                          core::joined(warnings, " ")))
                               .trimmed()});
    };
    work(id).following.stop();
    work(id).reading.add({}, [this, id, paths, take](Job& job) {
        job.start(
            "Adding rows to " + source(id).name,
            [paths, before = source(id).study()](const core::Control& control) {
                core::Study study = before;
                core::Strings warnings = core::addData(study, paths, before.provenance.reading, control);
                return std::pair(std::move(study), std::move(warnings));
            },
            take);
    });
}

void Session::addPriors(const core::Strings& paths) {
    readTuningFiles(paths, true);
}

void Session::setCandidates(const std::string& path) {
    readTuningFiles({path}, false);
}

void Session::readTuningFiles(const core::Strings& paths, bool arePriors) {
    using Files = std::vector<core::RelatedFile>;
    const SourceId id = m_current;
    const auto read = [paths, arePriors, reading = source().reading,
                       log = source().dataset](const core::Control& control) {
        Files files;
        for (const std::string& path : paths) {
            const core::RelatedFile& file = files.emplace_back(core::readRelated(path, reading, log->roles, control));
            // A file of no use is refused now, so that the source keeps what it has.
            if (arePriors) (void)core::tuning::trialsByTask(core::makeDataset(file.table, file.roles));
        }
        return files;
    };
    const auto take = [this, id, arePriors](const Files& files) {
        Source& own = edit(id);
        if (arePriors)
            core::append(own.tuning.priors, files);
        else
            own.tuning.candidates = files;
        ++own.changes;
        core::Strings warnings;
        for (const core::RelatedFile& file : files) core::append(warnings, file.warnings);
        if (!warnings.empty()) announceAbout(id, {qs(core::joined(warnings, " "))});
        notify(id, {&Session::tuningChanged});
    };
    if (!source().dataset) return;
    emit announced({});
    work(id).reading.add({}, [arePriors, read, take](Job& job) {
        job.start(arePriors ? "Reading the priors" : "Reading the candidates", read, take);
    });
}

void Session::setTuning(core::TuningChoices tuning) {
    Source& own = edit(m_current);
    for (const auto files : {&core::TuningChoices::candidates, &core::TuningChoices::priors,
                             &core::TuningChoices::weights, &core::TuningChoices::baseline})
        if (!std::ranges::equal(tuning.*files, own.tuning.*files, {}, &core::RelatedFile::table,
                                &core::RelatedFile::table))
            ++own.changes;
    own.tuning = std::move(tuning);
    emit tuningChanged();
}

void Session::rememberTunedTask(const std::string& task) {
    edit(m_current).tuning.task = task;
}

} // namespace ui
