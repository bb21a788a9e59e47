// The commands suggest and replay, and the example tuner that is driven by the first.

#include "core/data/profile.h"
#include "tests/tuning/kernels.h"

#include <QProcess>

#include <fmt/core.h>

using namespace core;
using namespace test;

class TuningTest : public QObject {
    Q_OBJECT

private:
    Scratch m_scratch;
    std::string m_whole = m_scratch.write("whole.csv", gridLog());
    std::string m_part = m_scratch.write("part.csv", gridLog(bowl, 13));

private slots:
    void suggestsAsJsonAndCsv() {
        const std::string out = m_scratch.path("next.csv");
        const Outcome outcome = runProgram(
            {"suggest", m_part, "--cost", "time", "--candidates", m_whole, "--count", "3", "--out", out, "--json"});
        QCOMPARE(outcome.status, 0);
        const Json json = outcome.json();
        QCOMPARE(json["suggestions"].size(), 3U);
        QCOMPARE(json["measured"].get<int>(), 60);
        QCOMPARE(json["warnings"].dump(), "[]");
        const Json& first = json["suggestions"][0];
        const Json& config = first["config"];
        QCOMPARE(config.size(), 3U);
        QVERIFY(config["x"].is_number_integer());
        VERIFY_NEAR(first["predicted_cost"].get<double>(), bowl(config["x"], config["y"], "tiled"), 0.2);
        VERIFY_CONTAINS(readFile(out),
                        fmt::format("x,y,layout,predicted_cost,uncertainty,failure_chance,reason\n{},{},tiled,",
                                    config["x"].dump(), config["y"].dump()));
    }

    void aLoopCanStartFromNothing() {
        const Strings options{"--cost", "time", "--candidates", m_whole, "--json"};
        const auto suggestAfter = [&](Strings words) {
            append(words, options);
            return runProgram(words).json().at("suggestions");
        };
        const Json first = suggestAfter({"suggest"});
        QCOMPARE(first.size(), 8U);
        QVERIFY(first[0]["predicted_cost"].is_null());
        QCOMPARE(suggestAfter({"suggest", m_scratch.write("header.csv", "x,y,layout,time\n")}).dump(), first.dump());
        QCOMPARE(suggestAfter({"suggest", m_scratch.write("empty.csv", "")}).dump(), first.dump());
        QCOMPARE(suggestAfter({"suggest", m_scratch.write("failed.csv", "x,y,layout,time\n1,1,rows,\n")}).size(), 8U);
    }

    void aTunersLogGoesWithAPlainTable() {
        const std::string example = examplePath("matmul_cpu.json.gz");
        const std::string log =
            m_scratch.write("own.csv", "tile_i,tile_j,tile_k,loop_order,unroll,ms\n4,4,4,ijk,1,9.5\n");
        const Json json =
            runProgram({"suggest", log, "--cost", "ms", "--candidates", example, "--prior", example, "--json"}).json();
        QCOMPARE(json.at("candidates").get<int>(), 3000);
        VERIFY_CONTAINS(json["suggestions"][0]["reason"].get<std::string>(), "100% of the best speed in matmul_cpu");
        VERIFY_CONTAINS(json["warnings"].dump(), "so its cost is");
    }

