// The Tuning page, worked as a user works it.

#include "tests/support/window_driver.h"
#include "tests/tuning/kernels.h"
#include "ui/pages/tuning/parallel_view.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QProcess>
#include <QTabBar>

using namespace core;
using namespace test;

namespace {

enum View { NextTrials, Strategies, Knobs };

void showView(Window& app, View view) {
    app.showPage("Tuning");
    auto& tabs = app.find<QTabBar>("tuningViews");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(view).center());
    app.settle();
}

void openLog(Window& app, const std::string& path, const Roles& roles = {.cost = "time"}) {
    app.session.open({.paths = {path}, .experiment = {.roles = roles}});
    app.settle();
}

void save(Window& app, const QString& card, const std::string& path) {
    QTest::mouseClick(app.find(card).findChild<QAbstractButton*>("save"), Qt::LeftButton);
    app.answerFileDialog(path);
}

void brush(Window& app, const std::string& knob, double from, double to) {
    auto& view = app.find<ui::ParallelView>("parallel");
    const auto& axes = view.axes()->axes();
    const std::size_t axis = std::ranges::find(axes, knob, &tuning::Landscape::Knob::name) - axes.begin();
    QTest::mousePress(&view, Qt::LeftButton, {}, view.pointAt(axis, from).toPoint());
    QTest::mouseMove(&view, view.pointAt(axis, to).toPoint());
    QTest::mouseRelease(&view, Qt::LeftButton, {}, view.pointAt(axis, to).toPoint());
    app.settle();
}

} // namespace

class TestTuning : public QObject {
    Q_OBJECT

private slots:
    void showsStatesAndSpellings() {
        const Scratch scratch;
        const std::string log = scratch.write("study.csv", "number,value,params_hidden,params_mask,state\n"
                                                           "0,3,\"(32,)\",0011,COMPLETE\n1,2,\"(64,)\",0101,COMPLETE\n"
                                                           "2,,\"(32,)\",0101,RUNNING\n3,9,\"(128,)\",0011,PRUNED\n");
        Window app;
        openLog(app, log, {.direction = Direction::Minimize});
        app.showPage("Data");
        const Sheet tasks = app.sheet("task_counts");
        QCOMPARE(joined(tasks.header, " "), "index task trials repeats best failed causes pending pruned");
        QCOMPARE(csvField(tasks.cell(0, 5)) + csvField(tasks.cell(0, 7)) + csvField(tasks.cell(0, 8)), "011");
        app.snap("tuning_states");
        showView(app, NextTrials);
        QCOMPARE(app.text("suggestionsSummary"),
                 "2 suggestions from 6 candidates, after 3 distinct trials and beside 1 pending.");
        save(app, "suggestions", scratch.path("next.csv"));
        VERIFY_CONTAINS(readFile(scratch.path("next.csv")), "\"(64,)\",0011,");
        app.snap("tuning_spellings");
    }

    void suggestsWhatTheCommandDoes() {
        const Scratch scratch;
        const std::string log = scratch.write("log.csv", gridLog(bowl, 17));
        const std::string space = scratch.write("whole.csv", gridLog());
        const std::string prior = scratch.write("prior.csv", gridLog(bowl, 5));
        Window app;
        openLog(app, log);
        showView(app, NextTrials);
        VERIFY_CONTAINS(app.text("suggestionsNotes"), "Restrictions that the log does not record are unknown");
        app.trigger("Choose candidates");
        app.answerFileDialog(space);
        app.trigger("Choose priors");
        app.answerFileDialog(prior);
        app.type("Suggestions", "5");
        QCOMPARE(app.text("suggestionsSummary"), "5 suggestions from 768 candidates, after 46 distinct trials.");
        save(app, "suggestions", scratch.path("window.csv"));
        const Outcome command = runProgram({"suggest", log, "--cost", "time", "--candidates", space, "--prior", prior,
                                            "--count", "5", "--out", scratch.path("command.csv")});
        QCOMPARE(command.status, 0);
        QCOMPARE(readFile(scratch.path("window.csv")), readFile(scratch.path("command.csv")));

        app.trigger("Choose priors");
        app.answerFileDialog(examplePath("wine.csv"));
        VERIFY_CONTAINS(app.banner(), "no trial log");
        QCOMPARE(app.sheet("suggestions").rows, 5U);
        app.trigger("Choose candidates");
        app.answerFileDialog(scratch.write("narrow.csv", "x,layout\n1,rows\n"));
        VERIFY_CONTAINS(app.text("suggestionsNotes"), "the candidates lack y");
        QVERIFY(!app.shows("suggestions"));
    }

