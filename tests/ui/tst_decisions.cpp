// Thresholds and prediction intervals in the window.

#include "core/io/formats.h"
#include "core/models/model_file.h"
#include "core/validation/decision_notes.h"
#include "tests/support/window_driver.h"

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QTableView>

using namespace core;
using namespace test;

namespace {

const Column& columnIn(const Table& table, const std::string& name) {
    return table.columns[table.require(name)];
}

} // namespace

class TestDecisionsInWindow : public QObject {
    Q_OBJECT

private slots:
    void fromCostsToAListOfCustomers() {
        const Scratch scratch;
        Window app;
        app.click("Customer churn");
        app.showPage("Threshold");
        app.snap("threshold");
        app.showPage("Summary");
        app.type("False alarm", "10");
        app.type("Miss", "90");
        app.run();
        VERIFY_CONTAINS(app.text("verdict"), "linear beats guessing the cheaper class: cost per row");
        VERIFY_CONTAINS(app.text("verdictNotes"), "With a false alarm at 10 and a miss at 90");
        VERIFY_NEAR(thresholdOf(app.currentRun()).value, 0.1, 0.05);
        app.snap("churn_summary");
        const Numbers confusion = app.figure("confusion").grid->values;
        VERIFY_NEAR(app.currentRun().scores.at(Metric::ExpectedCost), (10 * confusion[1] + 90 * confusion[2]) / 2000,
                    1e-9);

        app.showPage("Threshold");
        QCOMPARE(app.figure("threshold").grid->values, confusion);
        VERIFY_NEAR(app.figure("expected_cost").series.back().y[0], app.currentRun().scores.at(Metric::ExpectedCost),
                    1e-9);
        VERIFY_NEAR(app.figure("lift").series.back().y[0],
                    confusion[3] / (confusion[1] + confusion[3]) * 2000 / (confusion[2] + confusion[3]), 1e-9);

        app.showPage("Predict");
        VERIFY_CONTAINS(app.text("predictionNote"), "churn_new.csv");
        app.click("predictAgain");
        app.click("saveModel");
        app.answerFileDialog(scratch.path("model.json"));
        const double threshold = loadModel(scratch.path("model.json"))->card().decision.threshold.value().value;
        VERIFY_NEAR(threshold, 0.1, 0.05);
        app.type("filter", "prediction = yes");
        app.snap("churn_list");
        app.find("predictions").findChild<QAbstractButton*>("save")->click();
        app.answerFileDialog(scratch.path("call.csv"));

        // The list has just those customers whom the saved model puts above its threshold.
        QCOMPARE(runProgram({"predict", scratch.path("model.json"), examplePath("churn_new.csv"), "--out",
                             scratch.path("all.csv")})
                     .status,
                 0);
        const Table all = readTable({scratch.path("all.csv")});
        const Table customers = readTable({examplePath("churn_new.csv")});
        Strings expected;
        for (std::size_t row = 0; row < all.rows(); ++row)
            if (columnIn(all, "p_yes").values[row] > threshold)
                expected.push_back(columnIn(customers, "customer_id").text(row));
        const Table list = readTable({scratch.path("call.csv")});
        Strings listed;
        for (std::size_t row = 0; row < list.rows(); ++row) listed.push_back(columnIn(list, "customer_id").text(row));
        QCOMPARE(listed, expected);
        QVERIFY(listed.size() > 60 && listed.size() < 180);
    }

    void theSliderPreviewsUntilItIsRun() {
        Window app;
        app.open(examplePath("breast_cancer.csv"));
        app.type("Rounds", "5");
        app.run();
        app.showPage("Threshold");
        QVERIFY(!app.shows("useThreshold") && app.shows("roc"));
        app.find<QSlider>("thresholdSlider").setValue(20);
        app.settle();
        VERIFY_CONTAINS(app.text("thresholdNote"), "This is a preview");
        app.snap("threshold_preview");
        const Numbers previewed = app.figure("threshold").grid->values;
        app.click("useThreshold");
        QCOMPARE(app.find<QLineEdit>("Threshold").text(), "0.2");
        QVERIFY(!app.shows("useThreshold"));
        app.choose("positiveClass", "benign");
        app.click("endPreview");
        QCOMPARE(app.figure("threshold").grid->values, previewed);
        app.showPage("Summary");
        QCOMPARE(app.figure("confusion").grid->values, previewed);
    }

    void settingsAreCheckedAndFollowTheKind() {
        Window app;
        app.open(examplePath("churn.csv"));
        QVERIFY(!app.shows("Interval"));
        app.type("Threshold", "0.05");
        QCOMPARE(app.session.source().experiment.decision.threshold, 0.05);
        app.type("Miss", "5");
        app.run();
        VERIFY_CONTAINS(app.banner(), "Settings > False alarm");
        app.choose("Target", "monthly_charge");
        QVERIFY(app.session.source().experiment.decision == DecisionSettings{});
        QVERIFY(app.shows("Interval") && !app.shows("Miss"));
        app.choose("Target", "contract");
        for (const QLabel* label : app.find("settings").findChildren<QLabel*>())
            QVERIFY(label->text() != "DECISION" || !label->isVisible());
    }

    void intervalsHaveAPageOfTheirOwn() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.choose("Model", "linear");
        app.run();
        QVERIFY(!app.pages().contains("Intervals"));
        app.type("Interval", "0.9");
        app.run();
        app.showPage("Intervals");
        VERIFY_CONTAINS(app.text("intervalNote"), "The 90% prediction intervals hold");
        const Sheet slices = app.sheet("coverage_by_slice");
        VERIFY_NEAR(double(app.figure("intervals").series.back().x.size()),
                    442 * (1 - std::get<double>(slices.cell(0, 2))), 1e-9);
        app.snap("intervals");
        app.find<ui::SheetView>("coverage_by_slice").view()->selectRow(1);
        QCOMPARE(double(app.session.selection().count()), std::get<double>(slices.cell(1, 1)));
    }
};

QTEST_MAIN(TestDecisionsInWindow)
#include "tst_decisions.moc"
