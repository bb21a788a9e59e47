#include "core/study/study_file.h"
#include "tests/support/window_driver.h"
#include "ui/shell/lessons.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QHeaderView>
#include <QSlider>
#include <QTabWidget>
#include <QTableView>
#include <QTreeWidget>

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

void press(Window& app, QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(&widget, key, modifiers);
    app.settle();
}

/// The controls that Tab reaches and that a screen reader could not name.
QStringList namelessControls(QWidget& window) {
    QStringList nameless;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy()) continue;
        if (QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            nameless << widget->metaObject()->className() + (' ' + widget->objectName());
    }
    return nameless;
}

} // namespace

class TestWorkbench : public QObject {
    Q_OBJECT

private slots:
    void findsAndExplainsAWrongRow() {
        Window app;
        app.open(examplePath("breast_cancer.csv"));
        app.type("Rounds", "10");
        app.type("Repeats", "3");
        app.run();
        app.showPage("Rows");
        app.click("Wrong in every repeat");
        const Sheet wrong = app.sheet("row_table");
        QVERIFY(wrong.rows > 0 && wrong.rows < 40);
        for (std::size_t row = 0; row < wrong.rows; ++row) QVERIFY(wrong.cell(row, 1) != wrong.cell(row, 2));

        QTableView& table = *app.find<ui::SheetView>("row_table").view();
        table.horizontalHeader()->setSortIndicator(int(std::ranges::find(wrong.header, "error") - wrong.header.begin()),
                                                   Qt::DescendingOrder);
        app.settle();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {20, 8});
        app.settle();
        VERIFY_CONTAINS(app.text("rowStory"), "Predicted, by repeat: ");
        QCOMPARE(app.figure("contributions").y.labels.size(), 8U);
        QCOMPARE(app.sheet("neighbours").rows, 5U);
        app.snap("row_explained");
    }

    void showsHowAnOverlookedTrialDiffersFromThePick() {
        const Scratch scratch;
        std::string text = "tile,unroll,predicted,time\n";
        for (int row = 0; row < 20; ++row) text += fmt::format("{},4,{},{}\n", row, row == 0 ? -99 : -row, row + 1);
        Window app;
        app.open(scratch.write("log.csv", text));
        app.session.setExperiment({.roles = {.cost = "time"}, .given = {{"predicted"}}});
        app.run();
        app.showPage("Rows");
        app.click("Fast but ranked low");
        QCOMPARE(std::get<std::string>(app.sheet("differences").cell(0, 0)), "tile");
    }

    void slicesSelectTheirRowsAndTheThresholdMoves() {
        Window app;
        app.open(examplePath("breast_cancer.csv"));
        app.type("Rounds", "5");
        app.run();
        app.showPage("Features");
        QCOMPARE(app.figure("importance").y.labels.size(), 15U);
        QTest::mouseClick(app.find<ui::SheetView>("slices").view()->viewport(), Qt::LeftButton, {}, {20, 8});
        QCOMPARE(double(app.session.selection().count()), std::get<double>(app.sheet("slices").cell(0, 1)));

        app.showPage("Threshold");
        press(app, app.find("thresholdSlider"), Qt::Key_Home);
        QCOMPARE(app.figure("threshold").grid->values, (Numbers{0, 357, 0, 212}));
        app.choose("positiveClass", "benign");
        QCOMPARE(app.figure("threshold").grid->values, (Numbers{0, 212, 0, 357}));
    }

    void warnsOfALeakOnTheSummary() {
        const Scratch scratch;
        std::string text = "x,twice,y\n";
        for (int row = 0; row < 40; ++row)
            text += fmt::format("{},{},{}\n", row % 3, row * 17 % 40 * 0.2, row * 17 % 40 * 0.1);
        Window app;
        app.open(scratch.write("leaky.csv", text));
        app.run();
        VERIFY_CONTAINS(app.text("runWarnings"), "\"twice\": this feature copies the target");
    }

    void runsKeepTheirColoursAndCanBeHiddenAndRemoved() {
        Window app;
        app.open(examplePath("diabetes.csv"));
        for (const char* rounds : {"1", "2", "3"}) {
            app.type("Rounds", rounds);
            app.run();
        }
        const auto colours = [&] {
            std::vector<ColourIndex> all;
            for (const Series& series : app.figure("predicted_against_true").series) all.push_back(series.colour);
            return all;
        };
        auto& runs = app.find<QTreeWidget>("runs");
        runs.setCurrentItem(runs.topLevelItem(0));
        app.settle();
        QCOMPARE(colours(), (std::vector<ColourIndex>{1, 2, 0, referenceColour}));
        QCOMPARE(app.session.source().experiment.model.rounds, 1U);
        app.session.removeRun(0);
        runs.topLevelItem(1)->setCheckState(0, Qt::Unchecked);
        app.settle();
        QCOMPARE(colours(), (std::vector<ColourIndex>{1, referenceColour}));
    }

    void worksByKeyboardAndNamesEveryControl() {
        Window app;
        QCOMPARE(namelessControls(app.window), QStringList());
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "2");
        QVERIFY(QTest::qWaitForWindowActive(&app.window));
        press(app, app.window, Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(app.session.source().runs.size(), 1U);
        for (int page = 0; page < app.pages().size(); ++page) {
            press(app, app.window, Qt::Key(Qt::Key_0 + (page + 1) % 10), Qt::ControlModifier);
            QCOMPARE(app.find<QTabWidget>("pages").currentWidget()->objectName(), app.pages()[page]);
            QCOMPARE(namelessControls(app.window), QStringList());
        }
        app.showPage("Summary");
        VERIFY_CONTAINS(
            app.find<ui::SheetView>("metrics").model().index(0, 0).data(Qt::ToolTipRole).toString().toStdString(),
            "The share of held-out rows");
    }

    void remembersItsLayout() {
        Window app;
        app.window.resize(700, 500);
        app.settle();
        const QSize size = app.window.size();
        QVERIFY(app.window.close());
        ui::Session session;
        QCOMPARE(ui::MainWindow(session).size().height(), size.height());
    }

    void playsEveryLesson() {
        QCOMPARE(ui::builtInLessons().size(), 11U);
        int number = 0;
        for (const Lesson& lesson : ui::builtInLessons()) {
            Window app;
            app.click(QString::fromStdString(lesson.title));
            const std::string start = app.text("readout");
            const QString slider = QString::fromStdString(lesson.sliders.front().label);
            press(app, app.find(slider), Qt::Key_End);
            press(app, app.find(slider), Qt::Key_Left);
            QVERIFY2(app.text("readout") != start, start.c_str());
            app.click("Next");
            QCOMPARE(app.text("lessonText"), lesson.steps[1].text);
            app.snap(fmt::format("lesson_{}", ++number));
            app.click("Reset");
            QCOMPARE(app.text("readout"), start);
            QCOMPARE(app.text("lessonText"), lesson.steps[0].text);
        }
    }

    void aTeachersLessonOpensIsPresentedAndSavesAsAStudy() {
        const Scratch scratch;
        (void)scratch.write("own.csv", readFile(examplePath("wine.csv")));
        Window app;
        app.open(scratch.write(
            "own.lesson",
            R"({"foldsight_lesson": 1, "title": "<b>Own</b>", "data": "own.csv", "settings": {"rounds": 3},
            "sliders": [{"label": "Folds", "sets": "folds", "values": [2, 3]}], "steps": [{"text": "Look.", "views": ["held_out", "agreement"]}]})"));
        press(app, app.find("Folds"), Qt::Key_Right);
        QCOMPARE(app.figure("held_out").series.size(), 3U);
        const int height = app.find("lessonText").fontMetrics().height();
        app.trigger("Presentation mode");
        QVERIFY(app.find("lessonText").fontMetrics().height() > 1.25 * height);
        QVERIFY(app.window.isFullScreen());
        app.trigger("Save study");
        app.answerFileDialog(scratch.path("class.foldsight"));
        QCOMPARE(loadStudy(scratch.path("class.foldsight")).runs.at(0).run->folds.size(), 3U);
    }
};

QTEST_MAIN(TestWorkbench)
#include "tst_workbench.moc"
