#include "core/base/random.h"
#include "tests/support/window_driver.h"

#include <QAbstractButton>
#include <QTableView>

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// Customers `from` up to `to`. Those who call often tend to leave; from `labelled` on, that is not known yet.
std::string customers(int from, int to, int labelled) {
    std::string text = "customer,calls,plan,months,left\n";
    for (int row = from; row < to; ++row) {
        Random random(1, {std::uint64_t(row)});
        const std::size_t calls = random.below(10);
        const bool left = calls + random.below(5) + (row % 3 == 0 ? 2 : 0) > 9;
        text += fmt::format("{:04},{},{},{},{}\n", row, calls, row % 3 == 0 ? "monthly" : "yearly", random.below(60),
                            row >= labelled ? ""
                            : left          ? "yes"
                                            : "no");
    }
    return text;
}

void openCustomers(Window& app, const std::string& path) {
    app.open(path);
    Experiment experiment = app.session.source().experiment;
    experiment.roles.id = "customer";
    app.session.setExperiment(experiment);
    app.settle();
    app.choose("Model", "linear");
    app.showPage("Predict");
}

void saveInView(Window& app, const std::string& path) {
    app.find("predictions").findChild<QAbstractButton*>("save")->click();
    app.answerFileDialog(path);
}

} // namespace

class TestPredict : public QObject {
    Q_OBJECT

private slots:
    void predictsExplainsAndScoresAFile() {
        const Scratch scratch;
        Window app;
        openCustomers(app, scratch.write("old.csv", customers(0, 300, 300)));
        VERIFY_CONTAINS(app.text("predictionSummary"), "Which rows");
        QVERIFY(!app.shows("predictions") && !app.shows("predictUnlabelled"));
        app.snap("predict_asks");
        const std::string rows = scratch.write("new.csv", customers(300, 360, 360));
        app.click("predictFile");
        app.answerFileDialog(rows);
        VERIFY_CONTAINS(app.text("predictionSummary"), "60 rows of new.csv");
        QCOMPARE(app.sheet("predictions").header,
                 (Strings{"row", "customer", "prediction", "p_no", "p_yes", "left", "calls", "plan", "months"}));
        QCOMPARE(app.sheet("predictions").cell(0, 1), Cell("0300"));
        const Sheet all = app.sheet("predictions");
        const auto right = std::ranges::count_if(allIndices(60),
                                                 [&](std::size_t row) { return all.cell(row, 2) == all.cell(row, 5); });
        VERIFY_CONTAINS(app.text("predictionNote"), fmt::format("accuracy {:.1f}% against", 100 * double(right) / 60));
        QVERIFY(app.shows("prediction_scores") && !app.shows("predictionWarnings"));
        app.snap("predict_scored");

        app.type("filter", "prediction = yes");
        const Sheet flagged = app.sheet("predictions");
        QVERIFY(flagged.rows > 0 && flagged.rows < 30);
        app.find<ui::SheetView>("predictions").view()->selectRow(0);
        app.settle();
        VERIFY_CONTAINS(app.text("predictionStory"), "customer: " + std::get<std::string>(flagged.cell(0, 1)));
        VERIFY_CONTAINS(app.figure("contributions").y.labels.at(0), "calls = ");
        app.snap("predict");
        saveInView(app, scratch.path("flagged.csv"));
        VERIFY_CONTAINS(app.banner(), counted(flagged.rows, "row"));

        app.click("withColumns");
        saveInView(app, scratch.path("window.csv"));
        app.click("saveModel");
        app.answerFileDialog(scratch.path("model.json"));
        const Json json = runProgram({"predict", scratch.path("model.json"), rows, "--row", "3", "--json", "--out",
                                      scratch.path("command.csv")})
                              .json();
        QCOMPARE(readFile(scratch.path("window.csv")), readFile(scratch.path("command.csv")));
        QVERIFY(json.at("metrics").at("auc") > 0.8 && !json.at("contributions").empty());
        QVERIFY(!app.session.checkOutput(rows));
    }

    void saysWhenItsAnswerIsStaleOrFlattering() {
        const Scratch scratch;
        Window app;
        openCustomers(app, scratch.write("all.csv", customers(0, 230, 200)));
        app.click("predictAll");
        VERIFY_CONTAINS(app.text("predictionWarnings"), "trained on these rows");
        app.click("predictUnlabelled");
        QCOMPARE(app.sheet("predictions").rows, 30U);
        QCOMPARE(app.sheet("predictions").cell(0, 1), Cell("0200"));
        QVERIFY(!app.shows("prediction_scores") && !app.shows("predictAgain"));
        app.choose("Model", "xgboost");
        VERIFY_CONTAINS(app.text("predictionWarnings"), "have changed");
        app.click("predictAgain");
        VERIFY_CONTAINS(app.text("predictionSummary"), "xgboost predicted 30 rows");
        const std::string summary = app.text("predictionSummary");
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.settle();

        app.click("predictFile");
        app.answerFileDialog(examplePath("wine.csv"));
        VERIFY_CONTAINS(app.text("predictionWarnings"), "\"calls\"");
        QVERIFY(!app.shows("predictions"));
        app.snap("predict_failed");

        app.open(scratch.path("a.foldsight"));
        app.showPage("Predict");
        app.click("predictAgain");
        QCOMPARE(app.text("predictionSummary"), summary);
    }

    void drawsAForecastAndKeepsItThroughARun() {
        Window app;
        app.open(examplePath("demand.csv"));
        Experiment experiment = app.session.source().experiment;
        experiment.roles.time = "date";
        experiment.model = {.learner = "linear"};
        experiment.decision.interval = 0.9;
        app.session.setExperiment(experiment);
        app.showPage("Predict");
        app.click("predictFile");
        app.answerFileDialog(examplePath("demand_next_month.csv"));
        const Sheet sheet = app.sheet("predictions");
        const Series& line = app.figure("forecast").series.at(0);
        QCOMPARE(line.x.size(), sheet.rows);
        QCOMPARE(sheet.header.at(4), "high");
        QCOMPARE(Cell(line.high.at(7)), sheet.cell(7, 4));
        app.snap("predict_forecast");
        app.run();
        QVERIFY(!app.shows("predictAgain"));
        app.find<ui::SheetView>("predictions").view()->selectRow(6);
        app.settle();
        VERIFY_CONTAINS(joined(app.figure("contributions").y.labels, " "), "date = 2025-06-07");
        app.snap("predict_forecast_row");
    }

    void judgesPredictionsFromTheWelcomePage() {
        const Scratch scratch;
        const std::string path = scratch.write("theirs.csv", "y_true,age,y_pred\n0.5,31,1.5\n1.5,45,2.5\n2.5,52,1.5\n");
        Window app;
        app.snap("welcome_judge");
        app.click("judgePredictions");
        app.answerFileDialog(path);
        QCOMPARE(app.currentRun().scores.at(Metric::Rmse), 1.0);
        VERIFY_CONTAINS(app.banner(), R"(Took "y_pred" for the predictions and "y_true" for the truth)");
        app.snap("judged");
        const Json json = runProgram({"score", path, "--json"}).json();
        QCOMPARE(json.at("metrics").at("rmse").get<double>(), 1.0);
        VERIFY_CONTAINS(json.at("warnings").dump(), "--prediction");
    }
};

QTEST_MAIN(TestPredict)
#include "tst_predict.moc"
