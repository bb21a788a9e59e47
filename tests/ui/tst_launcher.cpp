// Starting, following and stopping a run through the real mpirun.

#include "core/base/parallel.h"
#include "core/cluster/jobs/launch.h"
#include "core/validation/cross_validation.h"
#include "tests/mpi/processes.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>

using namespace core;
using namespace test;

namespace {

void fillIn(Window& app, const Strings& command, const Scratch& scratch) {
    app.trigger("Run on a cluster");
    app.type("Launcher", QString::fromStdString('"' + joined(command, "\" \"") + '"'));
    app.type("Shared folder", QString::fromStdString(scratch.path("shared runs")));
}

Strings filesEndingIn(const Scratch& scratch, const std::string& ending) {
    Strings paths;
    for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(scratch.path()))
        if (path.string().ends_with(ending)) paths.push_back(path);
    return paths;
}

} // namespace

class TestLauncher : public QObject {
    Q_OBJECT

private slots:
    void runsThePanelsSettingsAndOpensTheStudy() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "7");
        const SharedRun expected = runExperiment(app.session.source().table, app.session.source().experiment);
        fillIn(app, onRanks(2, {}), scratch);
        app.snap("launcher");
        app.click("launch");
        QCOMPARE(app.session.sources().size(), 2U);
        QVERIFY(app.currentRun().experiment == expected->experiment);
        QVERIFY(app.currentRun().scores == expected->scores);
        app.snap("launched");

        app.trigger("Run on a cluster");
        QVERIFY(app.find<QLineEdit>("Launcher").text().contains("oob_tcp_if_include"));
        app.click("launch");
        QCOMPARE(filesEndingIn(scratch, "/study.foldsight").size(), 2U); // The first is not replaced.
    }

    void leavesRanksUnboundUnlessTold() {
        if (availableThreads() < 2) QSKIP("One core cannot be divided.");
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "2");
        Strings command = onRanks(1, {});
        std::erase_if(command, [](const std::string& word) { return word == "--bind-to" || word == "none"; });
        fillIn(app, command, scratch);
        app.click("launch");
        QCOMPARE(app.session.sources().size(), 2U);
        QVERIFY(readFile(filesEndingIn(scratch, "launcher.log").at(0)).find("confined") == std::string::npos);

        command.insert(command.begin() + 1, {"--bind-to", "hwthread"});
        fillIn(app, command, scratch);
        app.click("launch");
        VERIFY_CONTAINS(app.find<QLabel>("bannerText").text().toStdString(), "Rank 0 is confined to 1 core");
        app.snap("confined");
    }

    void followsStopsAndResumes() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Repeats", "20");
        app.type("Rounds", "40");
        fillIn(app, onRanks(1, {}), scratch);
        app.click("launch", false);
        Window::waitFor([&] {
            const ui::Job* job = app.session.jobs().foremost();
            return !job || (job->progress() > 0 && !filesEndingIn(scratch, ".fold").empty());
        });
        app.click("stop");
        const std::string log = filesEndingIn(scratch, "launcher.log").at(0);
        Window::waitFor([&] { return readFile(log).find("Interrupted") != std::string::npos; });
        QCOMPARE(filesEndingIn(scratch, "/study.foldsight").size(), 0U);

        fillIn(app, onRanks(2, {}), scratch);
        app.click("launch");
        QCOMPARE(app.currentRun().folds.size(), 100U);
        VERIFY_CONTAINS(readFile(log), "Took over");
    }

    void saysWhyALaunchFailed_data() {
        QTest::addColumn<Strings>("command");
        QTest::addColumn<QString>("message");
        QTest::newRow("no such program") << Strings{"no-such-launcher"} << "Cannot start \"no-such-launcher\"";
        QTest::newRow("the launcher refuses")
            << Strings{"sh", "-c", "echo The queue is full. >&2; exit 1"} << "failed. The queue is full.";
        QTest::newRow("it does not wait") << Strings{"true"} << "waits for the run";
    }

    void saysWhyALaunchFailed() {
        QFETCH(Strings, command);
        QFETCH(QString, message);
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        fillIn(app, command, scratch);
        app.click("launch");
        VERIFY_CONTAINS(app.banner(), message.toStdString());
        QCOMPARE(app.session.sources().size(), 1U);
    }

    void readsALogThatArrivesInPieces() {
        LaunchLog log;
        log.add("0: progress 12%\n0: progress 4");
        QCOMPARE(log.progress(), 0.12);
        log.add("5%\n------\nfoldsight: warning: a small class\nThe job\nwas cancelled.");
        QCOMPARE(log.progress(), 0.45);
        QCOMPARE(log.complaint(), "The job was cancelled.");
        log.add("\n1: foldsight: Rank 1: The memory ran out.\n");
        QCOMPARE(log.complaint(), "Rank 1: The memory ran out.");
    }
};

QTEST_MAIN(TestLauncher)
#include "tst_launcher.moc"
