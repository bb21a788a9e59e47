#include "core/study/study_file.h"
#include "tests/support/window_driver.h"

#include <QComboBox>

using namespace core;
using namespace test;

class TestCompare : public QObject {
    Q_OBJECT

private slots:
    void fillsTheLeaderboardAndRanksByAnyMetric() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        app.choose("Model", "auto");
        app.choose("effort", "quick");
        app.type("Folds", "3");
        app.click("compareModels", false);
        Window::waitFor([&] { return app.shows("leaderboard") && app.sheet("leaderboard").rows > 1; });
        app.settle();
        QCOMPARE(app.sheet("leaderboard").rows, 5U);
        QCOMPARE(std::get<std::string>(app.sheet("leaderboard").cell(4, 1)), "baseline (majority class)");

        app.choose("comparedMetric", "Log loss");
        QVERIFY(!app.session.isRunning());
        QCOMPARE(app.sheet("leaderboard").header.at(2), "Log loss");
        const std::vector<StudyRun> runs = app.session.source().runs;
        const StudyRun best =
            std::ranges::min(runs, {}, [](const StudyRun& entry) { return entry.run->scores.at(Metric::LogLoss); });
        QCOMPARE(std::get<std::string>(app.sheet("leaderboard").cell(0, 1)), "#" + best.name);
        for (const StudyRun& entry : runs) VERIFY_CONTAINS(app.text("comparison"), inQuotes("#" + entry.name));
        app.snap("compare_models");
        app.showPage("Summary");
        VERIFY_CONTAINS(app.text("verdict"), "log loss");
        VERIFY_CONTAINS(app.text("verdictRivals"), "\"#1 linear\"");
        app.snap("summary_rivals");

        app.trigger("Compare models");
        QCOMPARE(app.session.source().runs.size(), 4U);
        app.session.showRun(best.colour == 1 ? 0 : 1);
        app.settle();
        app.click("chooseReference");
        QCOMPARE(app.session.source().experiment.model.learner, best.run->experiment.model.learner);
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.settle();
        QCOMPARE(loadStudy(scratch.path("a.foldsight")).runs.front().run->headline(), Metric::LogLoss);

        const Json json =
            runProgram({"compare-models", examplePath("wine.csv"), "--model", "auto", "--param", "effort=quick",
                        "--folds", "3", "--metric", "log_loss", "--json", "--out", scratch.path("out")})
                .json();
        QCOMPARE(json.at("verdict").get<std::string>(), app.text("comparison"));
        QVERIFY(readFile(scratch.path("out/models.csv")).starts_with("run,accuracy,"));
    }
};

QTEST_MAIN(TestCompare)
#include "tst_compare.moc"
