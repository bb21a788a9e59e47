#include "tests/study/runs.h"
#include "tests/support/window_driver.h"
#include "ui/shell/opening.h"
#include "ui/tables/columns_table.h"

#include <QAction>
#include <QFileDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QTabBar>
#include <QTableView>
#include <QTreeWidget>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t endless = 10'000'000;

void setRounds(Window& app, std::size_t rounds) {
    Experiment experiment = app.session.source().experiment;
    experiment.model.rounds = rounds;
    app.session.setExperiment(experiment);
}

void triggerWithoutWaiting(Window& app, const QString& name) {
    app.window.findChild<QAction*>(name)->trigger();
}

void startRun(Window& app, std::size_t rounds) {
    setRounds(app, rounds);
    app.session.run();
}

/// While other work goes on.
ui::SourceId openBeside(Window& app, const std::string& path) {
    const ui::SourceId before = app.session.source().id;
    ui::openPaths(app.session, {path});
    Window::waitFor([&] { return app.session.source().id != before && app.session.source().dataset; });
    return app.session.source().id;
}

void showSource(Window& app, int row) {
    app.find<QListWidget>("sources").setCurrentRow(row);
}

std::size_t shownRounds(const Window& app) {
    return app.session.source().experiment.model.rounds.value_or(0);
}

/// While work is under way, which Window::snap would wait for.
void snapAtWork(QWidget& widget, const QString& name) {
    const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS");
    if (folder.isEmpty()) return;
    QTest::qWait(300);
    widget.grab().save(folder + '/' + name + ".png");
}

} // namespace

/// Each source has its own state and work, and none of it is lost in silence.
class TestSources : public QObject {
    Q_OBJECT

private slots:
    void aRunGoesOnBesideOtherSources() {
        Window app;
        const ui::SourceId first = openBeside(app, examplePath("diabetes.csv"));
        startRun(app, endless);
        ui::openExample(app.session, ui::examples()[2]);
        Window::waitFor([&] { return app.session.source().runs.size() == 1; });
        startRun(app, endless);
        startRun(app, 2);
        QCOMPARE(app.text("status"), "Running on wine.csv…");
        snapAtWork(app.window, "queue");

        app.click("stop", false);
        Window::waitFor([&] { return !app.session.isRunning(); });
        QCOMPARE(app.currentRun().experiment.model.rounds, 2U);
        QCOMPARE(app.text("status"), "Running on diabetes.csv…");
        showSource(app, 0);
        QVERIFY(app.session.source().id == first && app.session.isRunning());
        app.trigger("Stop all");
        QVERIFY(app.session.source().runs.empty());
    }

