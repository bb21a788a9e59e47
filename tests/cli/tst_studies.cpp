#include "core/report/command_line.h"
#include "tests/study/runs.h"

#include <QProcess>
#include <QXmlStreamReader>

#include <fmt/core.h>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

/// The JSON of a command that must succeed.
Json succeed(Strings words) {
    words.emplace_back("--json");
    const Outcome outcome = runProgram(words);
    if (outcome.status != 0) throw std::runtime_error(outcome.errors);
    return outcome.json();
}

/// Returns the path of the study.
std::string crossValidate(const std::string& file, const std::string& folder, const Strings& options = {}) {
    Strings words{"cv", file, "--rounds", "3", "--out", folder};
    append(words, options);
    (void)succeed(words);
    return folder + "/study.foldsight";
}

/// In the scratch folder, with the program on the PATH.
Outcome runShell(const Scratch& scratch, const std::string& script) {
    QProcess shell;
    shell.setWorkingDirectory(scratch.path().c_str());
    shell.start("sh", {"-c", fmt::format("PATH={}:$PATH; {}", shellQuoted(programPath("")), script).c_str()});
    shell.waitForFinished(-1);
    return {shell.exitCode(), shell.readAllStandardOutput().toStdString(), shell.readAllStandardError().toStdString()};
}

} // namespace

class TestStudies : public QObject {
    Q_OBJECT

private slots:
    void aStudyGivesItsResultsWithoutItsFiles() {
        const Scratch scratch;
        const std::string data = scratch.write("wine.csv", readFile(examplePath("wine.csv")));
        const std::string study = crossValidate(data, scratch.path("one"), {"--repeats", "2", "--threads", "1"});
        QVERIFY(readFile(crossValidate(data, scratch.path("two"), {"--repeats", "2", "--threads", "3"})) ==
                readFile(study));
        fs::remove(data);
        const Json json = succeed({"export", study, "--out", scratch.path("out"), "--format", "csv,models"});
        for (const Json& file : json.at("files")) QVERIFY(fs::file_size(file.get<std::string>()) > 0);
        for (const std::string name : {"rows.csv", "predictions.csv", "folds.csv"})
            QCOMPARE(readFile(scratch.path("out/" + name)), readFile(scratch.path("one/" + name)));
        const Json predicted = succeed({"predict", scratch.path("out/models/repeat1_fold4.json"),
                                        examplePath("wine.csv"), "--out", scratch.path("predicted.csv")});
        QCOMPARE(predicted.at("rows").get<int>(), 178);
    }

    void updateEqualsARunOnAllTheRows() {
        const Scratch scratch;
        const auto semicolons = [&](const std::string& name, std::size_t from, std::size_t to) {
            std::string text = "a;y\n";
            for (std::size_t row = from; row < to; ++row)
                text += fmt::format("{};{}\n", row % 7 == 0 ? "gap" : fmt::format("{}", row), row * row);
            return scratch.write(name, text);
        };
        const Strings options{"--missing", "gap", "--seed", "4", "--folds", "3"};
        const std::string study = crossValidate(semicolons("a.csv", 0, 40), scratch.path("cv"), options);
        fs::remove(scratch.path("a.csv"));
        const Json updated = succeed({"update", study, semicolons("b.csv", 40, 50), semicolons("c.csv", 50, 65)});
        QCOMPARE(updated.at("rows").get<int>(), 65);
        QCOMPARE(updated.at("rows_added").get<int>(), 25);
        Strings atOnce{"cv", semicolons("all.csv", 0, 65), "--rounds", "3"};
        append(atOnce, options);
        QCOMPARE(updated.at("metrics").dump(), succeed(atOnce).at("metrics").dump());

        const Json compared = succeed({"compare", study});
        QCOMPARE(compared.at("runs")[0].at("rows").get<int>(), 40);
        QVERIFY(compared.at("differences")[0].at("low").is_null());
        VERIFY_CONTAINS(compared.at("warnings").dump(), "different rows");
    }

    void aFailedUpdateLeavesTheStudy() {
        const Scratch scratch;
        const std::string study = crossValidate(scratch.write("a.csv", awkwardRows(0, 40)), scratch.path("cv"));
        const std::string before = readFile(study);
        const Outcome unfit = runProgram({"update", study, examplePath("wine.csv")});
        QCOMPARE(unfit.status, 2);
        VERIFY_CONTAINS(unfit.errors, "alcohol");
        (void)scratch.write("b.csv", awkwardRows(40, 50));
        const Outcome full = runShell(scratch, "ulimit -f 64; foldsight update cv/study.foldsight b.csv");
        QCOMPARE(full.status, 1);
        VERIFY_CONTAINS(full.errors, "Cannot write cv/study.foldsight");
        QVERIFY(readFile(study) == before);
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path("cv")), {}), 4);
    }

    /// Each node of these trees has a histogram of 16 MB.
    void aLackOfMemoryInXgboostIsAnsweredWithTheRemedy() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("The sanitizers cannot start under a limit on the address space.");
