// `inspect`, the options for reading, and independence of the locale.

#include "tests/io/contents.h"

#include <fmt/core.h>

#include <clocale>

using namespace core;
using namespace test;

namespace {

Json inspect(const std::string& path, const Strings& options = {}) {
    Strings arguments{"inspect", path, "--json"};
    append(arguments, options);
    return runProgram(arguments).json();
}

/// Everything that reading, training, predicting and exporting print and write, by name.
std::map<std::string, std::string> resultsUnder(const Strings& environment, const Scratch& inputs) {
    const std::string table = inputs.path("table.csv");
    const std::string out = inputs.path("out");
    std::filesystem::remove_all(out);
    std::map<std::string, std::string> results;
    const auto run = [&](const std::string& name, const Strings& arguments) {
        const Outcome outcome = runProgram(arguments, environment);
        if (outcome.status != 0) throw std::runtime_error(name + ": " + outcome.errors);
        return outcome.output;
    };
    results["table"] = run("inspect", {"inspect", table});
    results["log"] = run("inspect", {"inspect", fixturePath("json_documents/t4.json"), "--json"});
    run("cv", {"cv", table, "--rounds", "5", "--param", "eta=0.25", "--out", out});
    run("export", {"export", out + "/study.foldsight", "--format", "csv", "--out", out + "/exported"});
    run("train", {"train", table, "--rounds", "5", "--param", "eta=0.25", "--out", out + "/model"});
    run("predict", {"predict", out + "/model", table, "--out", out + "/predicted.csv"});
    for (const auto& entry : std::filesystem::recursive_directory_iterator(out))
        if (entry.path().extension() == ".csv" || entry.path().filename() == "model")
            results[entry.path().lexically_relative(out)] = readFile(entry.path());
    return results;
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

private slots:
    void inspectTable() {
        const Json report = inspect(fixturePath("delimited/spreadsheet.csv"));
        QCOMPARE(report["format"].get<std::string>(), "csv");
        QCOMPARE(report["rows"].get<int>(), 3);
        Strings columns;
        for (const Json& column : report["columns"])
            columns.push_back(fmt::format("{} {} {}", column["name"].get<std::string>(),
                                          column["type"].get<std::string>(), column["missing"].get<int>()));
        QCOMPARE(joined(columns, ", "),
                 "Tag date 0, Betrag number 0, Anteil number 2, Notiz; frei text 1, Klasse text 0");
        VERIFY_CONTAINS(report["warnings"].at(0).get<std::string>(), "line 3: the table starts here");
    }

    void inspectLog() {
        const std::string path = fixturePath("json_lines/autotvm_0.2.log");
        const Json report = inspect(path);
        QCOMPARE(report["format"].get<std::string>(), "autotvm");
        QCOMPARE(Json({report["tasks"], report["trials"], report["failed"], report["best_seconds"]}).dump(),
                 "[2,4,2,0.002]");
        const std::string text = runProgram({"inspect", path}).output;
        VERIFY_CONTAINS(text, "dense.cuda 8×64, 32×64 on cuda");
        VERIFY_CONTAINS(text, "configuration rejected: 1, run timed out: 1");
    }

    void logWithoutADirectionCanBeInspectedButNotRanked() {
        const std::string path = fixturePath("delimited/optuna.csv");
        const Json report = inspect(path);
        QCOMPARE(report["trials"].get<int>(), 4);
        QVERIFY(report.at("best_seconds").is_null());
        const Outcome outcome = runProgram({"cv", path, "--json"});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.json()["error"]["message"].get<std::string>(), "--minimize or --maximize");
    }

    void growingTableWithACost() {
        const Scratch scratch;
        const Json report = inspect(scratch.write("a.csv", "tile,step,ms\n1,1,0.5\n2,1,\n4,"), {"--cost", "MS"});
        QCOMPARE(Json({report["tasks"], report["trials"], report["failed"]}).dump(), "[1,2,1]");
        VERIFY_CONTAINS(report["warnings"].at(0).get<std::string>(), "line 4: dropped the last line");
    }

    /// Each message names an option, and that option settles it.
    void remediesWork() {
        const std::vector<std::pair<std::string, Strings>> cases{
            {"a;b\n1,234;1\n5,678;2\n", {"--decimal", "comma"}},
            {"1,x,3\n4,5,6\n7,8,9\n", {"--header"}},
            {"a,b\n01/02/2024,1\n03/04/2024,2\n", {"--date-order", "dmy"}},
            {"a,b\n1,1\n2,2\noops,1\n", {"--missing", "oops"}},
            {"a,b\n1,1\n2,2\noops,1\n", {"--text", "a"}},
            {"a,b\n1,1\ninf,2\n", {"--infinite-is-missing"}}};
        const Scratch scratch;
        for (const auto& [bytes, option] : cases) {
            const std::string path = scratch.write("a.csv", bytes);
            VERIFY_CONTAINS(inspect(path).dump(), option.front());
            const Json settled = inspect(path, option);
            QVERIFY2(!settled.contains("error") && settled["warnings"].empty(), settled.dump().c_str());
        }
    }

    void germanLocaleGivesTheSameBytes() {
        const Scratch scratch;
        if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", scratch.path("de_DE.UTF-8").c_str()}) != 0)
            QSKIP("No German locale can be compiled here. Install the package \"locales\" to run this test.");
        (void)scratch.write("table.csv", readFile(examplePath("diabetes.csv")));
        const auto plain = resultsUnder({"LC_ALL=C"}, scratch);
        const auto german = resultsUnder({"LOCPATH=" + scratch.path(), "LC_ALL=de_DE.UTF-8"}, scratch);
        for (const char* name : {"predictions.csv", "rows.csv", "folds.csv", "model", "predicted.csv"})
            QVERIFY2(plain.contains(name), name);
        for (const auto& [name, bytes] : plain) QVERIFY2(german.at(name) == bytes, name.c_str());

        // The window adopts the user's locale, so the core must also hold in a process that has done so.
        const auto readAndWrite = [&] {
            writeCsv(scratch.path("again.csv"), previewSheet(tableOf(readFile(scratch.path("table.csv")))));
            return readFile(scratch.path("again.csv")) + contentsOf(readTable({fixturePath("json_documents/t4.json")}));
        };
        const std::string before = readAndWrite();
        qputenv("LOCPATH", scratch.path().c_str());
        QVERIFY(std::setlocale(LC_ALL, "de_DE.UTF-8"));
        const std::string half = std::to_string(0.5);
        const std::string after = readAndWrite();
        std::setlocale(LC_ALL, "C");
        QCOMPARE(half, "0,500000");
        QVERIFY(after == before);
    }
};

QTEST_APPLESS_MAIN(ReadingTest)
#include "tst_reading.moc"