    void runsQueueAndCanBeCancelled() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        for (const std::size_t rounds : Indices{endless, 1, 2, 3, 3}) startRun(app, rounds);
        VERIFY_CONTAINS(app.banner(), "under way or in the queue");
        QCoreApplication::processEvents();
        auto& queue = app.find<QTreeWidget>("queue");
        QCOMPARE(queue.topLevelItemCount(), 4);
        QTest::mouseClick(queue.viewport(), Qt::LeftButton, {}, queue.visualRect(queue.model()->index(2, 1)).center());
        setRounds(app, 9);
        app.trigger("Stop");
        Indices rounds;
        for (const ui::RunEntry& entry : app.session.source().runs)
            rounds.push_back(*entry.run->experiment.model.rounds);
        QCOMPARE(rounds, (Indices{1, 3}));
        QCOMPARE(shownRounds(app), 9U); // What was entered meanwhile stays.
        QVERIFY(!app.shows("queue"));
    }

    void theShortcutAgreesWithTheButton() {
        Window app;
        const auto* action = app.window.findChild<QAction*>("Run");
        QVERIFY(!action->isEnabled());
        app.open(examplePath("diabetes.csv"));
        auto& button = app.find<QPushButton>("run");
        setRounds(app, endless);
        triggerWithoutWaiting(app, "Run");
        QVERIFY(app.session.isRunning());
        QCOMPARE(action->isEnabled(), button.isEnabled());
        button.setEnabled(false);
        QVERIFY(!action->isEnabled());
    }

    void closingAndQuittingAskWhileWorkIsUnderWay() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        startRun(app, endless);
        startRun(app, 2);
        QVERIFY(!app.window.close());
        VERIFY_CONTAINS(app.find<QMessageBox>("workUnderWay").text().toStdString(), "Running on diabetes.csv");
        snapAtWork(app.find("workUnderWay"), "dialog_workUnderWay");
        app.click("cancel", false);
        QVERIFY(app.window.isVisible() && app.session.isRunning());
        triggerWithoutWaiting(app, "Close source");
        app.click("stopWork");
        QVERIFY(app.session.isEmpty());
    }

    void quittingWaitsForASave() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        Window app;
        app.open(examplePath("wine.csv"));
        {
            const FileLock busy(path, {});
            app.session.saveStudy(path);
            QVERIFY(!app.window.close());
            VERIFY_CONTAINS(app.find<QMessageBox>("workUnderWay").text().toStdString(), "Saving a.foldsight");
        }
        Window::waitFor([&] { return !app.window.isVisible(); });
        QCOMPARE(loadStudy(path).table->rows(), 178U);
    }

    void aSaveNoticesAChangeThatComesWhileItWrites() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy(studyOf(tableOf(awkwardRows(0, 40))), path);
        Window app;
        app.open(path);
        for (int save = 0; save < 2; ++save) triggerWithoutWaiting(app, "Save study");
        app.settle();
        VERIFY_CONTAINS(app.banner(), "Saved"); // The second does not take the first for a stranger's.
        modifyStudy(path, [&](Study& study, const Control&) {
            triggerWithoutWaiting(app, "Save study");
            study.runs[0].name = "theirs";
        });
        app.settle();
        VERIFY_CONTAINS(app.banner(), "has been changed from elsewhere");
        QCOMPARE(loadStudy(path).runs[0].name, "theirs");
    }

    void aStudyAndATableOpenTogether() {
        const Scratch scratch;
        const std::string study = scratch.path("a.foldsight");
        saveStudy({tableOf("x,y\n1,2\n")}, study);
        Window app;
        ui::openPaths(app.session, {study, examplePath("digits.csv"), scratch.write("bad.foldsight", "x")});
        app.settle();
        QCOMPARE(app.find<QListWidget>("sources").count(), 2);
        VERIFY_CONTAINS(app.banner(), "bad.foldsight");
    }

    void aDialogKeepsItsSource() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        ui::openPaths(app.session, {examplePath("diabetes.csv")});
        app.trigger("Save study as");
        QCOMPARE(app.find<QListWidget>("sources").count(), 2);
        app.answerFileDialog(scratch.path("a"));
        QCOMPARE(loadStudy(scratch.path("a.foldsight")).table->rows(), 178U);
    }

    void changesOfRolesAndTypesSurviveASwitch() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        std::string text = "a,b,c,y\n";
        for (int row = 0; row < 30; ++row) text += fmt::format("{},{},{},{}.5\n", row % 3, row % 4, row % 7, row);
        app.open(scratch.write("a.csv", text));
        QAbstractItemModel& columns = *app.find<QTableView>("columns").model();
        for (const int column : {0, 1}) columns.setData(columns.index(column, ui::ColumnsModel::Type), "text");
        columns.setData(columns.index(2, ui::ColumnsModel::Role), "id");
        startRun(app, 1);
        showSource(app, 0);
        app.settle();
        QCOMPARE(app.session.source().table->rows(), 178U);
        showSource(app, 1);
        const ui::Source& source = app.session.source();
        QCOMPARE(source.dataset->features, (Indices{0, 1}));
        for (const int column : {0, 1}) QCOMPARE(source.table->columns[column].type, ColumnType::Text);
        QCOMPARE(app.currentRun().data->table, source.table);
    }

    void debugModeRunsTheSourceThatFailed() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        const ui::SourceId failing =
            openBeside(app, scratch.write("bad.csv", "x,y\n1,.5\n2,2\ninf,3\n4,1\n5,7\n6,2\n"));
        startRun(app, 2);
        showSource(app, 0);
        app.settle();
        VERIFY_CONTAINS(app.banner(), "bad.csv");
        app.click("bannerAction");
        QVERIFY(app.session.source().id == failing && !app.session.source().findings.empty());
        QVERIFY(!app.session.sources()[0].experiment.debug && app.session.sources()[0].runs.empty());
    }

    void theSettingsAreTheChosenRuns() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.session.sweep({{"rounds", {"1", "2", "3", "4"}}});
        app.settle();
        QCOMPARE(shownRounds(app), 4U);
        app.session.removeRun(3);
        QCOMPARE(shownRounds(app), 3U);
        app.session.showRun(1);
        app.session.setExperiment({.roles = {.target = "bmi"}});
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.settle();
        app.open(scratch.path("a.foldsight"));
        QCOMPARE(shownRounds(app), 2U);
        QCOMPARE(app.currentRun().experiment.model.rounds, 2U);
        app.click("bannerAction");
        QCOMPARE(app.session.source().dataset->targetName(), "bmi");
    }

    void priorsAndCandidatesStayWithTheirSourceAndItsStudy() {
        const Scratch scratch;
        const std::string log = scratch.write("a.log", autotvmTrials(0, 12));
        Window app;
        app.open(log);
        app.open(log);
        app.session.addPriors({scratch.write("prior.log", autotvmTrials(0, 20))});
        app.session.setCandidates(scratch.write("more.log", autotvmTrials(12, 15)));
        showSource(app, 0);
        app.showPage("Tuning");
        QCOMPARE(app.find<QPushButton>("priors").text(), "Priors: none");
        showSource(app, 1);
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.settle();
        for (const char* name : {"prior.log", "more.log"}) fs::remove(scratch.path(name));
        app.open(scratch.path("a.foldsight"));
        app.showPage("Tuning");
        QCOMPARE(app.find<QPushButton>("priors").text(), "Priors: prior.log");
        QCOMPARE(app.sheet("suggestions").rows, 3U);
    }

    void aReplayStaysWithItsSource() {
        const Scratch scratch;
        const std::string log = scratch.write("a.log", autotvmTrials(0, 12));
        Window app;
        app.open(log);
        app.open(log);
        app.showPage("Tuning");
        app.find<QTabBar>("tuningViews").setCurrentIndex(1);
        app.type("Runs", "1");
        app.click("replay", false);
        showSource(app, 0);
        app.settle();
        QVERIFY(!app.shows("strategies"));
        showSource(app, 1);
        app.settle();
        QVERIFY(app.sheet("strategies").rows > 0);
    }

    void aFollowedFileMayGoAndComeBack() {
        const Scratch scratch;
        const std::string path = scratch.write("live.csv", readFile(examplePath("wine.csv")));
        Window app;
        app.open(path);
        app.click("follow");
        startRun(app, 2);
        app.settle();
        QVERIFY(app.shows("verdict") && !app.shows("earlierData"));
        fs::remove(path);
        Window::waitFor([&] { return !app.banner().empty(); });
        writeFile(path, readFile(examplePath("diabetes.csv")));
        Window::waitFor([&] { return app.session.source().table->rows() == 442; });
        QCOMPARE(app.banner(), "");
        VERIFY_CONTAINS(app.text("earlierData"), "earlier version of the data, with 178 rows");
        app.snap("earlier_data");
        app.run();
        QVERIFY(!app.shows("earlierData"));
    }
};

QTEST_MAIN(TestSources)
#include "tst_sources.moc"
