// The sources of a Session. The rest of it is in session_runs.cpp and session_studies.cpp.

#include "ui/session/session.h"

#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "ui/widgets/widgets.h"

#include <QDir>

namespace ui {
namespace {

QString nameOf(const core::Strings& paths) {
    const QString first = QDir(qs(paths.front())).dirName();
    return paths.size() == 1 ? first : QString("%1 and %2 more").arg(first).arg(paths.size() - 1);
}

/// With the dataset that its roles give, or the problem with them.
Source withRolesApplied(Source source) {
    try {
        source.dataset =
            std::make_shared<const core::Dataset>(core::makeDataset(source.table, source.experiment.roles));
        source.problem.clear();
    } catch (const core::InputError& error) {
        source.dataset = nullptr;
        source.problem = qs(error.what());
    }
    return source;
}

core::SharedTable read(const Source& source, const core::Control& control) {
    return std::make_shared<const core::Table>(
        core::readTable(source.paths, core::readOptionsFor(source.reading, source.experiment.roles), control));
}

} // namespace

Session::Session() {
    connect(&m_jobs, &Jobs::failed, this, [this](const Failure& failure) { emit announced({failure.message, true}); });
    connect(&m_training, &Job::runningChanged, this, &Session::runningChanged);
    connect(&m_training, &Job::stopped, this, [this] { showPartial(nullptr); });
}

void Session::open(Source draft, const std::function<void()>& opened) {
    if (draft.name.isEmpty()) draft.name = nameOf(draft.paths);
    m_reading.onFailure = [this, draft](const Failure& failure) { emit readingFailed(draft, failure.message, false); };
    m_reading.start(
        "Reading " + draft.name,
        [draft](const core::Control& control) {
            Source source = draft;
            source.table = read(source, control);
            return withRolesApplied(std::move(source));
        },
        [this, opened](Source source) {
            addSource(std::move(source));
            if (opened) opened();
        });
}

void Session::addSource(Source added) {
    m_sources.push_back(std::move(added));
    emit announced({});
    switchTo(m_sources.size() - 1);
    emit pageRequested(source().runs.empty() ? "Data" : "Summary");
}

void Session::showSource(std::size_t index) {
    if (index != m_current) switchTo(index);
}

void Session::closeSource() {
    if (isEmpty()) return;
    if (m_trainingSource == m_current) m_training.stop();
    if (m_trainingSource > m_current) --m_trainingSource;
    m_sources.erase(m_sources.begin() + std::ptrdiff_t(m_current));
    switchTo(m_current == 0 ? 0 : m_current - 1);
}

void Session::switchTo(std::size_t index) {
    m_reading.stop();
    m_roles.stop();
    m_current = index;
    m_task.reset();
    if (!isEmpty() && !source().dataset) applyRoles();
    emit sourcesChanged();
    emit tableChanged();
    emit datasetChanged();
    emit experimentChanged();
    emit runsChanged();
    emit sceneChanged();
    emit selectionChanged(nullptr);
    emit findingsChanged();
}

void Session::reread(const core::ReadOptions& reading, bool quietly) {
    Source draft = source();
    draft.reading = reading;
    m_reading.onFailure = [this, draft](const Failure& failure) { emit readingFailed(draft, failure.message, true); };
    m_reading.start(
        quietly ? "" : "Reading " + draft.name, [draft](const core::Control& control) { return read(draft, control); },
        [this, reading, quietly](core::SharedTable table) {
            current().reading = reading;
            if (!quietly) {
                select({});
                emit announced({});
            }
            replaceTable(std::move(table));
        });
}

void Session::replaceTable(core::SharedTable table) {
    current().table = std::move(table);
    applyRoles();
    emit tableChanged();
}

void Session::setFollowed(bool followed) {
    current().followed = followed;
}

void Session::setExperiment(const core::Experiment& experiment) {
    if (isEmpty() || experiment == source().experiment) return;
    const bool rolesDiffer = experiment.roles != source().experiment.roles;
    current().experiment = experiment;
    if (rolesDiffer) applyRoles();
    emit experimentChanged();
}

void Session::applyRoles() {
    m_roles.start(
        {},
        [draft = Source{.table = source().table, .experiment = source().experiment}](const core::Control&) {
            return withRolesApplied(draft);
        },
        [this](const Source& applied) {
            current().dataset = applied.dataset;
            current().problem = applied.problem;
            emit datasetChanged();
        });
}

void Session::select(core::Selection rows, const QObject* origin) {
    if (isEmpty() || rows.isSameAs(selection())) return;
    current().selection = std::move(rows);
    emit selectionChanged(origin);
}

} // namespace ui
