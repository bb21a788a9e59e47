// cv --test: training on all the data, and judging on another file.

#include "core/base/random.h"
#include "core/validation/shift.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <cmath>

using namespace core;
using namespace test;

namespace {

std::string rowsOf(std::uint64_t seed, std::size_t count, double shift = 0) {
    Random random(seed);
    std::string text;
    for (std::size_t row = 0; row < count; ++row) {
        const double a = double(random.below(10'000)) / 1000;
        const std::size_t kind = random.below(3);
        text +=
            fmt::format("{},{},k{},{}\n", a, double(random.below(1000)) / 100 + shift, kind, a + 3.5 * double(kind));
    }
    return text;
}

const std::string header = "a,b,c,y\n";

Numbers columnOf(const std::string& path, const std::string& name) {
    const SharedTable table = tableOf(readFile(path));
    return table->columns[table->require(name)].values;
}

} // namespace

class TestTestFile : public QObject {
    Q_OBJECT

private:
    Outcome judge(const std::string& training, const std::string& test, Strings more = {}) {
        more.insert(more.begin(), {"cv", m_scratch.write("train.csv", training), "--test",
                                   m_scratch.write("test.csv", test), "--json", "--out", m_scratch.path("out")});
        return runProgram(more);
    }

    Scratch m_scratch;

private slots:
    void pairsRunsThatTrainedOnOtherRows() {
        const auto studyOf = [&](const std::string& name, std::size_t rows, std::uint64_t testSeed) {
            judge(header + rowsOf(1, rows), header + rowsOf(testSeed, 60), {"--rounds", "30"});
            return m_scratch.write(name + ".foldsight", readFile(m_scratch.path("out/study.foldsight")));
        };
        const std::string many = studyOf("many", 400, 2);
        const Outcome paired = runProgram({"compare", many, studyOf("few", 15, 2)});
        VERIFY_CONTAINS(paired.output, "is better than");
        VERIFY_CONTAINS(paired.output, "95% interval");
        VERIFY_CONTAINS(runProgram({"compare", many, studyOf("other", 15, 3)}).output, "cannot be paired");
    }

    void equalsTrainingAndThenPredicting() {
        for (const char* model : {"xgboost", "linear", "mlp"}) {
            const Strings settings{"--model", model, "--interval", "0.8"};
            const Json result = judge(header + rowsOf(1, 120), header + rowsOf(2, 40), settings).json();
            Strings train{"train", m_scratch.path("train.csv"), "--out", m_scratch.path("model")};
            append(train, settings);
            QCOMPARE(runProgram(train).status, 0);
            QCOMPARE(runProgram({"predict", m_scratch.path("model"), m_scratch.path("test.csv"), "--out",
                                 m_scratch.path("p.csv")})
                         .status,
                     0);
            for (const char* name : {"row", "prediction", "low", "high"})
                QCOMPARE(columnOf(m_scratch.path("out/rows.csv"), name), columnOf(m_scratch.path("p.csv"), name));

            const Numbers truth = columnOf(m_scratch.path("test.csv"), "y");
            const Numbers predicted = columnOf(m_scratch.path("p.csv"), "prediction");
            double error = 0;
            for (std::size_t row = 0; row < truth.size(); ++row) error += std::abs(truth[row] - predicted[row]) / 40;
            VERIFY_NEAR(result["metrics"]["mae"].get<double>(), error, 1e-12);
            QVERIFY(result["intervals"]["mae"][0] < error && error < result["intervals"]["mae"][1]);
            QVERIFY(result["split"] == "test" && result["test"]["rows"] == 40 && result["test"]["shifted"].empty());
        }
    }

    void namesShiftedColumnsAndSharedRows() {
        const Outcome outcome =
            judge(header + rowsOf(1, 300), header + rowsOf(2, 100, 4) + rowsOf(1, 2), {"--rounds", "2"});
        QVERIFY(outcome.json()["test"]["shifted"] == Json::array({"b"}));
        QVERIFY(outcome.json()["test"]["shared_rows"] == Json::array({100, 101}));
        VERIFY_CONTAINS(outcome.output, "2 rows are in the training data too (lines 102, 103)");
    }

    void measuresShiftAsSciPyDoes() {
        std::string training = "x,c,y\n";
        std::string test = training;
        for (int row = 0; row < 200; ++row)
            training += fmt::format("{},{},1.5\n", row * 37 % 101 / 10.0, row < 100 ? 'p' : row < 160 ? 'q' : 'r');
        for (int row = 0; row < 100; ++row)
            test += fmt::format("{},{},1.5\n", row * 53 % 89 / 10.0 + 2, row < 30 ? 'p' : row < 60 ? 'q' : 'r');
        const FileShift shift = measureShift(applyRoles(tableOf(training), {}, false, tableOf(test)));
        const auto of = [&](std::size_t column) {
            return *std::ranges::find(shift.columns, column, &ColumnShift::column);
        };
        VERIFY_NEAR(of(0).distance, 0.2, 1e-12);                 // ks_2samp.
        VERIFY_NEAR(of(1).pValue, 0.0003106253367767962, 1e-12); // chi2_contingency.
        VERIFY_NEAR(of(1).distance, 0.2, 1e-12);
        QVERIFY(of(1).hasShifted && of(2).distance == 0);
    }

    void seldomSeesShiftInFilesOfOneSource() {
        std::size_t alarms = 0;
        for (std::uint64_t seed = 0; seed < 200; seed += 2) {
            const Dataset data = applyRoles(tableOf(header + rowsOf(seed, 100)), {}, false,
                                            tableOf(header + rowsOf(seed + 1, 10 + seed)));
            alarms += measureShift(data).shiftedNames(*data.table).empty() ? 0 : 1;
        }
        QVERIFY(alarms <= 3);
    }

    void readsTheFileAsTheTrainingRowsWere() {
        std::string training = "name;w;g;code;x;y\n";
        for (int row = 0; row < 40; ++row)
            training += fmt::format("n{};{};{};{};{},5;{}\n", row, 1 + row % 3, row / 4, row % 2 == 0 ? "07" : "A", row,
                                    row % 2 == 0 ? "Yes" : "No");
        // Other columns in another order, no id, weight or group, and only codes that look like numbers.
        const Outcome outcome =
            judge(training + "m;1;1;A;1;\n", "Y,note,x,code\nyes,a,3.25,07\nYES,b,4.25,07\n,c,5,07\n",
                  {"--id", "name", "--weight", "w", "--group", "g", "--compare-splits"});
        QVERIFY2(outcome.status == 0, outcome.output.c_str());
        QVERIFY(outcome.json()["metrics"]["accuracy"] == 1 && outcome.json()["other_split"]["split"] == "grouped");
        VERIFY_CONTAINS(outcome.output, "left out 2 rows without a label (lines 42 of");
        QVERIFY(outcome.output.find("left out 1 row") == std::string::npos);
    }

    void refusesWhatCannotBeJudged() {
        const std::string training = "x,y\n1,a\n2,b\n3,a\n4,b\n";
        const auto errorFor = [&](const std::string& test, const Strings& more = {}) {
            const Outcome outcome = judge(training, test, more);
            return outcome.status == 2 ? outcome.json()["error"]["message"].get<std::string>() : outcome.output;
        };
        VERIFY_CONTAINS(errorFor("x,z\n1,2\n"), R"(test.csv: it has no column "y")");
        VERIFY_CONTAINS(errorFor("z,y\n1,a\n"), R"(test.csv: it lacks the model's column "x")");
        VERIFY_CONTAINS(errorFor("x,y\n1,a\n2,b.\n"),
                        R"(test.csv, line 3, column "y": no training row has the class "b.")");
        VERIFY_CONTAINS(errorFor("x,y\nmany,a\n"), R"(test.csv, line 2, column "x")");
        VERIFY_CONTAINS(errorFor("x,y\n1,\n"), "none of its rows has a label");
        VERIFY_CONTAINS(errorFor("x,y\n1,a\n", {"--split", "later"}), "not both");
    }

    void aStudyNeedsTheFileNoMore() {
        const Json first =
            judge(header + rowsOf(1, 80), header + rowsOf(2, 30), {"--rounds", "5", "--compare-splits"}).json();
        const std::string study = m_scratch.path("out/study.foldsight");
        const double truth = columnOf(m_scratch.path("test.csv"), "y")[7];
        std::filesystem::remove(m_scratch.path("test.csv"));
        const Json again = runProgram({"cv", study, "--as-saved", "--json"}).json();
        QVERIFY(again["metrics"] == first["metrics"] && again["test"] == first["test"]);

        const Json row = runProgram({"explain", study, "--row", "7", "--json"}).json();
        VERIFY_NEAR(std::stod(row["truth"].get<std::string>()), truth, 1e-3);
        QVERIFY(row["row"] == 7 && row["repeats"].size() == 1);
        QCOMPARE(runProgram({"explain", study, "--row", "30"}).status, 2);

        QCOMPARE(runProgram({"update", study, m_scratch.write("more.csv", header + rowsOf(3, 20))}).status, 0);
        const Json updated = runProgram({"cv", study, "--as-saved", "--json"}).json();
        QVERIFY(updated["rows"] == 100 && updated["test"]["rows"] == 30);
    }
};

QTEST_GUILESS_MAIN(TestTestFile)
#include "tst_test_file.moc"
