#include "tests/support/window_driver.h"
#include "ui/shell/lessons.h"
#include "ui/widgets/theme.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

void pressKey(Window& app, QWidget& focused, Qt::Key key) {
    app.window.activateWindow();
    Window::waitFor([&] { return app.window.isActiveWindow(); });
    focused.setFocus();
    QTest::keyClick(&focused, key);
    app.settle();
}

/// The visible plots whose area for data is too small to read, each with its size, or whose title is cut off.
std::string collapsedPlots(Window& app) {
    std::string found;
    for (const ui::PlotView* view : app.window.findChildren<ui::PlotView*>()) {
        if (!view->chart().widget()->isVisible()) continue;
        view->chart().widget()->repaint();
        if (const QRect area = view->chart().viewport().area.toRect(); area.height() < 80 || area.width() < 120)
            found += fmt::format("{} is {} x {}. ", view->objectName().toStdString(), area.width(), area.height());
        const QImage image = view->chart().widget()->grab().toImage();
        for (int x = 0; x < 20; ++x)
            if (image.pixelColor(x, 0) != ui::theme().card)
                return found + view->objectName().toStdString() + " has its y title cut off. ";
    }
    return found;
}

/// Presentation mode on a projector of 1280 × 720, whatever the test's screen is.
void presentOnProjector(Window& app) {
    app.trigger("Presentation mode");
    app.window.showNormal();
    app.window.resize(1280, 720);
    app.settle();
}

} // namespace

class TestPresenting : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { ui::applyTheme(false, 1); }

    void theKeyboardAloneGivesALesson() {
        Window app;
        const Lesson& lesson = ui::builtInLessons().front();
        pressKey(app, app.find(QString::fromStdString(lesson.title)), Qt::Key_Return);
        QWidget& slider = app.find(QString::fromStdString(lesson.sliders.front().label));
        const std::string readout = app.text("readout");
        pressKey(app, slider, Qt::Key_F5);
        QVERIFY(app.window.isFullScreen());
        pressKey(app, slider, Qt::Key_PageUp);
        QCOMPARE(app.text("lessonText"), lesson.steps[0].text);
        for (std::size_t step = 0; step < lesson.steps.size(); ++step) pressKey(app, slider, Qt::Key_PageDown);
        QCOMPARE(app.text("lessonText"), lesson.steps.back().text);
        pressKey(app, slider, Qt::Key_PageUp);
        QCOMPARE(app.text("lessonText"), lesson.steps[lesson.steps.size() - 2].text);
        QCOMPARE(app.text("readout"), readout); // The slider has not moved.
        for (int time = 0; time < 2; ++time) {
            pressKey(app, slider, Qt::Key_Escape);
            QVERIFY(!app.window.isFullScreen());
            QCOMPARE(ui::theme().scale, 1.0);
        }
    }

    void noLessonsPlotCollapses() {
        Window app;
        presentOnProjector(app);
        int number = 0;
        std::string collapsed;
        for (const Lesson& lesson : ui::builtInLessons()) {
            ui::openLesson(app.session, lesson);
            app.settle();
            ++number;
            for (std::size_t step = 1; step <= lesson.steps.size(); ++step) {
                collapsed += collapsedPlots(app);
                app.snap(fmt::format("presented_{}_{}", number, step));
                if (step < lesson.steps.size()) app.click("Next");
            }
        }
        QCOMPARE(collapsed, "");
    }

    void noPagesPlotCollapses() {
        Window app;
        app.open(examplePath("churn.csv"));
        app.type("Folds", "8");
        app.type("Repeats", "4");
        for (const char* rounds : {"2", "3", "4"}) {
            app.type("Rounds", rounds);
            app.run();
        }
        std::string collapsed;
        for (const bool presents : {false, true}) {
            if (presents) presentOnProjector(app);
            for (const char* page : {"Summary", "Accuracy", "Threshold", "Rows", "Features", "Compare"}) {
                app.showPage(page);
                collapsed += collapsedPlots(app);
                app.snap(fmt::format("{}_{}", presents ? "presented" : "plain", page));
            }
        }
        QCOMPARE(collapsed, "");
    }
};

QTEST_MAIN(TestPresenting)
#include "tst_presenting.moc"
