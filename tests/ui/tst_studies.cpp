#include "tests/study/runs.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTreeWidget>

#include <fmt/core.h>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

void openAndRun(Window& app, const std::string& path) {
    app.open(path);
    app.type("Rounds", "5");
    app.run();
}

void triggerIn(Window& app, const QString& card, const QString& text) {
    for (QAction* action : app.find(card).findChild<QMenu*>()->actions())
        if (action->text() == text) action->trigger();
    app.settle();
}

/// A dialog is a window of its own, so Window::snap misses it.
void snapDialog(Window& app, const QString& name) {
    const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS");
    if (!folder.isEmpty()) app.find(name).grab().save(folder + "/dialog_" + name + ".png");
}

int listedRuns(Window& app) {
    return app.find<QTreeWidget>("runs").topLevelItemCount();
}

} // namespace

class TestStudies : public QObject {
    Q_OBJECT

private slots:
    void savesAStudyAndOpensItWithoutItsFile() {
        const Scratch scratch;
        Window app;
        openAndRun(app, scratch.write("wine.csv", readFile(examplePath("wine.csv"))));
        app.type("Repeats", "2");
        app.run();
        app.session.editRun(0, "<b>first</b>", false);
        const std::string verdict = app.text("verdict");
        app.trigger("Save study");
        app.answerFileDialog(scratch.path("kept"));
        VERIFY_CONTAINS(app.banner(), "Saved " + scratch.path("kept.foldsight"));
        app.trigger("Close source");
        QVERIFY(app.session.isEmpty());

        fs::remove(scratch.path("wine.csv"));
        app.open(scratch.path("kept.foldsight"));
        QCOMPARE(app.text("verdict"), verdict);
        QCOMPARE(app.find<QTreeWidget>("runs").topLevelItem(0)->text(0), "<b>first</b>");
        QVERIFY(!app.session.source().runs[0].overlaid);
        for (const QString& page : app.pages()) app.showPage(page);
        QCOMPARE(app.banner(), "");
        app.showPage("Data");
        QCOMPARE(app.sheet("data").rows, 178U);
        QVERIFY(!app.shows("readingOptions"));
        app.run();
        QCOMPARE(app.text("verdict"), verdict);
        app.trigger("Save study");
        QCOMPARE(loadStudy(scratch.path("kept.foldsight")).runs.at(2).name, "3 xgboost repeats=2");
        QVERIFY(app.window.close());
    }

