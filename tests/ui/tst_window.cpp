#include "core/models/model_file.h"
#include "core/report/tables.h"
#include "tests/support/window_driver.h"
#include "ui/plots/picking.h"
#include "ui/shell/opening.h"
#include "ui/tables/columns_table.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>
#include <QXmlStreamReader>

#include <fmt/core.h>

#include <fstream>

using namespace core;
using namespace test;

namespace {

void triggerIn(QWidget& card, const QString& text) {
    for (QAction* action : card.findChild<QMenu*>()->actions())
        if (action->text() == text) action->trigger();
}

Strings seriesNames(const Figure& figure) {
    Strings names;
    for (const Series& series : figure.series) names.push_back(series.name);
    return names;
}

} // namespace

class TestWindow : public QObject {
    Q_OBJECT

private slots:
    void opensRunsStopsRunsExportsAndClosesInMidRun() {
        const Scratch scratch;
        Window app;
        app.click("open");
        app.answerFileDialog(examplePath("diabetes.csv"));
        QCOMPARE(app.sheet("data").rows, 442U);

        app.type("Rounds", "10000000");
        app.click("run", false);
        Window::waitFor([&] { return app.session.jobs().foremost()->progress() > 0; });
        app.click("stop");
        QCOMPARE(app.text("status"), "Stopped.");
        QVERIFY(app.session.source().runs.empty());
        QCOMPARE(app.banner(), "");

        app.type("Rounds", "10");
        app.run();
        VERIFY_CONTAINS(app.text("verdict"), "xgboost beats guessing the mean");
        app.showPage("Rows");
        QTest::mouseClick(app.find("row_table").findChild<QAbstractButton*>("save"), Qt::LeftButton);
        app.answerFileDialog(scratch.path("table"));
        const Outcome command =
            runProgram({"cv", examplePath("diabetes.csv"), "--rounds", "10", "--out", scratch.path("cv")});
        QCOMPARE(command.status, 0);
        QCOMPARE(readFile(scratch.path("table.csv")), readFile(scratch.path("cv/rows.csv")));

        app.session.saveStudy(scratch.path("kept.foldsight"));
        app.type("Rounds", "10000000");
        app.click("run", false);
        Window::waitFor([&] { return app.session.jobs().foremost()->progress() > 0; });
        QVERIFY(!app.window.close());
        app.click("stopWork", false);
        Window::waitFor([&] { return !app.window.isVisible(); });
        QVERIFY(!app.session.isRunning());
    }

    void showsEveryPageOfEveryKind_data() {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QString>("agreement");
        QTest::newRow("ranking") << "Tuning a matrix product" << "predicted_against_true";
        QTest::newRow("binary") << "Breast cancer" << "confusion";
        QTest::newRow("multiclass") << "Wine" << "confusion";
        QTest::newRow("regression") << "Diabetes" << "predicted_against_true";
    }

    void showsEveryPageOfEveryKind() {
        QFETCH(QString, example);
        QFETCH(QString, agreement);
        const std::string kind = QTest::currentDataTag();
        Window app;
        app.snap("welcome");
        app.click(example);
        QCOMPARE(kindNames(app.currentRun().data->kind), kind);
        VERIFY_CONTAINS(app.text("verdict"), kind == "ranking" ? "on later trials" : "5 shuffled folds");
        QCOMPARE(app.pages().contains("Recall"), kind == "ranking");
        QCOMPARE(app.pages().contains("Ranks"), kind == "ranking");
        if (kind == "ranking") app.choose("Model", "akg");
        app.type("Repeats", kind == "ranking" ? "1" : "3");
        app.run();
        for (const QString& page : app.pages()) {
            app.showPage(page);
            app.snap(fmt::format("{}_{}", kind, page.toLower().toStdString()));
        }
        app.showPage("Accuracy");
        for (const QString& name : {QString("folds"), QString("learning_curve"), agreement})
            QVERIFY(!app.figure(name).isEmpty());
        if (kind != "ranking") return;
        app.showPage("Recall");
        QCOMPARE(seriesNames(app.figure("recall")), (Strings{"1 cost", "Perfect", "Random", "2 akg"}));
        app.trigger("Dark theme");
        app.showPage("Ranks");
        QCOMPARE(seriesNames(app.figure("ranks")), (Strings{"1 cost", "2 akg", "Failed", "True best 32", "Perfect"}));
        app.snap("dark");
    }

