// The models in the window and on the command line: the default, what they show, and one that this release lacks.

#include "core/models/unparsed_model.h"
#include "tests/study/runs.h"
#include "tests/support/window_driver.h"

#include <QComboBox>
#include <QSettings>

using namespace core;
using namespace test;

namespace {

/// As a later release might save it.
Study studyOfUnknownLearner() {
    Study study = studyOf(tableAt(examplePath("wine.csv")));
    Run run = *study.runs.front().run;
    run.experiment.model = study.experiment.model = {"oracle", 3, {{"insight", "2"}}};
    const SharedRun known = runExperiment(study.table, {.folds = 3, .model = {"linear"}});
    for (SharedFold& fold : run.folds) {
        std::string bytes = known->folds.front()->model->serialise();
        FoldResult changed = *fold;
        changed.model =
            std::make_shared<UnparsedModel>(fold->model->card(), bytes.replace(bytes.find("linear"), 6, "oracle"));
        fold = std::make_shared<const FoldResult>(changed);
    }
    study.runs.front().run = std::make_shared<const Run>(run);
    study.runs.push_back(Study::of(known, {}).runs.front());
    study.runs.back().name = "known";
    study.chosenRun = 0;
    return study;
}

} // namespace

class TestModelsInUse : public QObject {
    Q_OBJECT

private slots:
    void autoIsTheDefaultOnTablesAndShowsItsMembers() {
        Window app;
        QSettings().remove("autoByDefault");
        app.open(examplePath("matmul_cpu.json.gz"));
        QCOMPARE(app.find<QComboBox>("Model").currentText(), "cost");
        app.open(examplePath("wine.csv"));
        QCOMPARE(app.find<QComboBox>("Model").currentText(), "auto");
        QCOMPARE(app.session.source().study().experiment.model.learner, "auto");
        app.type("Folds", "2");
        app.choose("effort", "quick");
        app.run();
        app.showPage("Model");
        app.snap("auto_members");
        const Sheet members = app.sheet("model_summary");
        const Json printed = runProgram({"cv", examplePath("wine.csv"), "--folds", "2", "--model", "auto", "--param",
                                         "effort=quick", "--json"})
                                 .json()["members"];
        QCOMPARE(printed.size(), members.rows);
        double weights = 0;
        for (std::size_t row = 1; row < members.rows; ++row) {
            QCOMPARE(std::get<std::string>(members.cell(row, 0)), printed[row]["member"].get<std::string>());
            QCOMPARE(std::get<double>(members.cell(row, 2)), printed[row]["inner_log_loss"].get<double>());
            weights += std::get<double>(members.cell(row, 3));
        }
        QCOMPARE(weights, 1.0);
        VERIFY_CONTAINS(app.text("modelNote"), "temperature");
    }

    void linearShowsItsCoefficients() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.run();
        QVERIFY(!app.pages().contains("Model"));
        app.choose("Model", "linear");
        app.run();
        app.showPage("Model");
        app.snap("linear_coefficients");
        QCOMPARE(app.sheet("model_summary").rows, 11);
        QVERIFY(std::ranges::count(app.figure("model").y.labels, "bmi") == 1);
        const Outcome trained = runProgram({"train", examplePath("diabetes.csv"), "--model", "linear"});
        VERIFY_CONTAINS(trained.output, "Trained linear on 442 rows.\n\nCoefficients");
    }

    void aStudyOfAnUnknownLearnerOpens() {
        const Scratch scratch;
        const std::string path = scratch.path("later.foldsight");
        saveStudy(studyOfUnknownLearner(), path);
        Window app;
        app.open(path);
        QCOMPARE(app.currentRun().modelName(), "oracle");
        for (const QString& page : app.pages()) app.showPage(page);
        app.showPage("Summary");
        VERIFY_CONTAINS(app.text("verdict"), "oracle beats");
        VERIFY_CONTAINS(app.text("runWarnings"), "cannot use the run's saved models");
        app.run();
        VERIFY_CONTAINS(app.banner(), "There is no model \"oracle\"");

        QCOMPARE(runProgram({"compare", path}).status, 0);
        QCOMPARE(runProgram({"export", path, "--out", scratch.path("report")}).status, 0);
        VERIFY_CONTAINS(runProgram({"explain", path, "--run", "1"}).errors, "cannot use the run's saved models");
    }
};

QTEST_MAIN(TestModelsInUse)
#include "tst_models.moc"