    void replaysEveryStrategy() {
        Window app;
        app.open(examplePath("matmul_cpu.json.gz"));
        showView(app, NextTrials);
        VERIFY_CONTAINS(app.text("suggestionsSummary"), "No candidate is left");
        app.snap("tuning_exhausted");
        showView(app, Strategies);
        app.snap("tuning_invitation");
        app.click("replay", false);
        app.click("stop");
        QVERIFY(!app.shows("strategies"));

        app.type("Trials", "100");
        app.type("Runs", "4");
        app.click("replay");
        VERIFY_CONTAINS(app.text("replaySummary"), "The default strategy typically comes within 5% of the optimum");
        QCOMPARE(app.sheet("strategies").rows, 6U);
        const std::vector<Series>& curves = app.figure("replay").series;
        QCOMPARE(curves.size(), 6U);
        const Json command =
            runProgram({"replay", examplePath("matmul_cpu.json.gz"), "--budget", "100", "--runs", "4", "--json"})
                .json();
        QCOMPARE(std::ranges::find(curves, "default", &Series::name)->y, numbersIn(command["fraction_of_optimum"]));
        app.snap("tuning_strategies");
    }

    void theKnobPlotsShareTheSelection() {
        const Scratch scratch;
        Window app;
        openLog(app, scratch.write("log.csv", gridLog()));
        showView(app, Knobs);
        app.choose("Knob", "x");
        app.choose("Second knob", "y");
        app.drag("knob_pair", {11, 4}, {11, 4});
        QCOMPARE(app.session.selection().rows(), Indices({540, 541, 542}));
        app.drag("knob", {0.5, 0.95}, {-0.45, 26});
        QCOMPARE(app.session.selection().rows(), allIndices(48));

        brush(app, "x", 10, 11);
        QCOMPARE(app.session.selection().count(), 96U);
        brush(app, "layout", 2, 1.6);
        brush(app, "y", 3, 4);
        QCOMPARE(app.session.selection().rows(), Indices({491, 494, 539, 542}));
        brush(app, "layout", 1, 1);
        QCOMPARE(app.session.selection().count(), 12U);
        save(app, "parallel", scratch.path("plot.png"));
        QCOMPARE_GT(QImage(scratch.path("plot.png").c_str()).width(), 1000);
        app.showPage("Data");
        QCOMPARE(app.sheet("data").rows, 12U);
    }

    void itFollowsTheExampleTuner() {
        const Scratch scratch;
        const std::string log = scratch.path("live.json");
        QProcess tuner;
        tuner.start(programPath("foldsight-matmul-tuner").c_str(), {log.c_str(), "48", "--suggest"});
        QVERIFY(tuner.waitForReadyRead(-1)); // It reports its first success.
        Window app;
        app.open(log);
        app.showPage("Data");
        app.click("follow");
        showView(app, NextTrials);
        Window::waitFor([&] { return app.text("suggestionsSummary").ends_with("after 48 distinct trials."); });
        tuner.waitForFinished(-1);
        QCOMPARE(tuner.exitCode(), 0);
        app.snap("tuning_next");
        QCOMPARE(app.sheet("suggestions").rows, 8U);
        QCOMPARE(app.figure("progress").series.back().x.back(), 48.0);
    }

    void eachTaskAndSourceHasItsOwn() {
        const Scratch scratch;
        Window app;
        const std::string csv = "gpu,tile,mode,time\na,1,x,3\na,2,y,2\na,4,x,5\nb,1,x,\n";
        openLog(app, scratch.write("tasks.csv", csv), {.cost = "time", .task = "gpu"});
        showView(app, NextTrials);
        QCOMPARE(app.sheet("suggestions").rows, 3U);
        app.choose("shownTask", "b");
        VERIFY_CONTAINS(app.text("suggestionsSummary"), "No candidate is left");
        showView(app, Strategies);
        app.click("replay");
        VERIFY_CONTAINS(app.figure("replay").caption, "No trial succeeded");
        showView(app, Knobs);
        QCOMPARE(app.find<QComboBox>("Knob").count(), 0);

        app.open(examplePath("wine.csv"));
        QVERIFY(!app.pages().contains("Tuning"));
        app.open(examplePath("matmul_cpu.json.gz"));
        showView(app, Knobs);
        QCOMPARE(app.find<QComboBox>("Knob").count(), 5);
        app.snap("tuning_knobs");
        brush(app, "speed", 70, 115);
        app.trigger("Dark theme");
        app.snap("tuning_brushed");
        app.trigger("Dark theme");
    }

    void publicLogsFitTheWindow() {
        SKIP_WITHOUT_TRIALS();
        Window app;
        for (const std::string name : {"kerneltuner/convolution_A100.json.gz",
                                       "autotvm-v0.1/alexnet_conv2d_cuda.log.gz", "ansor/depthwise_x86_100.json"}) {
            app.open(trialsPath(name));
            const std::string stem = "tuning_" + name.substr(0, name.find('/'));
            showView(app, NextTrials);
            QCOMPARE(app.shows("suggestions"), !name.starts_with("ansor"));
            app.snap(stem + "_next");
            showView(app, Knobs);
            QVERIFY(!app.figure("knob_pair").isEmpty());
            app.snap(stem + "_knobs");
        }
    }
};

QTEST_MAIN(TestTuning)
#include "tst_tuning.moc"
