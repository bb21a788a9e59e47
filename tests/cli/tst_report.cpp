#include "core/base/random.h"
#include "core/report/figures/figures.h"
#include "core/report/report_summary.h"
#include "core/report/styling.h"
#include "core/study/study_file.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

void succeed(const Strings& words) {
    if (const Outcome outcome = runProgram(words); outcome.status != 0) throw std::runtime_error(outcome.errors);
}

/// Runs the command into the scratch folder, and returns the HTML of its study's report.
std::string reportOn(const Scratch& scratch, Strings command, const Strings& options = {}) {
    append(command, Strings{"--folds", "3", "--out", scratch.path("out")});
    succeed(command);
    Strings words{"export", scratch.path("out/study.foldsight"), "--out", scratch.path("out")};
    append(words, options);
    succeed(words);
    return readFile(scratch.path("out/report.html"));
}

/// From a heading to the end of its section.
std::string partOf(const std::string& html, const std::string& heading) {
    const std::size_t start = html.find('>' + heading + "</h");
    if (start == std::string::npos) throw std::runtime_error("The report has no heading " + heading);
    return html.substr(start, html.find("</section>", start) - start);
}

/// y follows from a, with noise; b is noise.
std::string noisyRows(std::size_t count) {
    Random random(1);
    std::string rows = "day,a,b,y\n";
    for (std::size_t row = 0; row < count; ++row) {
        const std::size_t a = random.below(1000);
        const std::size_t b = random.below(1000);
        rows += fmt::format("{},{},{},{}.5\n", row, a, b, a + random.below(500));
    }
    return rows;
}

} // namespace

class TestReport : public QObject {
    Q_OBJECT

private slots:
    void keepsTheTitleAndTheNotesAsText() {
        const Scratch scratch;
        const std::string html =
            reportOn(scratch, {"cv", scratch.write("a.csv", noisyRows(60)), "--rounds", "2"},
                     {"--title", "<b>Q3</b> {}", "--notes", "<script>\n⟦folds⟧ & co", "--format", "html,report-pdf"});
        VERIFY_CONTAINS(html, "<h1>&lt;b&gt;Q3&lt;/b&gt; {}</h1>");
        VERIFY_CONTAINS(html, "<blockquote>&lt;script&gt;\n⟦folds⟧ &amp; co</blockquote>");
        const std::string pdf = readFile(scratch.path("out/report.pdf"));
        QVERIFY(pdf.starts_with("%PDF") && pdf.find("/Subtype /Image") != std::string::npos);

        const std::string path = scratch.path("out/study.foldsight");
        Study study = loadStudy(path);
        study.report = {"Kept", "For the board"};
        saveStudy(study, path);
        succeed({"export", path, "--out", scratch.path("out"), "--notes", ""});
        const std::string again = readFile(scratch.path("out/report.html"));
        VERIFY_CONTAINS(again, "<h1>Kept</h1>");
        QVERIFY(again.find("For the board") == std::string::npos);
        QCOMPARE(runProgram({"export", path, "--out", scratch.path("out"), "--format", "csv", "--title", "A"}).status,
                 2);
    }

    void warnsInTheSummaryAndKeepsFlagsForTheAppendix() {
        const Scratch scratch;
        std::string rows = "copy,y\n";
        for (int row = 0; row < 60; ++row) rows += fmt::format("{0}.5,{0}.5\n", row * 7 % 31);
        const std::string html = reportOn(scratch, {"cv", scratch.write("a.csv", rows + "1,\n"), "--rounds", "9"});
        const std::string summary = partOf(html, "Summary");
        VERIFY_CONTAINS(summary, "Column &quot;copy&quot;: this feature copies the target");
        for (const char* part : {"--", "line ", "a.csv"}) QVERIFY2(summary.find(part) == std::string::npos, part);
        for (const char* part : {"--ignore", "--rounds 9", "a.csv"}) VERIFY_CONTAINS(partOf(html, "Appendix"), part);
    }

    void takesTheGistOfAWarning() {
        const SharedTable table = tableOf("a\n1\n");
        const auto gist = [&](const std::string& column, const std::string& message) {
            return gistOf(Location{table->sources.front().path, 7, column}.describe(message), *table);
        };
        QCOMPARE(gist("No. of: x", "it is odd. Drop it (⟦ignore⟧)."), "Column \"No. of: x\": it is odd.");
        QCOMPARE(gist("", "a baseline of 0.5 is used."), "A baseline of 0.5 is used.");
        QCOMPARE(gist("", "rows are left out (lines 4, 5)."), "");
    }