    void jsonHasValuesAsTheyWereWritten() {
        const auto configAfter = [](const Strings& words) {
            return runProgram(words).json().at("suggestions").at(0).at("config").dump();
        };
        const std::string space = m_scratch.write("spelt.csv", "layers,mask,rate\n\"128,256\",0011,1e-3\n");
        QCOMPARE(configAfter({"suggest", "--candidates", space, "--json"}),
                 R"({"layers":"128,256","mask":"0011","rate":0.001})");
        const std::string cache = m_scratch.write("flags.json", R"({"tune_params_keys": ["a", "b"], "cache": {
            "1": {"a": true, "b": 1, "time": 2}, "2": {"a": false, "b": 1, "time": 3}, "3": {"a": false, "b": 2, "time": 3}}})");
        QCOMPARE(configAfter({"suggest", cache, "--json"}), R"({"a":true,"b":2})");
    }

    void countersAndMeasurementsAreNoKnobs() {
        std::string csv = "trial,x,y,status,time,rate\n";
        for (int trial = 0; trial < 30; ++trial) {
            const int x = trial * 7 % 16;
            const int y = trial * 5 % 13;
            const double time = bowl(x, y, "tiled");
            csv += fmt::format("{},{},{},{},{},{}\n", trial, x, y, trial == 3 ? "error" : "ok", time, 100 / time);
        }
        const std::string log = m_scratch.write("measured.csv", csv);
        for (const Strings& source : {Strings{log}, Strings{"--candidates", log}, Strings{"--prior", log}}) {
            Strings words{"suggest", "--cost", "time", "--json"};
            append(words, source);
            const Outcome outcome = runProgram(words);
            const Json config = outcome.json().at("suggestions").at(0).at("config");
            QVERIFY2(config.size() == 2 && config.contains("x") && config.contains("y"), config.dump().c_str());
            VERIFY_CONTAINS(outcome.errors, "counts the rows");
        }
    }

    void aSplitIsAList() {
        SKIP_WITHOUT_TRIALS();
        const Json json = runProgram({"suggest", trialsPath("autotvm-v0.2/depthwise_v100.log.gz"), "--json"}).json();
        QCOMPARE(json.at("suggestions").at(0).at("config").at("tile_x").size(), 4U);
        QCOMPARE(json["unit"].get<std::string>(), "s");
    }

    void nothingLeftIsNoError() {
        const Outcome outcome = runProgram({"suggest", m_whole, "--cost", "time", "--json"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.json()["suggestions"].dump(), "[]");
        VERIFY_CONTAINS(outcome.errors, "No candidate is left");
    }

    void replaysTheSameOnAnyThreads() {
        const auto curves = [&](const std::string& threads) {
            const std::string out = m_scratch.path("curves" + threads + ".csv");
            const Outcome outcome = runProgram({"replay", m_whole, "--cost", "time", "--strategy", "all", "--budget",
                                                "40", "--runs", "3", "--threads", threads, "--out", out, "--json"});
            return std::pair(outcome.json(), readFile(out));
        };
        const auto [json, csv] = curves("1");
        const Numbers fractions = numbersIn(json.at("fraction_of_optimum"));
        QCOMPARE(fractions.size(), 40U);
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE_GT(fractions.back(), 0.95);
        QCOMPARE(json["other_strategies"].size(), 4U);
        QVERIFY(json["exhaustive"].get<bool>());
        VERIFY_CONTAINS(csv, "trial,default_mean,default_p10,default_p90,akg_mean");
        QCOMPARE(curves("3").second, csv);
    }

    void replaySaysWhenTheOptimumIsOnlyTheBestRecorded() {
        const Outcome outcome = runProgram({"replay", m_part, "--cost", "time", "--strategy", "random"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "only the best recorded");
        VERIFY_CONTAINS(outcome.output, "random, exact");
    }

    void refusals() {
        const std::vector<std::pair<Strings, std::string>> cases{
            {{"suggest"}, "--candidates"},
            {{"suggest", m_part}, "--cost"},
            {{"suggest", m_scratch.path("absent.csv"), "--candidates", m_whole}, "absent.csv"},
            {{"suggest", m_part, "--cost", "time", "--candidates", m_whole, "--out", m_whole}, "would replace"},
            {{"replay", m_part, "--cost", "time", "--prior", m_whole, "--out", m_whole}, "would replace"},
            {{"replay", m_part, "--cost", "time", "--strategy", "best"}, "log-order"},
            {{"replay", m_part, "--cost", "time", "--runs", "0"}, "at least 1"}};
        for (const auto& [words, message] : cases) {
            const Outcome outcome = runProgram(words);
            VERIFY_CONTAINS(outcome.errors, message);
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(readFile(m_whole), gridLog());
    }

    void theExampleTunerMeasuresWhatIsSuggested() {
        const std::string log = m_scratch.path("live.json");
        QCOMPARE(QProcess::execute(programPath("foldsight-matmul-tuner").c_str(), {log.c_str(), "20", "--suggest"}), 0);
        const TaskProfile total = totalOf(profileTasks(*openDataset(log)));
        QCOMPARE(total.trials, 20U);
        QCOMPARE(total.repeats, 0U);
        // An eighth of a shuffled order would be invalid, and the candidates leave those out.
        QVERIFY(!total.causes.contains("InvalidConfig"));
        QCOMPARE_GT(total.best, 0);
    }
};

QTEST_GUILESS_MAIN(TuningTest)
#include "tst_tuning.moc"