    void plotsFillInAsFoldsFinish() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Repeats", "1000");
        app.click("run", false);
        Window::waitFor([&] { return app.shows("predicted_against_true"); });
        QVERIFY(app.session.isRunning());
        VERIFY_CONTAINS(app.text("verdict"), "So far");
        app.click("stop");
        QVERIFY(!app.shows("verdict"));
    }

    void badInputGivesABannerAndEarlierResultsStay() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "3");
        app.run();
        const std::string verdict = app.text("verdict");
        for (const std::string& path : {scratch.path("absent.csv"), scratch.write("empty.csv", ""),
                                        scratch.write("binary.csv", {"\x89PNG\0\0\1", 7})}) {
            app.open(path);
            VERIFY_CONTAINS(app.banner(), path);
        }
        app.type("Folds", "179");
        app.run();
        VERIFY_CONTAINS(app.banner(), "179 folds need at least as many rows");
        VERIFY_CONTAINS(app.banner(), "(Settings > Folds)");
        app.snap("banner");
        QCOMPARE(app.text("verdict"), verdict);

        app.open(scratch.write("one.csv", "x,y\n1,a\n2,a\n3,a\n4,a\n5,a\n"));
        app.run();
        VERIFY_CONTAINS(app.banner(), "every row has the class \"a\"");
        app.trigger("Close source");
        app.showPage("Summary");
        QCOMPARE(app.text("verdict"), verdict);
    }

    void rolesAndReadingCanBeOverridden() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("data.csv", "name,size,y\nab,1,0.5\ncd,gone,1.5\nef,3,2.5\ngh,4,3.5\n"));
        QAbstractItemModel& columns = *app.find<QTableView>("columns").model();
        const QAbstractItemModelTester tester(&columns);
        QCOMPARE(columns.index(2, ui::ColumnsModel::Role).data().toString(), "target");
        columns.setData(columns.index(0, ui::ColumnsModel::Role), "id");
        app.settle();
        QCOMPARE(app.session.source().dataset->features, Indices{1});

        app.run();
        VERIFY_CONTAINS(app.banner(), "read it as missing (Reading options > Also missing)");
        app.click("bannerAction");
        app.type("Also missing", "gone");
        app.click("read");
        app.showPage("Data");
        QCOMPARE(columns.index(1, ui::ColumnsModel::Missing).data().toString(), "1");
        app.choose("Target", "size");
        QCOMPARE(app.session.source().dataset->size(), 3U);
    }

    void warningsNameNeitherTheFileNorCommandLineOptions() {
        const Scratch scratch;
        std::string text = "plan,size,y\n";
        for (int row = 0; row < 30; ++row)
            text += fmt::format("{}{} kg,{}\n", row % 3 == 0 ? "PRO," : "Pro,", row % 7, row % 2);
        Window app;
        app.open(scratch.write("plans.csv", text));
        app.run();
        const std::string warnings = app.text("runWarnings");
        VERIFY_CONTAINS(warnings, R"(⚠ Column "plan": read "PRO" as "Pro")");
        VERIFY_CONTAINS(warnings, R"(⚠ Column "size": read as numbers)");
        QVERIFY2(warnings.find("--") == std::string::npos, warnings.c_str());
    }

    void followsAGrowingFile() {
        const Scratch scratch;
        const std::string path = scratch.write("log.csv", "tile,time\n1,0.5\n2,0.25\n");
        Window app;
        app.open(path);
        app.click("follow");
        std::ofstream(path, std::ios::app) << "4,0.125\n";
        Window::waitFor([&] { return app.sheet("data").rows == 3; });
        QCOMPARE(app.session.source().table->columns[1].values, (Numbers{0.5, 0.25, 0.125}));
    }

    void oneSelectionIsSharedByEveryView() {
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "3");
        app.run();
        app.showPage("Accuracy");
        const Indices cell = app.figure("confusion").grid->members[4];
        const QSize size = app.find("confusion").size();
        app.drag("confusion", {1, 1}, {1, 1});
        QCOMPARE(app.find("confusion").size(), size);
        QCOMPARE(app.session.selection().rows(), cell);
        app.showPage("Data");
        QCOMPARE(app.sheet("data").rows, cell.size());

        app.showPage("Rows");
        app.drag("rows", {0, 0.02}, {59.5, 1});
        QCOMPARE(app.session.selection().rows(), allIndices(59));
        QCOMPARE(app.sheet("row_table").rows, 59U);
        app.snap("selection");
        app.click("clearSelection");
        app.type("filter", "row >= 170 and row != 171");
        QCOMPARE(app.session.selection().rows(), (Indices{170, 172, 173, 174, 175, 176, 177}));
    }

    void tablesSortAndSelect() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        auto& table = app.find<ui::SheetView>("data");
        const QAbstractItemModelTester tester(table.view()->model());
        const int last = table.model().columnCount() - 1;
        table.view()->horizontalHeader()->setSortIndicator(last, Qt::DescendingOrder);
        app.settle();
        QCOMPARE(table.model().index(0, last).data().toString(), "346");
        QTest::mouseClick(table.view()->viewport(), Qt::LeftButton, {}, {20, 8});
        app.settle();
        QCOMPARE(app.session.selection().rows(), Indices{256});
    }

    void plotsHoverZoomAndSaveWithTheirTextIntact() {
        const Scratch scratch;
        std::string text = "x,y\n";
        for (int row = 0; row < 40; ++row) text += fmt::format("{}{}", row, row < 20 ? ",<b>x</b>\n" : ",=1+1\n");
        Window app;
        app.open(scratch.write("marked.csv", text));
        app.run();
        auto& plot = app.find<ui::PlotView>("confusion");
        const ui::Viewport view = plot.chart().viewport();
        VERIFY_CONTAINS(ui::pickAt(*plot.figure(), view, view.at(0, 0)).description, "True class: <b>x</b>");
        QTest::keyClick(plot.chart().widget(), Qt::Key_Plus);
        QVERIFY(plot.chart().viewport().x(1) > view.x(1));
        QTest::keyClick(plot.chart().widget(), Qt::Key_0);
        QCOMPARE(plot.chart().viewport().x(1), view.x(1));

        for (const char* entry : {"As PNG…", "As SVG…", "As PDF…", "Numbers as CSV…"}) {
            triggerIn(plot, entry);
            app.answerFileDialog(scratch.path("plot"));
        }
        QCOMPARE(QImage(scratch.path("plot.png").c_str()).size(), QSize(1600, 1040));
        QVERIFY(readFile(scratch.path("plot.pdf")).starts_with("%PDF"));
        VERIFY_CONTAINS(readFile(scratch.path("plot.csv")), "Rows,'=1+1,<b>x</b>,");
        QXmlStreamReader svg(QByteArray::fromStdString(readFile(scratch.path("plot.svg"))));
        QStringList words;
        while (!svg.atEnd())
            if (svg.readNext() == QXmlStreamReader::Characters) words << svg.text().toString();
        QVERIFY(!svg.hasError());
        for (const char* word : {"Confusion matrix", "True class", "<b>x</b>"}) QVERIFY2(words.contains(word), word);
    }

    void trainsPredictsAndJudgesGivenPredictions() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Rounds", "4");
        app.trigger("Train and save a model");
        app.answerFileDialog(scratch.path("model.json"));
        QCOMPARE(loadModel(scratch.path("model.json"))->card().roundsKept, 4U);
        app.trigger("Predict with a saved model");
        app.answerFileDialog(scratch.path("model.json"));
        app.click("predictAll");
        app.click("withColumns");
        app.find("predictions").findChild<QAbstractButton*>("save")->click();
        app.answerFileDialog(scratch.path("window.csv"));
        QCOMPARE(runProgram({"predict", scratch.path("model.json"), examplePath("diabetes.csv"), "--out",
                             scratch.path("command.csv")})
                     .status,
                 0);
        QCOMPARE(readFile(scratch.path("window.csv")), readFile(scratch.path("command.csv")));

        app.open(scratch.write("given.csv", "predicted,y\n1.5,0.5\n2.5,1.5\n1.5,2.5\n"));
        app.trigger("Judge the predictions in this table");
        QCOMPARE(app.currentRun().scores.at(Metric::Rmse), 1.0);
    }

    void remembersRecentFiles() {
        Window app;
        app.open(examplePath("wine.csv"));
        app.open(examplePath("absent.csv"));
        QCOMPARE(ui::recentFiles(), QStringList{examplePath("wine.csv").c_str()});
    }
};

QTEST_MAIN(TestWindow)
#include "tst_window.moc"
