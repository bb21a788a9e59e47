// Dated rows and test files in the window.

#include "tests/support/window_driver.h"
#include "ui/shell/opening.h"

#include <QAbstractButton>
#include <QTableView>

using namespace core;
using namespace test;

namespace {

Strings columnsListedIn(Window& app) {
    const QAbstractItemModel& model = *app.find<QTableView>("columns").model();
    Strings names;
    for (int row = 0; row < model.rowCount(); ++row)
        names.push_back(model.index(row, 0).data().toString().toStdString());
    return names;
}

/// The header of the daily demand, and its days from `first` up to `end`.
std::string demandBetween(std::string_view first, std::string_view end) {
    const std::string all = readFile(examplePath("demand.csv"));
    return all.substr(0, all.find('\n') + 1) + all.substr(all.find(first), all.find(end) - all.find(first));
}

} // namespace

class TestTimeInWindow : public QObject {
    Q_OBJECT

private slots:
    void goesFromRollingValidationToNextMonth() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("demand.csv"));
        app.type("Interval", "0.9");
        app.type("Rounds", "20");
        app.run();
        app.showPage("Summary");
        VERIFY_CONTAINS(app.text("runWarnings"), "the folds are shuffled");
        VERIFY_CONTAINS(app.text("verdictNotes"), "expect the rolling figure");
        QVERIFY(!app.pages().contains("Time"));
        app.snap("time_warning");

        app.click("inTimeOrder");
        VERIFY_CONTAINS(app.text("verdict"), "5 rolling folds");
        QVERIFY(!app.shows("runWarnings") && !app.shows("inTimeOrder"));
        QVERIFY(app.currentRun().scores.at(Metric::R2) > 0.6);
        app.type("Gap", "7");
        app.click("Compare splits");
        app.run();
        const Run& run = app.currentRun();
        QCOMPARE(run.folds.front()->samples.front() - run.folds.front()->trainedCount(*run.data), 7U);

        app.showPage("Time");
        const Figure& overTime = app.figure("over_time");
        QVERIFY(overTime.x.dates && overTime.series.front().low == run.rows.low && !run.rows.low.empty());
        QCOMPARE(app.sheet("stretch_table").header, (Strings{"from", "to", "rows", "error", "bias", "coverage"}));
        QCOMPARE(app.sheet("stretch_table").cell(4, 1), Cell("2025-05-31"));
        QCOMPARE(overTime.series.front().x.back() - overTime.x.low, 119);
        app.snap("time");
        app.showPage("Data");
        QCOMPARE(columnsListedIn(app).at(6), "weekday(date)");
        app.snap("time_columns");
        app.showPage("Features");
        QCOMPARE(app.figure("importance").y.labels.front(), "weekday(date)");

        app.showPage("Predict");
        app.click("predictFile");
        app.answerFileDialog(examplePath("demand_next_month.csv"));
        QVERIFY(!app.shows("predictionWarnings"));
        app.find<ui::SheetView>("predictions").view()->selectRow(6);
        app.settle();
        QCOMPARE(app.figure("contributions").y.labels.front(), "date = 2025-06-07");
        app.snap("time_predict");
        app.click("withColumns");
        app.find("predictions").findChild<QAbstractButton*>("save")->click();
        app.answerFileDialog(scratch.path("june.csv"));
        const SharedTable june = tableOf(readFile(scratch.path("june.csv")));
        QCOMPARE(june->columnNames(), (Strings{"row", "date", "prediction", "low", "high"}));
        QCOMPARE(june->columns[1].text(29), "2025-06-30");
        for (std::size_t row = 0; row < june->rows(); ++row)
            QVERIFY(std::ranges::is_sorted(
                Numbers{0, june->columns[3].values[row], june->columns[2].values[row], june->columns[4].values[row]}));

        app.session.saveStudy(scratch.path("demand.foldsight"));
        app.settle();
        const Scores scores = run.scores;
        app.open(scratch.path("demand.foldsight"));
        QVERIFY(app.currentRun().scores == scores && app.pages().contains("Time"));
        app.showPage("Time");
        QVERIFY(!app.shows("earlierData"));
    }

    void theExampleComesWithItsTimeAndNextMonth() {
        Window app;
        ui::openExample(app.session,
                        *std::ranges::find(ui::examples(), std::string_view("demand.csv"), &ui::Example::file));
        app.settle();
        VERIFY_CONTAINS(app.text("verdict"), "beats guessing the mean");
        QVERIFY(app.currentRun().experiment.split == Split::Rolling);
        app.showPage("Predict");
        app.click("predictAgain");
        QCOMPARE(app.sheet("predictions").rows, 30U);

        app.choose("Time", "none");
        app.showPage("Data");
        QCOMPARE(columnsListedIn(app).back(), "loaves");
    }

    void judgesOnATestFile() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("past.csv", demandBetween("2022-06-01", "2024-12-04")));
        app.choose("Time", "date");
        app.type("Rounds", "20");
        app.click("chooseTestFile");
        app.answerFileDialog(scratch.write("winter.csv", demandBetween("2024-12-01", "2025-03-01")));
        QVERIFY(!app.shows("Split") && !app.shows("Folds"));
        app.run();
        app.showPage("Summary");
        VERIFY_CONTAINS(app.text("verdict"), "on the test file");
        VERIFY_CONTAINS(app.text("runWarnings"), "3 rows are in the training data too");
        app.snap("test_file_summary");
        for (const QString& page : app.pages()) {
            app.showPage(page);
            QVERIFY2(app.banner().empty() && !app.shows("earlierData"), qPrintable(page));
        }

        app.showPage("Test file");
        QCOMPARE(app.sheet("shifts").cell(0, 0), Cell("temperature"));
        app.snap("test_file");
        app.find<ui::SheetView>("shifts").view()->selectRow(3);
        app.settle();
        QCOMPARE(Cell(app.figure("shift").x.title), app.sheet("shifts").cell(3, 0));
        app.snap("test_file_categories");
        app.showPage("Rows");
        QCOMPARE(app.sheet("row_table").rows, 90U);
        app.showPage("Test file");
        app.click("selectShared");
        app.showPage("Rows");
        QCOMPARE(app.sheet("row_table").rows, 3U);

        app.click("removeTestFile");
        app.run();
        QVERIFY(app.currentRun().experiment.split == Split::Rolling && !app.pages().contains("Test file"));
    }
};

QTEST_MAIN(TestTimeInWindow)
#include "tst_time.moc"