    void doesNotSaveOverWhatAnotherProgramWrote() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy(studyOf(tableOf(awkwardRows(0, 40))), path);
        Window app;
        app.open(path);
        for (int save = 0; save < 2; ++save) {
            app.trigger("Save study");
            VERIFY_CONTAINS(app.banner(), "Saved " + path);
        }
        QCOMPARE(runProgram({"update", path, scratch.write("b.csv", awkwardRows(40, 70))}).status, 0);
        app.trigger("Save study");
        VERIFY_CONTAINS(app.banner(), "has been changed from elsewhere");
        app.answerFileDialog(scratch.path("own"));
        QCOMPARE(loadStudy(path).table->rows(), 70U);
        QCOMPARE(loadStudy(scratch.path("own.foldsight")).table->rows(), 40U);
    }

    void saysThatAStudyIsDamaged() {
        const Scratch scratch;
        saveStudy(studyOf(tableOf(awkwardRows(0, 30))), scratch.path("a"));
        Window app;
        app.open(scratch.write("cut", readFile(scratch.path("a")).substr(0, 40'000)));
        VERIFY_CONTAINS(app.banner(), "the study is damaged");
        QVERIFY(app.session.isEmpty());
    }

    void asksBeforeClosingASource() {
        const Scratch scratch;
        Window app;
        openAndRun(app, scratch.write("<b>x.csv", awkwardRows(0, 40)));
        app.trigger("Close source");
        QCOMPARE(app.find<QMessageBox>("unsavedRuns").textFormat(), Qt::PlainText);
        snapDialog(app, "unsavedRuns");
        app.click("cancel");
        QCOMPARE(listedRuns(app), 1);

        app.trigger("Close source");
        app.click("saveRuns");
        (void)scratch.write("file", "");
        app.find<QFileDialog>("QFileDialog").reject();
        app.session.saveStudy(scratch.path("file/a.foldsight"));
        app.settle();
        VERIFY_CONTAINS(app.banner(), "Cannot write");

        app.trigger("Close source");
        app.click("discardRuns");
        QVERIFY(app.session.isEmpty());
    }

    void asksAboutEachSourceBeforeQuitting() {
        const Scratch scratch;
        Window app;
        openAndRun(app, examplePath("wine.csv"));
        openAndRun(app, examplePath("diabetes.csv"));
        for (const char* answer : {"cancel", "saveRuns"}) {
            QVERIFY(!app.window.close());
            QVERIFY(app.find<QMessageBox>("unsavedRuns").text().startsWith("wine.csv"));
            app.click("discardRuns");
            QVERIFY(app.find<QMessageBox>("unsavedRuns").text().startsWith("diabetes.csv"));
            app.click(answer);
            QVERIFY(app.window.isVisible());
        }
        app.answerFileDialog(scratch.path("kept"));
        QVERIFY(!app.window.isVisible());
        QCOMPARE(loadStudy(scratch.path("kept.foldsight")).table->rows(), 442U);
    }

    void addsDataAndRunsAgain() {
        const Scratch scratch;
        Window app;
        openAndRun(app, scratch.write("a.csv", awkwardRows(0, 40)));
        app.trigger("Add data");
        app.answerFileDialog(examplePath("wine.csv"));
        VERIFY_CONTAINS(app.banner(), "has the column \"alcohol\"");
        app.trigger("Add data");
        app.answerFileDialog(scratch.write("b.csv", awkwardRows(40, 70)));
        VERIFY_CONTAINS(app.banner(), "Added 30 rows, which makes 70 rows.");
        QCOMPARE(app.currentRun().tested.size(), 70U);
        app.snap("added_data");

        app.session.select(Selection(Indices{1, 69}));
        app.session.showRun(0);
        for (const QString& page : app.pages()) app.showPage(page);
        QCOMPARE(app.currentRun().tested.size(), 40U);
        app.showPage("Compare");
        VERIFY_CONTAINS(app.text("comparison"), "made on different rows");
        app.snap("compare_unpaired");
    }

    void comparesRunsAndCopiesTheCommand() {
        Window app;
        openAndRun(app, examplePath("diabetes.csv"));
        app.showPage("Compare");
        VERIFY_CONTAINS(app.text("comparison"), "a comparison needs two");
        app.snap("compare_one");
        app.type("eta", "0.01");
        app.run();
        VERIFY_CONTAINS(app.text("comparison"), "\"#1 xgboost\" is better than \"#2 xgboost eta=0.01\": RMSE");
        QVERIFY(app.figure("differences").series.at(0).low.at(0) > 0);
        app.snap("compare_two");
        app.choose("against", "#2 xgboost eta=0.01");
        app.choose("comparedMetric", "MAE");
        QCOMPARE(app.figure("differences").x.title, "Difference in MAE");
        QVERIFY(app.figure("differences").series.at(0).high.at(0) < 0);
        QCOMPARE(std::get<std::string>(app.sheet("leaderboard").cell(0, 5)), "better");

        app.click("copyCommand");
        const QString command = QApplication::clipboard()->text();
        QVERIFY(command.startsWith("foldsight cv "));
        VERIFY_CONTAINS(command.toStdString(), " --model xgboost --rounds 5 --param eta=0.01 --split shuffled");
    }

    void sweepsIntoTheSidebar() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.trigger("Sweep");
        QVERIFY(!app.find<QPushButton>("accept").isEnabled());
        app.type("Values", "2, 5, 10, 20");
        app.choose("And", "max_depth");
        app.type("Its values", "2, 5");
        VERIFY_CONTAINS(app.text("dialogNote"), "8 runs");
        snapDialog(app, "Sweep");
        app.click("accept");
        QCOMPARE(listedRuns(app), 8);
        const Series& deep = app.figure("sweep").series.back();
        QCOMPARE(deep.x, (Numbers{2, 5, 10, 20}));
        QCOMPARE(deep.y.back(), app.currentRun().scores.at(Metric::Rmse));
        QCOMPARE(app.sheet("leaderboard").rows, 9U);
        app.snap("compare_sweep");
    }

    void aStoppedSweepKeepsWhatHasFinished() {
        Window app;
        openAndRun(app, examplePath("diabetes.csv"));
        app.showPage("Compare");
        app.click("startSweep");
        app.type("Values", "1, 10000000");
        app.click("accept", false);
        Window::waitFor([&] { return listedRuns(app) == 2; });
        app.click("stop");
        QCOMPARE(app.session.source().runs.back().name, "2 rounds=1");
    }

    void savesAndCopiesAPlotAtAChosenSize() {
        const Scratch scratch;
        Window app;
        openAndRun(app, examplePath("wine.csv"));
        triggerIn(app, "confusion", "Labels, size and font…");
        app.type("Width", "480");
        app.type("Height", "384");
        app.type("Dots per inch", "300");
        VERIFY_CONTAINS(app.text("dialogNote"), "12.7 × 10.2 cm on paper, and a PNG has 1500 × 1200 pixels");
        app.click("accept");
        triggerIn(app, "confusion", "As PNG…");
        app.answerFileDialog(scratch.path("plot"));
        const QImage image(scratch.path("plot.png").c_str());
        QCOMPARE(image.size(), QSize(1500, 1200));
        QCOMPARE(image.dotsPerMeterX(), 11'811);
        triggerIn(app, "confusion", "Copy image");
        QCOMPARE(QApplication::clipboard()->image().size(), image.size());
    }

    void exportsWhatTheCommandDoes() {
        const Scratch scratch;
        Window app;
        openAndRun(app, examplePath("wine.csv"));
        app.type("Rounds", "1");
        app.run();
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.trigger("Export results");
        app.choose("Runs", "all 2, with their comparison");
        for (const char* box : {"Plots as PNG", "Plots as SVG", "Fold models"}) app.click(box);
        snapDialog(app, "Export");
        app.click("accept");
        fs::create_directory(scratch.path("window"));
        app.answerFileDialog(scratch.path("window"));

        const Json files = runProgram({"export", scratch.path("a.foldsight"), "--out", scratch.path("command"),
                                       "--format", "html,csv,svg,models", "--json"})
                               .json()
                               .at("files");
        VERIFY_CONTAINS(app.banner(), fmt::format("Wrote {} files", files.size()));
        for (const std::string file : files) {
            const std::string own =
                readFile(scratch.path("window/") + fs::relative(file, scratch.path("command")).string());
            QVERIFY2(file.ends_with(".svg") || file.ends_with(".html") ? own.find("</svg>") != std::string::npos
                                                                       : own == readFile(file),
                     file.c_str());
        }
    }
};

QTEST_MAIN(TestStudies)
#include "tst_studies.moc"
