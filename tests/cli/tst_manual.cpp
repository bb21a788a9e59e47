#include "tests/support/support.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

QString pageText(const QString& page) {
    return QString::fromStdString(readFile(sourcePath(page.toStdString())));
}

/// The lines of a page's `sh` blocks that call foldsight.
QStringList commandsIn(const QString& page) {
    static const QRegularExpression block("```sh\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
    QStringList commands;
    for (const QRegularExpressionMatch& match : block.globalMatch(pageText(page)))
        for (const QString& line : match.captured(1).replace("\\\n", " ").split('\n'))
            if (line.startsWith("foldsight ")) commands << line;
    return commands;
}

} // namespace

class TestManual : public QObject {
    Q_OBJECT

private:
    static void listPages() {
        QTest::addColumn<QString>("page");
        QTest::newRow("README.md") << "README.md";
        for (const QString& name : QDir(sourcePath("docs").c_str()).entryList({"*.md"}))
            QTest::newRow(qPrintable(name)) << "docs/" + name;
    }

private slots:
    void commandsRun_data() {
        QTest::addColumn<QString>("page");
        for (const QString& name : QDir(sourcePath("docs").c_str()).entryList({"*.md"}))
            if (!commandsIn("docs/" + name).isEmpty()) QTest::newRow(qPrintable(name)) << "docs/" + name;
        QTest::newRow("README.md") << "README.md";
    }

    void commandsRun() {
        QFETCH(QString, page);
        const Scratch scratch;
        std::filesystem::create_directory_symlink(sourcePath("resources"), scratch.path("resources"));
        QVERIFY(!commandsIn(page).isEmpty());
        for (const QString& command : commandsIn(page)) {
            QProcess shell;
            shell.setWorkingDirectory(scratch.path().c_str());
            shell.start("bash", {"-c", "PATH=$0:$PATH; " + command, programPath("").c_str()});
            QVERIFY(shell.waitForFinished(-1));
            const bool expectsFindings = command.contains("--debug") && shell.exitCode() == 3;
            QVERIFY2(shell.exitCode() == 0 || expectsFindings,
                     qPrintable(command + ": " + shell.readAllStandardError()));
        }
    }

    void linksLeadSomewhere_data() { listPages(); }

    void linksLeadSomewhere() {
        QFETCH(QString, page);
        static const QRegularExpression link(R"(\]\(([^):#]+)[)#])");
        const std::filesystem::path folder = std::filesystem::path(sourcePath(page.toStdString())).parent_path();
        for (const QRegularExpressionMatch& match : link.globalMatch(pageText(page)))
            QVERIFY2(std::filesystem::exists(folder / match.captured(1).toStdString()), qPrintable(match.captured(1)));
        QVERIFY2(page == "README.md" || pageText("README.md").contains('(' + page + ')'),
                 "The README does not list this page.");
    }

    void explainReadsTheStudyThatCvWrites() {
        const Scratch scratch;
        std::string text = "x,noise,y\n";
        for (int row = 0; row < 100; ++row)
            text += fmt::format("{},{}{}", row % 2, row % 5, (row % 2 == 0) != (row == 42) ? ",a\n" : ",b\n");
        QCOMPARE(runProgram({"cv", scratch.write("data.csv", text), "--rounds", "5", "--out", scratch.path()}).status,
                 0);
        const Json run = runProgram({"explain", scratch.path("study.foldsight"), "--json"}).json();
        QCOMPARE(run["suspect_rows"].dump(), "[42]");
        QCOMPARE(run["importance"][0]["feature"].get<std::string>(), "x");
        const Json row = runProgram({"explain", scratch.path("study.foldsight"), "--row", "42", "--json"}).json();
        QCOMPARE(row["repeats"][0]["vote"].get<std::string>(), "a");
        QCOMPARE(row["neighbours"][0]["truth"].get<std::string>(), "a");
    }
};

QTEST_GUILESS_MAIN(TestManual)
#include "tst_manual.moc"
