// The sources of a Session as studies.

#include "ui/session/source_work.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>

namespace ui {
namespace {

Source sourceOfStudy(const std::string& path, const core::FileStamp& stamp, const core::Study& study) {
    const std::optional<std::size_t> chosen = study.runToShow();
    return {.name = QFileInfo(qs(path)).fileName(),
            .paths = {path},
            .reading = study.provenance.reading,
            .table = study.table,
            .provenance = study.provenance,
            .experiment = chosen ? settingsOf(*study.runs[*chosen].run) : study.experiment,
            .runs = study.runs,
            .currentRun = chosen,
            .runsMade = study.nextColour(),
            .tuning = study.tuning,
            .prediction = study.prediction,
            .figures = study.figures,
            .report = study.report,
            .canReread = false,
            .studyPath = path,
            .studyStamp = stamp};
}

bool isInputOf(const Source& source, const std::string& path) {
    const auto isSame = [&](const std::string& file) {
        std::error_code absent;
        return std::filesystem::equivalent(file, path, absent);
    };
    const auto wasReadInto = [&](const core::SharedTable& table) {
        return std::ranges::any_of(table->sources, isSame, &core::Table::Source::path);
    };
    return wasReadInto(source.table) || std::ranges::any_of(source.prediction.files, isSame) ||
           std::ranges::any_of(source.tuning.priors, wasReadInto, &core::RelatedFile::table) ||
           std::ranges::any_of(source.tuning.candidates, wasReadInto, &core::RelatedFile::table);
}

} // namespace

void Session::openStudy(const std::string& path, const Opened& opened) {
    emit announced({});
    Job::detached(m_jobs)->start(
        "Opening " + QFileInfo(qs(path)).fileName(),
        [path](const core::Control& control) {
            const core::FileStamp stamp = core::FileStamp::of(path); // First, so that no later change is missed.
            return std::pair(stamp, core::loadStudy(path, core::FoldModels::Usable, control));
        },
        [this, path, opened](const std::pair<core::FileStamp, core::Study>& loaded) {
            const SourceId id = addSource(sourceOfStudy(path, loaded.first, loaded.second));
            if (const core::Experiment& saved = loaded.second.experiment; saved.roles != source(id).experiment.roles)
                announceAbout(id, {"These are the chosen run's settings. The study was saved with other roles.", false,
                                   "Use the saved settings", [this, id, saved] {
                                       showSource(id);
                                       setExperiment(saved);
                                       emit announced({});
                                   }});
            if (opened) opened(id);
        });
}

void Session::recoverStudy(const std::string& path, const Opened& opened) {
    openStudy(path, [this, opened](SourceId id) {
        Source& own = edit(id);
        own.name = QFileInfo(own.name).completeBaseName();
        own.studyPath.clear();
        ++own.changes;
        noteWorkChanged();
        notify(id, {&Session::sourcesChanged});
        opened(id);
    });
}

void Session::saveStudy(const std::string& path, const Step& saved) {
    if (checkOutput(path)) queueSave(path, saved, {});
}

void Session::saveStudyInPlace(const Step& saved, const Step& refused) {
    queueSave({}, saved, refused);
}

void Session::queueSave(const std::optional<std::string>& newPath, const Step& saved, const Step& refused) {
    work(m_current).saving.add({}, [this, id = m_current, newPath, saved, refused](Job& job) {
        const Source& own = source(id);
        const std::string path = newPath.value_or(own.studyPath);
        job.start(
            "Saving " + QFileInfo(qs(path)).fileName(),
            [study = own.study(), path, isNew = newPath.has_value(),
             known = own.studyStamp](const core::Control& control) -> std::optional<core::FileStamp> {
                try {
                    return core::saveStudy(study, path, control, isNew ? core::FileStamp::of(path) : known);
                } catch (const core::StudyChangedError&) {
                    return std::nullopt;
                }
            },
            [this, id, path, changes = own.changes, saved, refused](const std::optional<core::FileStamp>& stamp) {
                if (stamp) {
                    edit(id).studyPath = path;
                    edit(id).studyStamp = *stamp;
                    edit(id).savedChanges = changes;
                    emit announced({"Saved " + qs(path) + '.'});
                } else {
                    emit announced(
                        {qs(path) + " has been changed from elsewhere. Choose another name to keep both.", true});
                }
                // Later, since it may close the source, and with it the queue that is calling.
                if (const Step& next = stamp ? saved : refused)
                    QMetaObject::invokeMethod(this, Step(next), Qt::QueuedConnection);
            });
    });
}

void Session::setPrediction(const core::PredictionChoices& choices) {
    if (isEmpty()) return;
    if (std::exchange(edit(m_current).prediction, choices) != choices) ++edit(m_current).changes;
    emit predictionChanged();
}

void Session::setFigureStyles(const core::FigureStyles& styles) {
    if (!isEmpty() && std::exchange(edit(m_current).figures, styles) != styles) ++edit(m_current).changes;
}

void Session::setReportText(const core::ReportText& text) {
    if (!isEmpty() && std::exchange(edit(m_current).report, text) != text) ++edit(m_current).changes;
}

bool Session::checkOutput(const std::string& path) {
    const bool isInput = std::ranges::any_of(m_sources, [&](const Source& each) { return isInputOf(each, path); });
    if (isInput) emit announced({qs(path) + " is open as input, so it is not replaced. Choose another name.", true});
    return !isInput;
}

} // namespace ui
