#include "core/models/trees/booster.h"
#include "tests/support/support.h"

#include <QProcess>

#include <fmt/core.h>

#include <sstream>

using namespace core;
using namespace test;

namespace {

/// An example with a first column that puts row r in fold r mod 3.
std::string withFolds(const std::string& name) {
    std::istringstream lines(readFile(examplePath(name)));
    std::string text;
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line); ++count)
        text += fmt::format("{},{}\n", count == 0 ? "fold" : fmt::format("{}", (count - 1) % 3), line);
    return text;
}

Numbers column(const std::string& path, const std::string& name) {
    const SharedTable table = tableOf(readFile(path));
    return table->columns[table->require(name)].values;
}

} // namespace

class TestCommands : public QObject {
    Q_OBJECT

private slots:
    void cvGivesThePredictionsOfPythonsXgboost() {
        const Json peer = reference("peers");
        if (!peer["xgboost"].get<std::string>().starts_with(fmt::format("{}.", xgboostMajorVersion())))
            QSKIP("The expected values are from another XGBoost.");
        QCOMPARE(peer["held_out"].size(), 4U);
        for (const Json& item : peer["held_out"]) {
            const Scratch scratch;
            const Outcome outcome =
                runProgram({"cv", scratch.write("data.csv", withFolds(item["file"])), "--fold-column", "FOLD",
                            "--rounds", "20", "--out", scratch.path(), "--json"});
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            std::vector<Numbers> columns;
            for (const std::string& label : outcome.json().value("classes", Strings{}))
                columns.push_back(column(scratch.path("rows.csv"), "p_" + label));
            if (columns.empty()) columns.push_back(column(scratch.path("rows.csv"), "prediction"));
            Numbers ours;
            for (std::size_t row = 0; row < columns[0].size(); row += 23)
                for (const Numbers& values : columns) ours.push_back(values[row]);
            VERIFY_NEAR(ours, numbersIn(item["predictions"]), 1e-6);
        }
    }

    void outputsDependOnTheSeedAndNotOnTheThreads() {
        const Scratch scratch;
        const auto outputs = [&](const std::string& seed, const std::string& threads) {
            const Outcome outcome =
                runProgram({"cv", examplePath("wine.csv"), "--repeats", "2", "--rounds", "5", "--param",
                            "subsample=0.7", "--seed", seed, "--threads", threads, "--out", scratch.path()});
            return outcome.output + readFile(scratch.path("rows.csv")) + readFile(scratch.path("predictions.csv")) +
                   readFile(scratch.path("folds.csv"));
        };
        const std::string first = outputs("1", "1");
        VERIFY_CONTAINS(first, "row,truth,prediction,spread,p_1,p_2,p_3");
        QCOMPARE(outputs("1", "3"), first);
        QVERIFY(outputs("2", "1") != first);
    }

    void laterTestsOnlyTheLastTrialsAndDrawsItsPlots() {
        const Scratch scratch;
        const Outcome outcome = runProgram({"cv", examplePath("matmul_cpu.json.gz"), "--model", "akg", "--split",
                                            "later", "--out", scratch.path(), "--plots", "svg", "--json"});
        QCOMPARE(outcome.errors, "");
        QVERIFY(outcome.json()["metrics"]["spearman"] > 0.8);
        QCOMPARE(std::ranges::count(readFile(scratch.path("predictions.csv")), '\n'), 900);
        const Numbers predictions = column(scratch.path("rows.csv"), "prediction");
        QVERIFY(std::isnan(predictions.at(2099)) && !std::isnan(predictions.at(2100)));
        VERIFY_CONTAINS(readFile(scratch.path("recall.svg")), "Recall curve");
    }

    void akgRunsOnPublicLogs() {
        SKIP_WITHOUT_TRIALS();
        for (const char* log : {"autotvm-v0.2/matmul_v100.log", "kerneltuner/convolution_A100.json.gz"}) {
            const Outcome outcome = runProgram({"cv", trialsPath(log), "--model", "akg", "--json"});
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            QVERIFY(outcome.json()["intervals"]["spearman"][0] > 0.3);
        }
    }

    void scoreGivesTheWorkedExample() {
        const Scratch scratch;
        Strings words{"score",        scratch.write("s.csv", "y,s\n0.9,5\n1,3\n0.2,4\n0.5,1\n0.7,2\n"),
                      "--prediction", "s",
                      "--kind",       "ranking",
                      "--at",         "3",
                      "--json"};
        const Json json = runProgram(words).json();
        VERIFY_NEAR(numbersIn(json["recall_curve"]), (Numbers{0, 0.5, 2.0 / 3, 0.75, 1}), 1e-12);
        VERIFY_NEAR(numberIn(json["metrics"]["a_recall"]), 0.3889, 1e-4);
        words.emplace_back("--as-original");
        VERIFY_NEAR(numberIn(runProgram(words).json()["metrics"]["a_recall"]), 0.2778, 1e-4);
    }

