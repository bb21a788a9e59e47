// The Best page.

#include "tests/support/window_driver.h"

#include <QPushButton>
#include <QTabBar>
#include <QTableView>

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

enum Question { Achieved, Winners, Across, BeforeAndAfter, TradeOff };

void ask(Window& app, Question question) {
    app.find<QTabBar>("bestViews").setCurrentIndex(question);
    app.settle();
}

/// Kernel Tuner's cache of 40 block sizes. The time is least at `optimum`, and the energy at 30.
std::string cacheOf(const std::string& device, int optimum, double least) {
    Strings entries;
    for (int block = 1; block <= 40; ++block) {
        const double time = least * (1 + 0.1 * std::abs(block - optimum));
        entries.push_back(
            fmt::format(R"("{0},4": {{"block": {0}, "vec": 4, "time": {1}, "times": [{2}, {1}, {3}], "energy": {4}}})",
                        block, time, 0.99 * time, 1.01 * time, 5 + std::abs(block - 30)));
    }
    return fmt::format(
        R"({{"device_name": "{}", "kernel_name": "add", "tune_params_keys": ["block", "vec"], "cache": {{{}}}}})",
        device, joined(entries, ",\n"));
}

std::string columnOf(const Sheet& sheet, const std::string& name) {
    const std::size_t column = std::ranges::find(sheet.header, name) - sheet.header.begin();
    Strings cells;
    for (std::size_t row = 0; column < sheet.header.size() && row < sheet.rows; ++row)
        cells.push_back(csvField(sheet.cell(row, column)));
    return joined(cells, " ");
}

} // namespace

class BestPageTest : public QObject {
    Q_OBJECT

private slots:
    void aLogOpensOnItsOverview() {
        Window app;
        app.open(examplePath("matmul_cpu.json.gz"));
        QVERIFY(app.shows("bestKnobs") && !app.figure("search").isEmpty());
        app.snap("best_overview");
    }

    void twoDevicesAreWeighedAndJoined() {
        const Scratch scratch;
        Window app;
        app.session.open(
            {.paths = {scratch.write("a.json", cacheOf("A", 10, 20)), scratch.write("b.json", cacheOf("B", 38, 2))}});
        app.settle();
        VERIFY_CONTAINS(app.text("answer"), "2 tasks, 22 ms in all: 1 converged, 1 still improving.");
        app.find<ui::SheetView>("overview").view()->selectRow(1);
        app.settle();
        QCOMPARE(app.text("bestKnobs"), "block = 38");
        QCOMPARE(app.figure("search").series.back().y.back(), 2.0);
        app.find<ui::SheetView>("overview").view()->sortByColumn(1, Qt::AscendingOrder);
        app.settle();
        QCOMPARE(columnOf(app.sheet("overview"), "best (ms)"), "2 20");

        app.trigger("Choose Weights");
        app.answerFileDialog(scratch.write("bad.csv", "task,weight\nc.json,3\n"));
        VERIFY_CONTAINS(app.banner(), "has no task \"c.json\"");
        app.trigger("Choose Weights");
        app.answerFileDialog(scratch.write("w.csv", "task,weight\na.json,1\nb.json,5\n"));
        VERIFY_CONTAINS(app.text("answer"), "30 ms in all by their weights");
        ask(app, Across);
        QCOMPARE(app.text("bestKnobs"), "block = 38");
        app.choose("Least", "worst slowdown");
        QCOMPARE(app.text("bestKnobs"), "block = 24");
        QCOMPARE(columnOf(app.sheet("losses"), "with 1 (%)"), "140 140");
        VERIFY_NEAR(app.figure("transfer").grid->values, (Numbers{1, 3.8, 3.8, 1}), 1e-9);

        app.session.saveStudy(scratch.path("s.foldsight"));
        app.settle();
        std::filesystem::remove(scratch.path("w.csv"));
        app.open(scratch.path("s.foldsight"));
        app.showPage("Best");
        ask(app, Achieved);
        VERIFY_CONTAINS(app.text("answer"), "30 ms in all by their weights");
        app.showPage("Data");
        QCOMPARE(columnOf(app.sheet("task_counts"), "best (ms)"), "20 2");
    }

    void oneLogIsDeployedComparedAndTradedOff() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("new.json", cacheOf("A", 27, 3)));
        ask(app, Winners);
        app.type("Per task", "3");
        QCOMPARE(columnOf(app.sheet("winners"), "block"), "27 26 28");
        QCOMPARE(app.text("constantKnobs"), "The same in every trial: vec = 4");
        app.click("saveRecords");
        app.answerFileDialog(scratch.path("best.json"));
        QCOMPARE(Json::parse(readFile(scratch.path("best.json")))["cache"].size(), 3U);

        ask(app, Across);
        VERIFY_CONTAINS(app.text("invitation"), "two or more tasks");
        ask(app, BeforeAndAfter);
        app.click("nextStep");
        app.answerFileDialog(scratch.write("old.json", cacheOf("A", 5, 2)));
        QCOMPARE(app.text("answer"), "The best cost is 1.500 times what it was: slower.");
        QCOMPARE(app.figure("searches").series.size(), 4U);

        ask(app, TradeOff);
        QCOMPARE(columnOf(app.sheet("front"), "block"), "27 28 29 30");
        app.find<ui::SheetView>("front").view()->selectRow(1);
        QCOMPARE(app.session.selection().rows(), Indices{27});
        app.choose("Second objective's direction", "high");
        VERIFY_CONTAINS(app.text("answer"), "low time against high energy");
    }

    void publicLogsFitTheWindow() {
        SKIP_WITHOUT_TRIALS();
        Window app;
        app.open(trialsPath("autotvm-v0.1/dense_tiling_cuda.log.gz"));
        QCOMPARE(app.sheet("overview").rows, 8U);
        app.snap("best_tasks");
        ask(app, Winners);
        app.snap("best_winners");
        app.open(trialsPath("ansor/matmul_rtx3080.log.gz"));
        ask(app, BeforeAndAfter);
        app.trigger("Choose Before");
        app.answerFileDialog(trialsPath("ansor/matmul_a100.log.gz"));
        app.snap("best_diff");
        app.open(trialsPath("kerneltuner/gemm_A100_unclosed.json.gz"));
        ask(app, TradeOff);
        app.choose("Second objective", "nvml_energy");
        QCOMPARE(app.sheet("front").rows, 4U);
        app.snap("best_front");
        Strings logs;
        for (const char* device : {"A100", "A4000", "A6000", "MI250X", "W6600", "W7800"})
            logs.push_back(trialsPath(fmt::format("kerneltuner/convolution_{}.json.gz", device)));
        app.session.open({.paths = logs});
        app.settle();
        ask(app, Across);
        VERIFY_CONTAINS(app.text("bestKnobs"), "block_size_x = 128");
        app.snap("best_across");
    }
};

QTEST_MAIN(BestPageTest)
#include "tst_best.moc"
