#include "tests/support/window_driver.h"

#include <QScrollArea>
#include <QScrollBar>
#include <QTableView>

using namespace core;
using namespace test;

namespace {

void inject(Window& app, const QString& fault) {
    app.showPage("Debug");
    app.choose("fault", fault);
    app.click("inject");
}

/// The text of the cell that the Data page marks.
std::string markedCell(Window& app, int row, int column) {
    return app.find<ui::SheetView>("data").model().index(row, column).data().toString().toStdString();
}

} // namespace

class TestDebugPage : public QObject {
    Q_OBJECT

private slots:
    void leadsFromAFailedRunToTheCell() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("bad.csv", "a,b,y\n1,2,0.5\n3,inf,1.5\n5,6,2.5\n7,-inf,3.5\n9,,4.5\n"));
        app.run();
        VERIFY_CONTAINS(app.banner(), "line 3");
        app.click("bannerAction");
        QCOMPARE(app.sheet("findings").rows, 2U);
        VERIFY_CONTAINS(app.text("stage labels"), "✓");
        VERIFY_CONTAINS(app.text("stage features"), "✕");
        VERIFY_CONTAINS(app.text("stage training"), "not reached");
        QCOMPARE(app.figure("bad_values").grid->marked, (Indices{4, 10}));
        app.snap("debug_cells");

        QTableView* list = app.find<ui::SheetView>("findings").view();
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(1, 0)).center());
        app.settle();
        QCOMPARE(markedCell(app, 3, 2), "✕ -inf");
        app.snap("debug_cell_in_data");
        app.showPage("Debug");
        VERIFY_CONTAINS(app.text("finding"), "line 5");
    }

    void showsTheBlowUpComing() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("eta", "1000");
        app.click("Debug mode");
        app.run();
        VERIFY_CONTAINS(app.text("findingDetails"), "boost_round produced");
        const Numbers& sizes = app.figure("value_range").series.front().y;
        QVERIFY(sizes.size() > 5 && std::ranges::is_sorted(sizes) && sizes.back() > 1e30);
        app.snap("debug_trees");

        app.type("eta", "");
        app.type("Rounds", "3");
        app.run();
        VERIFY_CONTAINS(app.text("debugStatus"), "passed every check");
        VERIFY_CONTAINS(app.text("stage metrics"), "✓");
        QVERIFY(!app.shows("finding"));
        app.snap("debug_passed");
    }

    void findsEachInjectedFault_data() {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<std::string>("message");
        QTest::addColumn<bool>("marksValues");
        QTest::newRow("NaN label") << "labels" << std::string("the label is NaN") << true;
        QTest::newRow("Infinite cell") << "features" << std::string("infinite") << true;
        QTest::newRow("Log of zero") << "training" << std::string("log_t") << true;
        QTest::newRow("Huge learning rate") << "training" << std::string("came out non-finite") << true;
        QTest::newRow("Transposed weights") << "training" << std::string("in place of") << false;
        QTest::newRow("Fold recorded twice") << "recorder" << std::string("too_many") << false;
    }
    void findsEachInjectedFault() {
        QFETCH(QString, stage);
        QFETCH(std::string, message);
        QFETCH(bool, marksValues);
        const QString fault = QTest::currentDataTag();
        Window app;
        app.open(examplePath("diabetes.csv"));
        const ui::Source before = app.session.source();
        inject(app, fault);
        VERIFY_CONTAINS(app.text("stage " + stage), "✕");
        VERIFY_CONTAINS(app.text("finding"), message);
        QCOMPARE(app.shows("bad_values") && !app.figure("bad_values").grid->marked.empty(), marksValues);
        QCOMPARE(app.shows("last_operations"), stage == "training");
        QCOMPARE(app.shows("shapes"), fault == "Transposed weights");
        if (app.shows("shapes")) VERIFY_CONTAINS(app.text("axis 0"), "differs");
        QVERIFY(app.session.source().table == before.table && app.session.source().experiment == before.experiment);
        const std::string name = "debug_" + fault.toLower().replace(' ', '_').toStdString();
        app.snap(name);
        QScrollBar* bar = app.find("Debug").findChild<QScrollArea*>()->verticalScrollBar();
        bar->setValue(bar->maximum());
        if (bar->value() > 0) app.snap(name + "_scrolled");
    }

    void forgetsAFaultWhenTheSourceChanges() {
        Window app;
        app.open(examplePath("wine.csv"));
        inject(app, "NaN label");
        QVERIFY(app.shows("finding"));
        app.open(examplePath("matmul_cpu.json.gz"));
        inject(app, "NaN label");
        VERIFY_CONTAINS(app.banner(), "failed trial");
        VERIFY_CONTAINS(app.text("stage labels"), "not checked");
        QVERIFY(!app.shows("finding"));
        app.snap("debug_unchecked");
    }
};

QTEST_MAIN(TestDebugPage)
#include "tst_debug.moc"
