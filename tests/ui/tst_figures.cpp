#include "core/report/styling.h"
#include "tests/study/runs.h"
#include "tests/support/window_driver.h"
#include "ui/plots/drawing.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>

#include <set>

using namespace core;
using namespace test;

namespace {

ui::Drawing drawingOf(const Figure& figure, QSize size = ui::Drawing::defaultSize) {
    return ui::Drawing(std::make_shared<const Figure>(figure), size);
}

/// Each line of text in an SVG file.
QStringList textsIn(const std::string& svg) {
    QStringList texts;
    for (const auto& match : QRegularExpression(">([^<>]*)</text>").globalMatch(QString::fromStdString(svg)))
        texts << match.captured(1).trimmed();
    return texts;
}

void runOn(Window& app, const std::string& example, const QString& rounds) {
    if (app.session.isEmpty()) app.open(examplePath(example));
    Experiment experiment = app.session.source().experiment;
    experiment.model.learner = "xgboost";
    experiment.model.rounds = rounds.toUInt();
    app.session.setExperiment(experiment);
    app.session.run();
    app.settle();
}

void triggerIn(Window& app, const QString& card, const QString& text) {
    for (QAction* action : app.find(card).findChild<QMenu*>()->actions())
        if (action->text() == text) action->trigger();
    app.settle();
}

} // namespace

class TestFigures : public QObject {
    Q_OBJECT

private slots:
    void keepsCurvesApartWithoutColour() {
        const Window app;
        Figure figure{.x = {.low = 0, .high = 1}, .y = {.low = 0, .high = 1}, .legend = LegendPlace::None};
        std::set<QRgb> colours;
        std::set<std::vector<bool>> shapes;
        for (int run = 0; run < 20; ++run) {
            colours.insert(ui::theme().colour(run).rgb());
            // The same blue line each time, beneath one more run that has no points.
            figure.series.push_back({"run", Series::Style::Line, run});
            figure.series.front().x = figure.series.front().y = {0, 0.25, 0.5, 0.75, 1};
            const QImage image = drawingOf(figure, {200, 200}).image(192);
            const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
            std::vector<bool> inked;
            for (const QRgb pixel : std::span(pixels, image.sizeInBytes() / 4)) inked.push_back(qGray(pixel) < 160);
            shapes.insert(inked);
        }
        QCOMPARE(colours.size(), 20U);
        QCOMPARE(shapes.size(), 20U);
    }

    void labelsALogarithmicAxisOverAnySpan() {
        const Window app;
        for (const double low : {0.011, 1.1, 3.2, 55.0})
            for (const double span : {1.2, 3.0, 8.5, 25.0, 95.0, 150.0, 850.0, 2e4, 1e7}) {
                const Figure figure{.x = {.logarithmic = true},
                                    .y = {.labels = {""}},
                                    .series = {{"", Series::Style::Points, 0, {low, low * span}, {0, 0}}}};
                QStringList labels = textsIn(drawingOf(figure).encode("svg"));
                labels.removeAll("");
                QVERIFY2(labels.size() >= 3, qPrintable(labels.join(' ')));
            }
    }

    void wrapsLongLabelsAndThinsOutCrowdedOnes() {
        const Window app;
        const std::string label = "od280_od315_of_diluted_wines = 3.92, not 1.27 as in the pick";
        Figure figure{.y = {.labels = {label, "b"}}, .series = {{"", Series::Style::HorizontalBars, 0, {1}, {0}}}};
        VERIFY_CONTAINS(textsIn(drawingOf(figure, {440, 260}).encode("svg")).join(' ').toStdString(), label);

        figure.y.labels = Strings(32, "fold");
        QCOMPARE(textsIn(drawingOf(figure).encode("svg")).count("fold"), 32);
        QCOMPARE(textsIn(drawingOf(figure, {400, 220}).encode("svg")).count("fold"), 16);
    }

    void putsTheLegendInACornerAndUsesTheFont() {
        const Window app;
        Figure figure{.x = {.low = 0, .high = 1},
                      .y = {.low = 0, .high = 1},
                      .series = {{"run", Series::Style::Points, 0, {5}, {5}}}};
        // The point is out of view, so only the legend has its colour.
        for (const auto& [place, corner] : {std::pair(LegendPlace::TopLeft, QPoint(0, 0)),
                                            {LegendPlace::TopRight, {400, 0}},
                                            {LegendPlace::BottomLeft, {0, 260}},
                                            {LegendPlace::BottomRight, {400, 260}}}) {
            figure.legend = place;
            const QImage quarter = drawingOf(figure).image(96).copy({corner, QSize(400, 260)});
            const std::span pixels(reinterpret_cast<const QRgb*>(quarter.constBits()), quarter.sizeInBytes() / 4);
            QVERIFY(std::ranges::count(pixels, ui::theme().colour(0).rgb()) > 0);
        }
        figure.lettering.font = "serif";
        VERIFY_CONTAINS(drawingOf(figure).encode("svg"), "font-family=\"serif\"");
    }

