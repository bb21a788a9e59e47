#include "tests/support/window_driver.h"

#include <QApplication>

using namespace core;
using namespace test;

namespace {

/// How many squares of 2 × 2 pixels hold more than one colour. A picture that was doubled in size has none.
int finelyDrawnSquares(const QImage& image) {
    int count = 0;
    for (int y = 0; y + 1 < image.height(); y += 2)
        for (int x = 0; x + 1 < image.width(); x += 2) count += image.pixel(x, y) != image.pixel(x + 1, y + 1) ? 1 : 0;
    return count;
}

} // namespace

/// The window on a screen with two pixels to Qt's one.
class TestHighDpi : public QObject {
    Q_OBJECT

public:
    static void initMain() { qputenv("QT_SCALE_FACTOR", "2"); }

private slots:
    void drawsPlotsAtFullResolutionAndSelectsTheSameRows() {
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "3");
        app.run();
        for (const QString& page : app.pages()) {
            app.showPage(page);
            app.snap("high_dpi_" + page.toLower().toStdString());
        }
        app.showPage("Rows");
        QWidget& canvas = *app.find<ui::PlotView>("rows").chart().widget();
        const QImage image = canvas.grab().toImage();
        QCOMPARE(image.size(), 2 * canvas.size());
        QVERIFY(finelyDrawnSquares(image) > 1000);
        app.drag("rows", {0, 0.02}, {59.5, 1});
        QCOMPARE(app.session.selection().rows(), allIndices(59));
    }

    void exportsDependOnNeitherScreenNorTheme() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("diabetes.csv"));
        app.type("Rounds", "3");
        app.run();
        app.trigger("Dark theme");
        app.trigger("Presentation mode");
        app.session.saveStudy(scratch.path("a.foldsight"));
        app.trigger("Export results");
        app.click("accept");
        app.answerFileDialog(scratch.path());

        const Outcome outcome =
            runProgram({"export", scratch.path("a.foldsight"), "--out", scratch.path("plain"), "--format", "png"},
                       {"QT_SCALE_FACTOR=1"});
        QCOMPARE(outcome.status, 0);
        const QImage own(scratch.path("predicted_against_true.png").c_str());
        QCOMPARE(own.size(), QSize(1600, 1040));
        QCOMPARE(own, QImage(scratch.path("plain/predicted_against_true.png").c_str()));
    }
};

QTEST_MAIN(TestHighDpi)
#include "tst_high_dpi.moc"
