#include "ui/shell/opening.h"

#include "core/base/atomic_file.h"
#include "core/study/study_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/tune_window.h"
#include "ui/shell/lessons.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

#include <fmt/core.h>

namespace ui {
namespace {

constexpr qsizetype mostRecentFiles = 8;

} // namespace

std::span<const Example> examples() {
    static constexpr std::array all{
        Example{"matmul_cpu.json.gz", "Tuning a matrix product", "3,000 measured trials to rank."},
        Example{"breast_cancer.csv", "Breast cancer", "569 biopsies in two classes."},
        Example{"wine.csv", "Wine", "178 wines from three growers."},
        Example{"digits.csv", "Handwritten digits", "1,797 images of 8 × 8 pixels."},
        Example{"diabetes.csv", "Diabetes", "442 patients, and a number to predict."},
        Example{"churn.csv", "Customer churn", "Made-up customers: whom to call?",
                [](core::Experiment& experiment) {
                    experiment.roles.id = "customer_id";
                    experiment.model.learner = "linear";
                    experiment.decision = {.falseAlarmCost = 20, .missCost = 100};
                },
                "churn_new.csv"},
        Example{"demand.csv", "Daily demand", "A made-up bakery: how much to bake?",
                [](core::Experiment& experiment) {
                    experiment.roles.time = "date";
                    experiment.decision.interval = 0.9;
                },
                "demand_next_month.csv"},
    };
    return all;
}

std::string unpackExample(const QString& file) {
    QFile packed(":/examples/" + file);
    if (!packed.open(QIODevice::ReadOnly))
        throw core::RunError(fmt::format("There is no example {}.", core::inQuotes(file.toStdString())));
    std::string path =
        (QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/examples/" + file).toStdString();
    core::writeFile(path, packed.readAll().toStdString());
    return path;
}

void openExample(Session& session, const Example& example) {
    Job::detached(session.jobs())
        ->start(
            {},
            [example](const core::Control&) {
                Source draft{.paths = {unpackExample(example.file)}};
                if (example.prepare) example.prepare(draft.experiment);
                if (example.newRows)
                    draft.prediction = {.rows = core::PredictionChoices::Rows::OfFiles,
                                        .files = {unpackExample(example.newRows)}};
                return draft;
            },
            [&session](const Source& draft) {
                session.open(draft, [&session](SourceId id) {
                    session.run(id);
                    if (session.source().id == id) emit session.pageRequested("Summary");
                });
            });
}

void openPaths(Session& session, const core::Strings& all) {
    core::Strings paths;
    for (const std::string& path : all) {
        if (core::isStudy(path))
            session.openStudy(path, [path](SourceId) { rememberFile(qs(path)); });
        else if (path.ends_with(core::lessonExtension))
            openLessonFile(session, path);
        else if (core::caseKey(path).ends_with(".toml"))
            openSpace(session, path);
        else
            paths.push_back(path);
    }
    if (paths.empty()) return;
    session.open({.paths = paths}, [paths](SourceId) {
        for (const std::string& path : paths) rememberFile(qs(path));
    });
}

void askAndOpenFiles(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Open tables, logs or studies", {},
                   [&session](const core::Strings& paths) { openPaths(session, paths); });
}

void askAndOpenFolder(Session& session, QWidget* parent) {
    askFolder(parent, "Open a folder of parts or logs",
              [&session](const std::string& path) { openPaths(session, {path}); });
}

QStringList recentFiles() {
    return QSettings().value("recent").toStringList();
}

void rememberFile(const QString& path) {
    QStringList recent = QStringList{QFileInfo(path).absoluteFilePath()} + recentFiles();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, mostRecentFiles));
}

} // namespace ui
