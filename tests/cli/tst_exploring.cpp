#include "tests/support/support.h"

using namespace core;
using namespace test;

class TestExploring : public QObject {
    Q_OBJECT

private slots:
    void inspectDrawsEveryViewOrTheOneAskedFor() {
        const Scratch scratch;
        const Strings inspect{"inspect", examplePath("wine.csv"), "--plots", "svg", "--out", scratch.path(), "--json"};
        const Json all = runProgram(inspect).json();
        QCOMPARE(all["flags"].size(), 0U);
        QCOMPARE(all["associations"][0]["feature"], "flavanoids");
        QCOMPARE(all["files"].size(), 6U); // No cell is missing.
        VERIFY_CONTAINS(readFile(scratch.path("map.svg")), "36% of the variance");

        Strings one = inspect;
        append(one, Strings{"--x", "HUE", "--y", "ash", "--where", "cultivar != 1"});
        QCOMPARE(runProgram(one).json()["files"], Json{scratch.path("pair.svg")});
        VERIFY_CONTAINS(readFile(scratch.path("pair.svg")), "ash against hue, by cultivar (119 chosen rows)");
    }

    void inspectSavesRowsWithoutTheirCopies() {
        const Scratch scratch;
        const std::string data = scratch.write("data.csv", "x,unit,y\n1,kg,a\n2,kg,b\n1,kg,a\n1,kg,b\n9,kg,a\n");
        const Json report = runProgram({"inspect", data, "--distinct", "--where", "x < 5", "--save-rows",
                                        scratch.path("few.csv"), "--json"})
                                .json();
        QCOMPARE(report["flags"][0]["rows"], Json{2});
        QCOMPARE(report["flags"][1]["cause"], "constant");
        QCOMPARE(readFile(scratch.path("few.csv")), "x,unit,y\n1,kg,a\n2,kg,b\n1,kg,b\n");
        QCOMPARE(runProgram({"inspect", data, "--save-rows", data}).status, 2);
        VERIFY_CONTAINS(runProgram({"inspect", data, "--where", "z > 1"}).errors, "no row matches");
        VERIFY_CONTAINS(runProgram({"inspect", data, "--y", "x", "--out", scratch.path()}).errors, "(--x)");
    }

    void explainGivesAFeaturesEffect() {
        const Scratch scratch;
        std::string text = "site,x,y\n";
        for (int row = 0; row < 60; ++row)
            text +=
                (row % 3 == 0 ? "far," : "near,") + std::to_string(row % 2) + (row % 3 == 0 ? ",late\n" : ",prompt\n");
        QCOMPARE(runProgram({"cv", scratch.write("data.csv", text), "--rounds", "20", "--out", scratch.path()}).status,
                 0);
        const auto explain = [&](const Strings& options) {
            Strings words{"explain", scratch.path("study.foldsight"), "--json"};
            append(words, options);
            return runProgram(words);
        };
        const Json late = explain({"--feature", "site", "--class", "late"}).json();
        QCOMPARE(late["output"], "Probability of late");
        QCOMPARE(late["effect"][1]["value"], "far");
        QVERIFY(late["effect"][0]["prediction"] < 0.2 && late["effect"][1]["prediction"] > 0.8);
        const Json both = explain({"--feature", "site", "--feature", "x", "--out", scratch.path()}).json();
        QCOMPARE(both["effect"][3]["second_value"], 1);
        QCOMPARE(both["files"], Json{scratch.path("joint_effect.png")});
        QCOMPARE(explain({"--out", scratch.path()}).json()["files"][1], scratch.path("beeswarm.png"));
        VERIFY_CONTAINS(explain({"--feature", "sitte"}).errors, "Did you mean \"site\"?");
        VERIFY_CONTAINS(explain({"--feature", "x", "--class", "soon"}).errors, "Choose from: late, prompt.");
    }
};

QTEST_GUILESS_MAIN(TestExploring)
#include "tst_exploring.moc"