    void predictMatchesColumnsByNameAndLabelsStayText() {
        const Scratch scratch;
        std::string text = "a,b,y\n";
        for (int row = 0; row < 40; ++row)
            text += fmt::format("{}.5,{}{}", row, row % 3, row < 20 ? ",=low\n" : ",high\n");
        const Outcome trained = runProgram(
            {"train", scratch.write("t.csv", text), "--rounds", "7", "--out", scratch.path("m.json"), "--json"});
        QCOMPARE(trained.json()["rounds"].get<int>(), 7);
        QCOMPARE(runProgram({"predict", scratch.path("m.json"), scratch.write("n.csv", "B,A\n0,2\n0,35\n"), "--out",
                             scratch.path("p.csv")})
                     .status,
                 0);
        VERIFY_CONTAINS(readFile(scratch.path("p.csv")), "\n0,'=low,");
        VERIFY_CONTAINS(readFile(scratch.path("p.csv")), "\n1,high,");
        VERIFY_CONTAINS(
            runProgram({"predict", scratch.path("m.json"), scratch.write("lacking.csv", "b,c\n0,1\n1,2\n")}).errors,
            "\"a\"");
        QCOMPARE(runProgram({"predict", scratch.path("m.json"), scratch.path("t.csv"), "--out", scratch.path("t.csv")})
                     .status,
                 2);
        QCOMPARE(readFile(scratch.path("t.csv")), text);
    }

    void badInputGivesOneMessageAndKeepsEarlierResults() {
        const Scratch scratch;
        const std::string wine = examplePath("wine.csv");
        const std::string earlier = scratch.write("rows.csv", "earlier");
        const std::vector<std::pair<Strings, std::string>> cases{
            {{scratch.path("absent.csv")}, "absent.csv"},
            {{scratch.write("empty.csv", "")}, "empty"},
            {{scratch.write("binary.csv", {"\x89PNG\0\0\1", 7})}, "binary.csv"},
            {{wine, "--target", "cultivr"}, "Did you mean \"cultivar\"?"},
            {{wine, "--param", "max_dept=3"}, "Did you mean \"max_depth\"?"},
            {{wine, "--fold", "3"}, "Did you mean \"--folds\"?"},
            {{wine, "--folds", "179"}, "at most 178"},
            {{wine, "--folds", "-2"}, "whole number"},
            {{wine, "--model", "akg"}, "suits ranking"},
            {{wine, "--split", "grouped"}, "--group"},
            {{scratch.write("one.csv", "x,y\n1,a\n2,a\n3,a\n4,a\n5,a\n")}, "every row has the class \"a\""}};
        for (const auto& [words, part] : cases) {
            Strings line{"cv", "--json", "--out", scratch.path()};
            append(line, words);
            const Outcome outcome = runProgram(line);
            QVERIFY2(outcome.status == 2, part.c_str());
            VERIFY_CONTAINS(outcome.json()["error"]["message"], part);
            QCOMPARE(std::ranges::count(outcome.errors, '\n'), 1);
        }
        QCOMPARE(readFile(earlier), "earlier");
        QCOMPARE(runProgram({"cv", wine, "--rounds", "1", "--out", earlier + "/below"}).status, 1);
        VERIFY_CONTAINS(runProgram({"inspct", wine}).errors, "Did you mean \"inspect\"?");
    }

    void showsProgressOnATerminalAndStopsOnCtrlC() {
        QProcess terminal; // script(1) gives the program a terminal, on which byte 3 is Ctrl-C.
        terminal.start(
            "script",
            {"--quiet", "--return", "--command",
             fmt::format("exec '{}' cv '{}' --rounds 100000000", programPath(), examplePath("wine.csv")).c_str(),
             "/dev/null"});
        QByteArray shown;
        while (!shown.contains("] 5%") && terminal.waitForReadyRead(60'000)) shown += terminal.readAll();
        VERIFY_CONTAINS(shown.toStdString(), "[#---");
        terminal.write("\3");
        QVERIFY(terminal.waitForFinished(60'000));
        QCOMPARE(terminal.exitCode(), 130);
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "tst_commands.moc"
