#include "core/base/random.h"
#include "core/report/command_line.h"
#include "core/study/study_file.h"
#include "tests/support/window_driver.h"

#include <QTabBar>

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

void showView(Window& app, const QString& bar, int index) {
    auto& tabs = app.find<QTabBar>(bar);
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
    app.settle();
}

/// It has an id, a constant, a leak, cells that are missing together, and a row that stands twice.
std::string flats() {
    Random random(4);
    std::string text = "listing,area,district,built,storey,currency,tax,price\n";
    for (int row = 0; row < 400; ++row) {
        const double area = std::round(45 * std::exp(0.4 * random.normal())) + 15;
        const std::size_t district = random.below(3);
        const double price = std::round(1000 * area * (3 + double(district)) * std::exp(0.15 * random.normal()));
        const std::string rest = fmt::format(
            "{},{},{},EUR,{},{}\n", area, std::array{"harbour", "hills", "old town"}.at(district),
            row % 5 == 0 ? "," : fmt::format("{},{}", 1900 + random.below(120), random.below(6)), price / 20, price);
        text += fmt::format("L{},{}", row, rest);
        if (row == 9) text += "L9b," + rest;
    }
    return text;
}

} // namespace

class TestExplore : public QObject {
    Q_OBJECT

private slots:
    void opensOnATellingViewAndFollowsClicks() {
        Window app;
        app.open(examplePath("wine.csv"));
        app.showPage("Explore");
        QVERIFY(!app.shows("flags"));
        QCOMPARE(app.figure("pair").x.title, app.figure("target_associations").y.labels.at(0));
        QCOMPARE(app.figure("pair").series.size(), 3U);
        app.snap("explore_pair");

        showView(app, "exploreViews", 2);
        app.snap("explore_associations");
        const Strings columns = app.figure("associations").x.labels;
        app.drag("associations", {3, 5}, {3, 5});
        QCOMPARE(app.figure("pair").title, columns[5] + " against " + columns[3] + ", by cultivar");
        app.choose("exploreColour", "proline");
        QCOMPARE(app.figure("pair").shade->title, "proline");
        app.click("Log x");
        QVERIFY(app.figure("pair").x.logarithmic);
        app.snap("explore_shaded");

        showView(app, "exploreViews", 0);
        const std::string third = app.figure("target_associations").y.labels.at(2);
        app.drag("target_associations", {0.1, 2}, {0.1, 2});
        QCOMPARE(app.figure("distribution").title, third + ", by cultivar");
        const Series bars = app.figure("distribution").series.front();
        const QPointF inside(bars.x[1], (bars.low[1] + bars.high[1]) / 2);
        app.drag("distribution", inside, inside);
        QCOMPARE(app.session.selection().rows(), bars.members[1]);
        app.snap("explore_distribution");
        showView(app, "exploreViews", 4);
        VERIFY_CONTAINS(app.figure("map").x.title, "36%");
        app.snap("explore_map");
    }

    void mendsFlagsAndMakesASourceOfSomeRows() {
        const Scratch scratch;
        Window app;
        app.open(scratch.write("flats.csv", flats()));
        app.showPage("Explore");
        app.snap("explore_flags");
        app.click("Leave out tax");
        app.click("Use as id listing");
        QCOMPARE(app.figure("pair").title, "price against area");
        app.click("Open without the copies");
        QCOMPARE(app.session.source().table->rows(), 400U);
        app.click("Leave out currency");
        QVERIFY(!app.shows("flags"));
        QCOMPARE(app.session.source().experiment.roles, (Roles{.id = "listing", .ignore = {"tax", "currency"}}));

        showView(app, "exploreViews", 3);
        app.drag("missing_together", {0, 1}, {0, 1});
        QCOMPARE(app.session.selection().count(), 80U);
        app.snap("explore_missing");
        showView(app, "exploreViews", 1);
        app.choose("exploreX", "district");
        app.snap("explore_boxes");
        app.click("exploreSelected");
        QCOMPARE(app.figure("pair").series.front().rows, app.session.selection().rows());
        app.trigger("Clear selection");
        app.type("exploreFilter", "area > 9999");
        QVERIFY(app.figure("no_rows").isEmpty());
        app.type("exploreFilter", "district = hills");
        QCOMPARE(app.figure("pair").x.labels, Strings{"hills"});
        const std::size_t shown = app.figure("pair").series.front().rows.size();
        app.click("newSource");
        QCOMPARE(app.session.sources().size(), 3U);

        app.type("Rounds", "3");
        app.run();
        VERIFY_CONTAINS(commandFor(app.currentRun(), {}), "--as-saved");
        app.trigger("Save study");
        app.answerFileDialog(scratch.path("hills.foldsight"));
        const Study saved = loadStudy(scratch.path("hills.foldsight"));
        QCOMPARE(saved.table->rows(), shown);
        QCOMPARE(saved.experiment.roles.id, "listing");
    }

    void drawsAChosenClassAndADensity() {
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "5");
        app.run();
        app.showPage("Features");
        showView(app, "featureViews", 1);
        app.choose("explainedClass", "1");
        QCOMPARE(app.figure("effect").y.title, "Probability of 1");
        app.trigger("Dark theme");
        app.snap("feature_effects_dark");
        app.showPage("Explore");
        app.click("Density");
        QCOMPARE(app.figure("pair").shade->title, "Rows");
        app.snap("explore_density_dark");
    }

    void showsHowFeaturesAct() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Rounds", "10");
        app.run();
        app.showPage("Features");
        const Strings features = app.figure("importance").y.labels;
        app.drag("importance", {1, 1}, {1, 1});
        QCOMPARE(app.figure("effect").x.title, features[1]);
        QCOMPARE(app.figure("joint_effect").y.title, features[0]);
        app.snap("feature_effects");
        app.choose("explainedFeature", "sex");
        QCOMPARE(app.figure("effect").x.labels.size(), 2U);
        showView(app, "featureViews", 2);
        app.snap("feature_contributions");
        app.drag("beeswarm", {0, -0.45}, {90, 0.45});
        const Series& top = app.figure("beeswarm").series.front();
        QVERIFY(app.session.selection().contains(top.rows[std::ranges::max_element(top.x) - top.x.begin()]));
        QVERIFY(!app.session.selection().contains(top.rows[std::ranges::min_element(top.x) - top.x.begin()]));
    }
};

QTEST_MAIN(TestExplore)
#include "tst_explore.moc"