    void isSmallForManyRows() {
        const Scratch scratch;
        const std::string html =
            reportOn(scratch, {"cv", scratch.write("a.csv", noisyRows(20'000)), "--rounds", "3", "--ignore", "day"},
                     {"--format", "html,report-pdf"});
        QVERIFY(html.size() < 2'000'000);
        QVERIFY(readFile(scratch.path("out/report.pdf")).size() < 2'000'000);
        const std::size_t start = html.find("base64,") + 7;
        const auto decoded =
            QByteArray::fromBase64Encoding(QByteArray::fromStdString(html.substr(start, html.find('"', start) - start)),
                                           QByteArray::AbortOnBase64DecodingErrors);
        QVERIFY((*decoded).startsWith("\x89PNG") && (*decoded).endsWith("IEND\xae\x42\x60\x82"));
    }

    void coversTimeIntervalsCoefficientsAndEffects() {
        const Scratch scratch;
        const std::string html = reportOn(scratch, {"cv", scratch.write("a.csv", noisyRows(300)), "--model", "linear",
                                                    "--time", "day", "--interval", "0.9"});
        VERIFY_CONTAINS(partOf(html, "Summary"), "relies most on &quot;a&quot;");
        VERIFY_CONTAINS(partOf(html, "Prediction intervals"), "<th>coverage</th>");
        VERIFY_CONTAINS(partOf(html, "Over time"), "<th>bias</th>");
        VERIFY_CONTAINS(partOf(html, "Inside the model"), "<th>coefficient</th>");
        VERIFY_CONTAINS(partOf(html, "What the features do"), "Effect of a");
        VERIFY_CONTAINS(partOf(html, "What the features do"), "Contributions to each row");
        VERIFY_CONTAINS(partOf(html, "The data"), "Association with y");
    }

    void obeysTheEditsOfFigures() {
        const Scratch scratch;
        const std::string plain = reportOn(scratch, {"cv", scratch.write("a.csv", noisyRows(60)), "--rounds", "2"});
        const std::string path = scratch.path("out/study.foldsight");
        Study study = loadStudy(path);
        const Scene scene{study.runs.front()};
        study.figures.edits[keyOf(residualsFigure(scene))] = {"Misses", {"Forecast"}, {.low = -5000, .high = 5000}};
        study.figures.edits[keyOf(agreementFigure(scene))] = {""};
        saveStudy(study, path);
        succeed({"export", path, "--out", scratch.path("out")});
        const std::string html = readFile(scratch.path("out/report.html"));
        for (const char* part : {">Misses<", ">Forecast<", ">-4000<"}) {
            QVERIFY2(plain.find(part) == std::string::npos, part);
            QVERIFY2(html.find(part) != std::string::npos, part);
        }
        QVERIFY(html.find('>' + agreementFigure(scene).title + '<') != std::string::npos);
    }

    void describesATableThatHasNoRun() {
        const Scratch scratch;
        const std::string rows = noisyRows(200);
        const std::string table = scratch.write("a.csv", rows + rows.substr(rows.rfind("199,")));
        succeed({"export", table, "--out", scratch.path("out"), "--format", "html,svg"});
        const std::string summary = partOf(readFile(scratch.path("out/report.html")), "Summary");
        for (const char* part : {"201 rows and 4 columns", "are: &quot;a&quot;", "1 row repeats"})
            VERIFY_CONTAINS(summary, part);
        VERIFY_CONTAINS(readFile(scratch.path("out/target_associations.svg")), "Association with y");
        for (const Strings& option :
             {Strings{"--format", "models"}, Strings{"--target", "z"}, Strings{"--before", table}})
            QCOMPARE(runProgram({"export", table, "--out", scratch.path("bad"), option[0], option[1]}).status, 2);
    }

    void answersEveryQuestionOnALogThatHasNoRun() {
        const Scratch scratch;
        // The tiles 2 and 4 are best at 10, and 3 loses 10% on both devices.
        const auto logOf = [&](const std::string& name, int factor) {
            std::string rows = "device,tile,ms,energy\n";
            for (const int best : {2, 4})
                for (int tile = 1; tile <= 5; ++tile)
                    rows +=
                        fmt::format("d{},{},{},{}\n", best, tile, factor * (10 + (tile - best) * (tile - best)), tile);
            return scratch.write(name, rows);
        };
        succeed({"export", logOf("now.csv", 1), "--before", logOf("old.csv", 2), "--cost", "ms", "--minimize",
                 "--task-column", "device", "--measurement", "energy", "--out", scratch.path("out")});
        const std::string html = readFile(scratch.path("out/report.html"));
        VERIFY_CONTAINS(partOf(html, "Summary"), "they lose 10.0% on average");
        VERIFY_CONTAINS(partOf(html, "One configuration for all tasks"), "Each winner on the others");
        VERIFY_CONTAINS(partOf(html, "Before and after"), "<td>20</td>\n<td>10</td>\n<td>0.5</td>");
        VERIFY_CONTAINS(partOf(html, "Trade-off"), "low ms against low energy has 2 of 5 trials");
        VERIFY_CONTAINS(partOf(html, "Appendix"), "--tolerance");
        QVERIFY(html.find("--tolerance") > html.find(">Appendix</h"));
    }

    void coversCostsAndATestFile() {
        const Scratch scratch;
        const std::string data = examplePath("breast_cancer.csv");
        succeed({"cv", data, "--test", scratch.write("test.csv", readFile(data)), "--rounds", "2", "--error-costs",
                 "1,5", "--out", scratch.path("out")});
        succeed({"export", scratch.path("out/study.foldsight"), "--out", scratch.path("out")});
        const std::string html = readFile(scratch.path("out/report.html"));
        VERIFY_CONTAINS(partOf(html, "Summary"), "Its errors cost");
        VERIFY_CONTAINS(partOf(html, "Threshold and costs"), "Expected cost");
        VERIFY_CONTAINS(partOf(html, "The test file"), "<th>shifted</th>");
    }

    void listsTheBestConfigurationsOfALog() {
        const Scratch scratch;
        std::string rows = "tile,unroll,ms\n";
        for (int tile = 1; tile <= 20; ++tile)
            for (int unroll = 1; unroll <= 4; ++unroll)
                rows += fmt::format("{},{},{}\n", tile, unroll, 10 + (tile - 13) * (tile - 13) + 4 - unroll);
        const std::string html = reportOn(scratch, {"cv", scratch.write("log.csv", rows), "--cost", "ms", "--minimize",
                                                    "--model", "xgboost", "--rounds", "3"});
        VERIFY_CONTAINS(partOf(html, "Best configurations"), "<td>1</td>\n<td>10</td>\n<td>13</td>\n<td>4</td>");
    }
};

QTEST_GUILESS_MAIN(TestReport)
#include "tst_report.moc"
