// Choosing a sheet or a table, pasting cells, and saving a table as a workbook.

#include "core/study/study_file.h"
#include "tests/io/contents.h"
#include "tests/support/window_driver.h"

#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QGuiApplication>
#include <QToolButton>

using namespace core;
using namespace test;

class WindowFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void eachSheetIsASource() {
        Window app;
        app.open(fixturePath("containers/plants.1904.xlsx"));
        QCOMPARE(app.find<QComboBox>("part").currentText(), "Spring trial");
        app.choose("part", "Slips");
        QCOMPARE(app.session.source().name, "Slips (plants.1904.xlsx)");
        QCOMPARE(app.session.source().table->columnNames(), Strings({"x", "y"}));
        QCOMPARE(app.find<QComboBox>("part").currentText(), "Slips");
        app.choose("part", "Spring trial");
        QCOMPARE(app.session.sources().size(), 2U);
        QCOMPARE(app.session.source().table->rows(), 24U);
        app.open(examplePath("wine.csv"));
        QVERIFY(!app.shows("part"));
    }

    void databaseAsksForItsTable() {
        Window app;
        app.open(fixturePath("containers/several.sqlite"));
        QCOMPARE(app.banner(), "");
        app.choose("Table", "plants");
        app.click("accept");
        QCOMPARE(app.session.source().table->rows(), 24U);

        const Scratch scratch;
        app.trigger("Save study as");
        app.answerFileDialog(scratch.path("a.foldsight"));
        const Study study = loadStudy(scratch.path("a.foldsight"));
        QCOMPARE(study.provenance.reading.table, "plants");
        QCOMPARE(study.table->locate(2).within, "table \"plants\", row 3");
    }

    void storageAsksForItsStudy() {
        Window app;
        app.open(fixturePath("tools/optuna_storage.gz"));
        app.choose("Study", "single");
        app.click("accept");
        QCOMPARE(app.session.source().table->rows(), 12U);
        app.showPage("Data");
        app.choose("part", "pair");
        QCOMPARE(app.session.source().dataset->roles.cost, "size");

        const Scratch scratch;
        app.trigger("Save study as");
        app.answerFileDialog(scratch.path("a.foldsight"));
        QCOMPARE(loadStudy(scratch.path("a.foldsight")).provenance.reading.study, "pair");
    }

    void measurementIsPlottedAndChosenAsTheCost() {
        Window app;
        app.open(fixturePath("tools/gbench.json"));
        app.showPage("Explore");
        app.choose("exploreY", "cpu_time");
        VERIFY_CONTAINS(app.figure("pair").y.title, "cpu_time");
        app.choose("Target", "items_per_second");
        const Dataset& data = *app.session.source().dataset;
        QCOMPARE(data.roles.cost, "items_per_second");
        QCOMPARE(data.directions.front(), Direction::Maximize);
        QCOMPARE(data.features.size(), 4U);
    }

    void pastedCellsAreSavedAsAWorkbook() {
        Window app;
        const auto paste = [&](const QString& text) {
            QGuiApplication::clipboard()->setText(text);
            app.trigger("Paste a table");
        };
        paste("a word");
        VERIFY_CONTAINS(app.banner(), "The clipboard holds no table");
        paste("size\tnote\r\n1,5\t\"two\nlines\"\r\n2,5\t=A1\r\n");
        const std::string cells = "size|note / 1.5|<two\nlines> / 2.5|<=A1>";
        QCOMPARE(app.session.source().name, "Pasted cells");
        QCOMPARE(contentsOf(*app.session.source().table), cells);

        const Scratch scratch;
        app.find<ui::SheetView>("data").findChild<QToolButton*>("save")->click();
        auto* kinds = app.window.findChild<QFileDialog*>()->findChild<QComboBox*>("fileTypeCombo");
        QTest::keyClick(kinds, Qt::Key_Down);
        app.answerFileDialog(scratch.path("rows"));
        const Table saved = readTable({scratch.path("rows.xlsx")});
        QCOMPARE(saved.format, "xlsx");
        QCOMPARE(contentsOf(saved, 1), cells);
    }
};

QTEST_MAIN(WindowFormatsTest)
#include "tst_formats.moc"