    void namesTheAreaUnderTheRocCurve() {
        const Study study = studyOf(tableAt(examplePath("breast_cancer.csv")));
        const Scene scene = Scene::of(study.runs[0].run);
        const auto& rows = scene.run().rows;
        const std::size_t positive = scene.positiveClass();
        Numbers wins;
        for (std::size_t one = 0; one < rows.truth.size(); ++one)
            for (std::size_t other = 0; other < rows.truth.size(); ++other) {
                if (rows.truth[one] != double(positive) || rows.truth[other] == double(positive)) continue;
                const double lead =
                    rows.probabilities.probability(one, positive) - rows.probabilities.probability(other, positive);
                wins.push_back(lead > 0 ? 1 : lead < 0 ? 0 : 0.5);
            }
        const std::string name = rocFigure(scene).series.at(1).name;
        VERIFY_NEAR(std::stod(name.substr(name.find("AUC ") + 4)), mean(wins), 5e-4);
    }

    void leavesEditsOffAFigureOfAnotherMetric() {
        Figure figure{.title = "By fold", .y = {"RMSE"}};
        FigureStyles styles;
        styles.edits[keyOf(figure)].y.title = "Error (kg)";
        QCOMPARE(styled(figure, styles)->y.title, "Error (kg)");
        figure.y.title = "R²";
        QCOMPARE(styled(figure, styles)->y.title, "R²");
    }

    void showsOtherRunsOnRowsOnlyWhenAsked() {
        Window app;
        for (const char* rounds : {"2", "3"}) runOn(app, "wine.csv", rounds);
        app.showPage("Rows");
        QCOMPARE(std::ranges::count(app.figure("rows").series, true, &Series::faint), 0);
        app.click("otherRuns");
        QCOMPARE(std::ranges::count(app.figure("rows").series, true, &Series::faint), 1);
    }

    void exportsAFigureAsItWasSetInTheDialog() {
        const Scratch scratch;
        Window app;
        runOn(app, "wine.csv", "3");
        app.showPage("Rows");
        triggerIn(app, "rows", "Labels, size and font…");
        const QImage before = app.find<QLabel>("figurePreview").pixmap().toImage();
        app.type("Title", " ");
        app.type("X label", "<b>Bottles</b>");
        app.type("Y from", "7");
        app.type("Y to", "2");
        VERIFY_CONTAINS(app.text("dialogNote"), "must start below its end");
        QVERIFY(!app.find<QPushButton>("accept").isEnabled());
        app.type("Y from", "-2");
        app.choose("Legend", "none");
        app.click("presetColumn");
        QVERIFY(!before.isNull() && app.find<QLabel>("figurePreview").pixmap().toImage() != before);
        if (const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS"); !folder.isEmpty())
            app.find("Figure").grab().save(folder + "/dialog_Figure.png");
        app.click("accept");
        triggerIn(app, "rows", "Copy image");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(2000, 1625));

        const std::string study = scratch.path("a.foldsight");
        const FigureStyles chosen = app.session.source().figures;
        app.session.saveStudy(study);
        app.settle();
        app.session.openStudy(study);
        app.settle();
        QVERIFY(app.session.source().studyPath == study && app.session.source().figures == chosen);

        QCOMPARE(runProgram({"export", study, "--out", scratch.path("own"), "--format", "svg"}).status, 0);
        const std::string svg = readFile(scratch.path("own/rows.svg"));
        VERIFY_CONTAINS(svg, "viewBox=\"0 0 320 260\"");
        const QStringList texts = textsIn(svg);
        QVERIFY(texts.contains("&lt;b&gt;Bottles&lt;/b&gt;") && texts.contains("-2") && texts.contains("2"));
        QVERIFY(texts.filter("Every row").empty() && texts.filter("xgboost").empty());

        QCOMPARE(
            runProgram({"export", study, "--out", scratch.path("talk"), "--format", "svg", "--preset", "slide"}).status,
            0);
        VERIFY_CONTAINS(readFile(scratch.path("talk/rows.svg")), "viewBox=\"0 0 1280 720\"");
    }
};

QTEST_MAIN(TestFigures)
#include "tst_figures.moc"
