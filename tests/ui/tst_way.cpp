#include "tests/support/window_driver.h"
#include "ui/shell/recovery.h"
#include "ui/tables/columns_table.h"

#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QDirIterator>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QTreeWidget>

using namespace core;
using namespace test;

namespace {

void openAndRun(Window& app) {
    app.open(examplePath("diabetes.csv"));
    app.type("Rounds", "3");
    app.run();
}

Strings runNames(const Window& app) {
    Strings names;
    for (const ui::RunEntry& entry : app.session.source().runs) names.push_back(entry.name);
    return names;
}

QStringList keptStudies() {
    QStringList paths;
    for (QDirIterator files(ui::Recovery::folder(), {"*.foldsight"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();)
        paths << files.next();
    return paths;
}

} // namespace

class TestWay : public QObject {
    Q_OBJECT

private slots:
    void thePanelFollowsTheStageAndFolds() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        QVERIFY(app.shows("Target") && app.shows("run") && !app.shows("Rounds") && !app.shows("Folds"));
        app.snap("stage_data");
        app.showPage("Predict");
        QVERIFY(app.shows("Rounds") && !app.shows("Folds") && app.shows("run"));
        app.showPage("Data");
        app.click("modelSettings");
        QVERIFY(app.shows("Folds"));
        app.type("Rounds", "3");
        app.click("nextStep");
        QVERIFY(!app.shows("differences"));
        app.type("Rounds", "12");
        app.type("Seed", "0");
        app.run();
        QVERIFY(!app.figure("differences").isEmpty());
        app.snap("summary_of_two");

        const int narrow = app.find("pages").width();
        app.trigger("Settings panel");
        QVERIFY(app.find("pages").width() > narrow + 200);
        app.snap("folded");
        app.trigger("Settings panel");
        QVERIFY(app.find("pages").width() < narrow + 50);
    }

    void aNoticeMovesNoControl() {
        Window app;
        openAndRun(app);
        const auto places = [&] {
            return std::pair(app.find("run").mapToGlobal(QPoint()), app.find("verdict").mapToGlobal(QPoint()));
        };
        const auto before = places();
        app.type("Folds", "1000");
        app.run();
        VERIFY_CONTAINS(app.banner(), "1,000 folds");
        QCOMPARE(places(), before);
        app.trigger("Dark theme");
        app.snap("notice");
    }

    void undoBringsBackRunsAndRolesInOrder() {
        Window app;
        openAndRun(app);
        app.type("Rounds", "4");
        app.run();
        const Strings names = runNames(app);
        const Roles roles = app.session.source().experiment.roles;
        app.session.removeRun(0);
        app.showPage("Data");
        QAbstractItemModel& columns = *app.find<QTableView>("columns").model();
        const QModelIndex role = columns.index(0, ui::ColumnsModel::Role);
        columns.setData(role, "ignored");
        app.settle();
        QCOMPARE(role.data().toString(), "ignored");

        app.trigger("Undo");
        QVERIFY(app.session.source().experiment.roles == roles);
        QCOMPARE(role.data().toString(), "feature");
        QCOMPARE(runNames(app).size(), 1U);
        app.trigger("Undo");
        QCOMPARE(runNames(app), names);
        QVERIFY(!app.window.findChild<QAction*>("Undo")->isEnabled());
    }

    void commandsAndPagesCanBeSearched() {
        Window app;
        app.trigger("Find a command");
        app.type("commandSearch", "save study");
        QCOMPARE(app.find<QTreeWidget>("commands").topLevelItemCount(), 0); // Nothing is open.
        app.type("commandSearch", "WINE example");
        QTest::keyClick(&app.find("commandSearch"), Qt::Key_Return);
        app.settle();
        QCOMPARE(app.session.source().name, "wine.csv");

        app.trigger("Find a command");
        app.type("commandSearch", "go to d");
        QTest::keyClick(&app.find("commandSearch"), Qt::Key_Down);
        QCOMPARE(app.find<QTreeWidget>("commands").currentIndex().row(), 1);
        app.type("commandSearch", "go rows");
        QTest::keyClick(&app.find("commandSearch"), Qt::Key_Return);
        app.settle();
        QVERIFY(app.shows("row_table") && !app.shows("commands"));
    }

    void theChosenTaskHoldsOnEveryPage() {
        const Scratch scratch;
        std::string csv = "gpu,tile,time\n";
        for (int row = 0; row < 100; ++row)
            csv += (row < 60 ? "a," : "b,") + std::to_string(row) + ',' + std::to_string(1 + row * 7 % 23) + '\n';
        Window app;
        app.session.open(
            {.paths = {scratch.write("tasks.csv", csv)}, .experiment = {.roles = {.cost = "time", .task = "gpu"}}});
        app.settle();
        app.snap("stage_tune");
        app.type("Rounds", "3");
        app.run();
        app.showPage("Recall");
        app.choose("shownTask", "b");
        app.showPage("Tuning");
        QCOMPARE(app.find<QComboBox>("shownTask").currentText(), "b");
        app.choose("shownTask", "a");
        app.showPage("Ranks");
        QCOMPARE(app.find<QComboBox>("shownTask").currentText(), "a");
        app.snap("task_selector");
        QCOMPARE(app.window.findChildren<QComboBox*>("shownTask").size(), 1);

        app.showPage("Best");
        QCOMPARE(app.text("bestKnobs"), "tile = 0");
        app.choose("shownTask", "b");
        QCOMPARE(app.text("bestKnobs"), "tile = 69");
        app.find<ui::SheetView>("overview").view()->selectRow(0);
        QCOMPARE(app.find<QComboBox>("shownTask").currentText(), "a");
        app.showPage("Features");
        QVERIFY(!app.shows("shownTask")); // Importance is of all tasks.
        app.find<QTabBar>("featureViews").setCurrentIndex(1);
        app.settle();
        VERIFY_CONTAINS(app.figure("effect").caption, "task \"a\"");
        app.choose("shownTask", "b");
        VERIFY_CONTAINS(app.figure("effect").caption, "task \"b\"");
        app.showPage("Summary");
        QVERIFY(!app.shows("shownTask"));
        app.showPage("Recall");
        app.choose("shownTask", "All 2, weighted equally");
        QVERIFY(!app.session.scene()->task);
        app.open(examplePath("matmul_cpu.json.gz"));
        QVERIFY(app.shows("bestKnobs") && !app.shows("shownTask"));
    }

    void aRunsNumberIsMarkedForPeopleOnly() {
        Window app;
        openAndRun(app);
        app.session.sweep({{"rounds", {"2", "20"}}});
        app.settle();
        QCOMPARE(runNames(app), (Strings{"1 xgboost", "2 rounds=2", "3 rounds=20"}));
        VERIFY_CONTAINS(app.text("comparison"), "\"#2 rounds=2\"");
        QVERIFY(app.find<QComboBox>("against").findText("#3 rounds=20") > 0);
        QVERIFY(std::get<std::string>(app.sheet("leaderboard").cell(0, 1)).starts_with('#'));
        const Axis rivals = app.figure("differences").y;
        QCOMPARE(rivals.shownLabels().front(), '#' + rivals.labels.front());
        app.showPage("Residuals");
        const Series series = app.figure("residuals").series.at(1);
        QCOMPARE(series.caption(), "#3 rounds=20");
        QCOMPARE(series.briefCaption(), "#3");
        QCOMPARE(series.name, "3 rounds=20"); // As the CSV has it.
        QCOMPARE(findRun(app.session.source().runs, "#3 rounds=20"), 2U);
        app.session.editRun(2, "20 trees", true);
        app.settle();
        QCOMPARE(app.figure("residuals").series.at(1).caption(), "20 trees");
    }

    void theSettingsLineUp() {
        Window app;
        app.open(examplePath("churn.csv"));
        app.showPage("Summary");
        const auto leftOf = [&](const char* name) { return app.find(name).mapToGlobal(QPoint()).x(); };
        for (const char* name : {"Model", "max_depth", "Positive class", "Folds", "Metric", "Seed"})
            QCOMPARE(leftOf(name), leftOf("Target"));
    }

    void aWorkerDrawsLargePlotsAndTheirSelection() {
        const Scratch scratch;
        std::string csv = "x,y\n";
        for (int row = 0; row < 8000; ++row)
            csv += std::to_string(row % 100) + ',' + std::to_string(row % 100 + row / 100) + '\n';
        Window app;
        app.open(scratch.write("many.csv", csv));
        app.type("Rounds", "20");
        app.run();
        const ui::Chart& chart = app.find<ui::PlotView>("predicted_against_true").chart();
        const auto inkAt = [&](double truth, double predicted) {
            const QImage image = chart.widget()->grab().toImage();
            return 255 -
                   image.pixelColor((chart.viewport().at(truth, predicted) * image.devicePixelRatio()).toPoint()).red();
        };
        QVERIFY(inkAt(40, 60) > 150 && inkAt(140, 120) > 150 && inkAt(140, 60) < 30);
        app.drag("predicted_against_true", {100, 100}, {170, 135});
        QVERIFY(inkAt(140, 120) > inkAt(25, 60) + 30);
        QTest::keyClick(chart.widget(), Qt::Key_Right);
        QTest::keyClick(chart.widget(), Qt::Key_Plus);
        app.settle();
        QVERIFY(inkAt(140, 120) > 150 && inkAt(140, 70) < 30);
    }

    void followingWaitsForAnOpenMenu() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("growing.csv", "x,y\n1,2\n2,3\n3,5\n"));
        app.click("follow");
        QMenu menu(&app.window);
        menu.addAction("Stay");
        menu.popup({});
        (void)scratch.write("growing.csv", "x,y\n1,2\n2,3\n3,5\n4,7\n");
        QTest::qWait(1200); // Two turns of following.
        QCOMPARE(app.session.source().table->rows(), 3U);
        menu.close();
        Window::waitFor([&] { return app.session.source().table->rows() == 4; });
    }

    void unsavedRunsOutliveACrash() {
        const Scratch scratch;
        Window app;
        openAndRun(app);
        const Scores scores = app.currentRun().scores;
        {
            ui::Recovery crashing(app.session);
            crashing.keepUp();
            app.settle();
            QCOMPARE(keptStudies().size(), 1);
            ui::Session other;
            ui::Recovery(other).offerLeftovers(&app.window);
            QVERIFY(!app.shows("recover")); // Its program still runs.
            QVERIFY(QDir(ui::Recovery::folder()).mkdir("left"));
            QVERIFY(QFile::copy(keptStudies().front(), ui::Recovery::folder() + "/left/diabetes.csv.foldsight"));
        }
        QCOMPARE(keptStudies().size(), 1); // An orderly end leaves none of its own.
        app.session.closeSource(app.session.source().id);

        ui::Recovery recovery(app.session);
        recovery.offerLeftovers(&app.window);
        app.click("recover");
        QCOMPARE(app.session.source().name, "diabetes.csv");
        QVERIFY(app.currentRun().scores == scores);
        QVERIFY(app.session.source().hasUnsavedWork() && app.session.source().studyPath.empty());
        recovery.keepUp();
        app.settle();
        QCOMPARE(keptStudies().size(), 1);
        app.session.saveStudy(scratch.path("kept.foldsight"));
        app.settle();
        recovery.keepUp();
        QVERIFY(keptStudies().empty());
    }
};

QTEST_MAIN(TestWay)
#include "tst_way.moc"