#endif
        const Scratch scratch;
        Random random(1);
        std::string text;
        for (int cell = 1; cell <= 2000 * 500; ++cell)
            text += fmt::format("{}{}", random.below(100'000), cell % 500 == 0 ? '\n' : ',');
        (void)scratch.write("wide.csv", text);
        const Outcome outcome = runShell(
            scratch, "ulimit -v 900000; foldsight train wide.csv --out model.json --threads 1 --rounds 1 --param "
                     "max_bin=2000 --param max_depth=20 --param colsample_bynode=0.9");
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "The memory ran out. Use fewer threads (--threads)");
    }

    void everyCommandRefusesADamagedOrNewerStudy() {
        const Scratch scratch;
        const std::string wine = examplePath("wine.csv");
        const std::string study = crossValidate(wine, scratch.path("cv"));
        const std::string sound = readFile(study);
        const std::string newer = std::string(sound).replace(63, 1, "\7");
        for (const std::string& bytes : {sound.substr(0, sound.size() - 5000), newer}) {
            (void)scratch.write("cv/study.foldsight", bytes);
            for (const Strings& words : {Strings{"update", study, wine, "--json"},
                                         {"compare", study, study, "--json"},
                                         {"export", study, "--out", scratch.path("out"), "--json"}}) {
                const Outcome outcome = runProgram(words);
                QCOMPARE(outcome.status, 2);
                VERIFY_CONTAINS(outcome.json().at("error").at("message").get<std::string>(),
                                bytes == newer ? "newer" : "damaged");
            }
            QVERIFY(readFile(study) == bytes);
        }
        QCOMPARE(runProgram({"cv", wine, "--out", scratch.path("cv")}).status, 2);
        QVERIFY(readFile(study) == newer);
        VERIFY_CONTAINS(runProgram({"cv", study}).errors, "a Foldsight study");
    }

    void comparesStudies() {
        const Scratch scratch;
        const std::string data = examplePath("diabetes.csv");
        const std::string weak = crossValidate(data, scratch.path("weak"), {"--param", "eta=0.01"});
        const std::string strong = crossValidate(data, scratch.path("strong"), {"--param", "max_depth=2"});
        const Json gap = succeed({"compare", weak, strong, "--metric", "r2"}).at("differences").at(0);
        QCOMPARE(gap.at("better").get<std::string>(), "second");
        QVERIFY(gap.at("low") > 0 && gap.at("low") < gap.at("difference") && gap.at("difference") < gap.at("high"));
        QCOMPARE(gap.at("by_fold").size(), 5U);
        VERIFY_CONTAINS(runProgram({"compare", weak, strong}).output, R"("strong" is better than "weak": RMSE)");
        QCOMPARE(succeed({"compare", weak, strong, "--against", "best"}).at("reference").get<std::string>(), "strong");
        VERIFY_CONTAINS(runProgram({"compare", weak}).errors, "needs two runs");
        VERIFY_CONTAINS(runProgram({"compare", weak, strong, "--against", "3"}).errors, "from 1 to 2");
        QCOMPARE(runProgram({"compare", weak, strong, "--metric", "auc"}).status, 2);
    }

    void scoredPredictionsAreStudiesToo() {
        const Scratch scratch;
        const std::string data = examplePath("diabetes.csv");
        for (const std::string column : {"bmi", "sex"})
            (void)succeed({"score", data, "--prediction", column, "--maximize", "--out", scratch.path(column)});
        const Json json =
            succeed({"compare", scratch.path("bmi/study.foldsight"), scratch.path("sex/study.foldsight")});
        QCOMPARE(json.at("differences")[0].at("better").get<std::string>(), "first");
    }

    void sweepsAndUpdatesTheWholeSweep() {
        const Scratch scratch;
        const std::string data = examplePath("diabetes.csv");
        const Json json = succeed({"sweep", data, "--vary", "rounds=1,8", "--vary", "max_depth=1,2", "--folds", "3",
                                   "--out", scratch.path("out"), "--plots", "svg"});
        QCOMPARE(json.at("runs").size(), 4U);
        QCOMPARE(json.at("best").get<std::string>(), "4 rounds=8, max_depth=2");
        QCOMPARE(json.at("runs")[3].at("metrics").dump(),
                 succeed({"cv", data, "--rounds", "8", "--param", "max_depth=2", "--folds", "3"}).at("metrics").dump());
        QVERIFY(readFile(scratch.path("out/sweep.csv")).starts_with("run,rounds,max_depth,rmse,mae,r2"));
        VERIFY_CONTAINS(readFile(scratch.path("out/sweep.svg")), "RMSE against rounds and max_depth");
        const std::string study = scratch.path("out/study.foldsight");
        QCOMPARE(succeed({"compare", study, "--against", "best"}).at("differences").dump(),
                 json.at("differences").dump());
        QCOMPARE(succeed({"update", study, data, "--all"}).at("runs").back().at("name").get<std::string>(),
                 "8 rounds=8, max_depth=2");
        QCOMPARE(runProgram({"sweep", data, "--vary", "eta=0.1,fast"}).status, 2);
    }

    void exportsPlotsAndAReportWithTextAsText() {
        const Scratch scratch;
        const std::string study = crossValidate(scratch.write("<u>.csv", awkwardRows(0, 60)), scratch.path("cv"));
        const Json json = succeed({"export", study, "--out", scratch.path("out"), "--format", "png,svg,pdf", "--format",
                                   "csv,html", "--size", "600x400", "--dpi", "144"});
        const std::string png = readFile(scratch.path("out/confusion.png"));
        QCOMPARE(QByteArray::fromStdString(png.substr(16, 8)).toHex(), "0000038400000258"); // 900 × 600
        QVERIFY(readFile(scratch.path("out/confusion.pdf")).starts_with("%PDF"));
        for (const std::string file : json.at("files")) {
            const QString text = QString::fromStdString(readFile(file));
            if (file.ends_with(".csv")) QVERIFY2(!text.contains(",=") && !text.contains("\n="), file.c_str());
            if (!file.ends_with(".svg")) continue;
            QXmlStreamReader svg(text);
            while (!svg.atEnd()) QVERIFY(svg.readNext() != QXmlStreamReader::StartElement || svg.name() != u"script");
            QVERIFY2(!svg.hasError(), file.c_str());
        }
        const std::string report = readFile(scratch.path("out/report.html"));
        for (const char* part : {"&lt;u&gt;.csv", "&lt;script&gt;a&lt;/script&gt;", "Confusion matrix", "=1+1"})
            VERIFY_CONTAINS(report, part);
        for (const char* part : {"<u>", "<script", "<b>", "src=", "<link", "href=\"http"})
            QVERIFY2(report.find(part) == std::string::npos, part);
        for (const Strings& option :
             {Strings{"--format", "gif"}, {"--size", "9x9"}, {"--size", "800"}, {"--dpi", "0"}, {"--run", "2"}})
            QCOMPARE(runProgram({"export", study, "--out", scratch.path("bad"), option[0], option[1]}).status, 2);
        QVERIFY(!fs::exists(scratch.path("bad")));
    }

    void aCopiedCommandMakesTheRunAgain() {
        const Scratch scratch;
        const Experiment experiment{.roles = {.target = "=1+1",
                                              .group = "-g $(id)",
                                              .ignore = {"'; DROP TABLE runs; --"},
                                              .kind = Kind::Binary},
                                    .folds = 3,
                                    .repeats = 2,
                                    .model = {"xgboost", 4, {{"subsample", "0.5"}}, 7},
                                    .seed = 12,
                                    .asOriginal = true,
                                    .learningCurves = true,
                                    .compareSplits = true};
        const ReadOptions reading{.separator = ',', .header = true, .textColumns = {"<b>x</b>"}, .missingWords = {"-"}};
        const auto table =
            std::make_shared<const Table>(readTable({scratch.write("it's a.csv", awkwardRows(0, 60))}, reading));
        const SharedRun run = runExperiment(table, experiment);
        QCOMPARE(runShell(scratch, commandFor(*run, {reading}) + " --out again").status, 0);
        const Study again = loadStudy(scratch.path("again/study.foldsight"));
        QVERIFY(again.experiment == run->experiment);
        QVERIFY(again.provenance.reading == reading);
        QCOMPARE(again.runs[0].run->rows.means, run->rows.means);
    }

    void aCopiedCommandRepeatsAnUpdateOfALog() {
        const Scratch scratch;
        Study study = studyOf(tableAt(scratch.write("a.log", autotvmTrials(0, 30))));
        (void)addData(study, {scratch.write("b.log", autotvmTrials(30, 60))}, {});
        const SharedRun run = runExperiment(study.table, study.experiment);
        QCOMPARE(runShell(scratch, commandFor(*run, study.provenance)).status, 0);
        QCOMPARE(loadStudy(scratch.path("results/study.foldsight")).runs.back().run->rows.means, run->rows.means);
    }
};

QTEST_GUILESS_MAIN(TestStudies)
#include "tst_studies.moc"
