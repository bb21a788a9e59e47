// How long the window's event loop is held while it works on a million rows. docs/performance.md has the figures.

#include "core/base/random.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QSlider>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QThread>
#include <QTimer>

#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <iostream>

namespace {

constexpr int rows = 1'000'000;

void writeData(const std::string& path, bool withClasses) {
    std::ofstream file(path);
    core::Random random(0);
    file << "a,b,c,d,e,y\n";
    for (int row = 0; row < rows; ++row) {
        double sum = random.normal();
        for (int column = 0; column < 5; ++column) {
            const double value = random.normal();
            sum += value;
            file << core::formatFixed(value, 4) << ',';
        }
        file << (!withClasses ? core::formatFixed(sum, 4) : sum > 0 ? "yes" : "no") << '\n';
    }
}

double millisecondsOf(const QElapsedTimer& clock) {
    return double(clock.nsecsElapsed()) / 1e6;
}

void print(const std::string& what, double milliseconds, int target) {
    std::cout << fmt::format("| {} | {} | {} |\n", what, core::formatFixed(milliseconds, 0), target) << std::flush;
}

double threadMilliseconds() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return double(used.tv_sec) * 1e3 + double(used.tv_nsec) / 1e6;
}

/// Prints the longest time between two ticks of a timer that asks for one every millisecond, and the most processor
/// time that the window's thread took between two, which other programs hardly change.
void watch(test::Window& app, const std::string& what, const std::function<void()>& work) {
    QElapsedTimer clock;
    double longest = 0;
    double busiest = 0;
    double used = threadMilliseconds();
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, [&] {
        longest = std::max(longest, millisecondsOf(clock));
        clock.start();
        const double before = std::exchange(used, threadMilliseconds());
        busiest = std::max(busiest, used - before);
    });
    clock.start();
    timer.start(1);
    work();
    app.settle();
    print("Event loop held while " + what, longest, 25);
    print("  of processor time", busiest, 25);
}

/// From a key that pans until the marks are in their new place, which a worker draws.
void timeReplot(test::Window& app, const QString& name) {
    QWidget* canvas = app.find<ui::PlotView>(name).chart().widget();
    QElapsedTimer clock;
    clock.start();
    QTest::keyClick(canvas, Qt::Key_Left);
    for (int quiet = 0; quiet < 3; quiet = app.session.jobs().isIdle() ? quiet + 1 : 0) {
        QApplication::processEvents();
        QThread::usleep(100);
    }
    print("Replot of " + name.toStdString(), millisecondsOf(clock), 50);
    QTest::keyClick(canvas, Qt::Key_0);
    app.settle();
}

void showView(test::Window& app, const QString& bar, int index) {
    app.find<QTabBar>(bar).setCurrentIndex(index);
    app.settle();
}

void measureExploring(test::Window& app) {
    watch(app, "opening Explore", [&] { app.showPage("Explore"); });
    watch(app, "selecting in a density", [&] { app.drag("pair", {-1, -4}, {3, 4}); });
    watch(app, "colouring a scatter", [&] { app.choose("exploreColour", "b"); });
    timeReplot(app, "pair");
    watch(app, "showing the other views of Explore", [&] {
        for (const int view : {0, 2, 3, 4}) showView(app, "exploreViews", view);
    });
    watch(app, "filtering", [&] { app.type("exploreFilter", "a>0"); });
    watch(app, "making a source of a selection", [&] { app.click("newSource"); });
    app.session.closeSource(app.session.source().id);
    app.trigger("Clear selection");
    app.showPage("Data");
}

void measureDecisions(test::Window& app, const std::string& classes) {
    app.type("Rounds", "5");
    app.type("Interval", "0.9");
    watch(app, "training a second run, with intervals", [&] { app.run(); });
    for (const char* page : {"Summary", "Intervals", "Residuals", "Accuracy", "Compare"})
        watch(app, std::string("showing ") + page, [&] { app.showPage(page); });
    app.session.closeSource(app.session.source().id);
    app.open(classes);
    app.type("Rounds", "5");
    watch(app, "training on classes", [&] { app.run(); });
    watch(app, "showing Threshold", [&] { app.showPage("Threshold"); });
    watch(app, "moving the threshold", [&] { app.find<QSlider>("thresholdSlider").setValue(30); });
}

void measure() {
    const test::Scratch scratch;
    writeData(scratch.path("million.csv"), false);
    writeData(scratch.path("classes.csv"), true);
    test::Window app;
    app.settle();
    std::cout << "| | ms | Target |\n|---|---|---|\n";
    watch(app, "loading", [&] { app.open(scratch.path("million.csv")); });
    measureExploring(app);
    watch(app, "opening the Model stage", [&] { app.showPage("Summary"); });
    app.type("Rounds", "10");
    watch(app, "training", [&] { app.run(); });
    timeReplot(app, "predicted_against_true");
    watch(app, "showing every row", [&] { app.showPage("Rows"); });
    timeReplot(app, "rows");
    QTableView& table = *app.find<ui::SheetView>("row_table").view();
    watch(app, "sorting", [&] { table.horizontalHeader()->setSortIndicator(2, Qt::DescendingOrder); });
    watch(app, "selecting in a plot", [&] { app.drag("rows", {1e5, -4}, {9e5, 4}); });
    watch(app, "selecting in a table", [&] { table.selectAll(); });
    watch(app, "explaining the features", [&] {
        app.showPage("Features");
        for (const int view : {1, 2}) showView(app, "featureViews", view);
    });
    app.trigger("Save study");
    watch(app, "saving", [&] { app.answerFileDialog(scratch.path("million.foldsight")); });

    app.type("Rounds", "1000");
    app.click("run", false);
    test::Window::waitFor([&] { return app.session.jobs().foremost()->progress() > 0; });
    QElapsedTimer clock;
    clock.start();
    app.click("stop", false);
    test::Window::waitFor([&] { return app.text("status") == "Stopped."; });
    print("Stop acknowledged", millisecondsOf(clock), 100);
    measureDecisions(app, scratch.path("classes.csv"));
}

} // namespace

int main(int argc, char** argv) try {
    const QApplication application(argc, argv);
    measure();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
