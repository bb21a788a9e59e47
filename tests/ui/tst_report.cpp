#include "core/study/study_file.h"
#include "tests/support/window_driver.h"

#include <QLineEdit>
#include <QPlainTextEdit>

using namespace core;
using namespace test;

class TestReportWindow : public QObject {
    Q_OBJECT

private slots:
    void exportsALogThatHasNoRun() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("matmul_cpu.json.gz"));
        app.trigger("Export results");
        app.click("Plots as PNG");
        app.click("accept");
        app.answerFileDialog(scratch.path());
        VERIFY_CONTAINS(readFile(scratch.path("report.html")), "The log has 3,000 trials");
    }

    void writesBothReportsAndRemembersTheText() {
        const Scratch scratch;
        Window app;
        app.open(examplePath("wine.csv"));
        app.type("Rounds", "3");
        app.run();
        app.trigger("Export results");
        app.find<QLineEdit>("Title").setText("Wine <i>2</i>");
        app.find<QPlainTextEdit>("Notes").setPlainText("One\nTwo");
        for (const char* box : {"Report as PDF", "Plots as PNG"}) app.click(box);
        if (const QString folder = qEnvironmentVariable("FOLDSIGHT_SCREENSHOTS"); !folder.isEmpty())
            app.find("Export").grab().save(folder + "/dialog_report.png");
        app.click("accept");
        std::filesystem::create_directory(scratch.path("out"));
        app.answerFileDialog(scratch.path("out"));
        for (const char* part : {"<h1>Wine &lt;i&gt;2&lt;/i&gt;</h1>", "<blockquote>One\nTwo</blockquote>"})
            VERIFY_CONTAINS(readFile(scratch.path("out/report.html")), part);
        QVERIFY(readFile(scratch.path("out/report.pdf")).starts_with("%PDF"));

        app.session.saveStudy(scratch.path("a.foldsight"));
        app.settle();
        QCOMPARE(loadStudy(scratch.path("a.foldsight")).report.notes, "One\nTwo");
        std::filesystem::copy(scratch.path("a.foldsight"), scratch.path("b.foldsight"));
        app.open(scratch.path("b.foldsight"));
        app.trigger("Export results");
        QCOMPARE(app.find<QLineEdit>("Title").text(), "Wine <i>2</i>");
    }
};

QTEST_MAIN(TestReportWindow)
#include "tst_report.moc"
