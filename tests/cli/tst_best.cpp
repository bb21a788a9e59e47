// The commands best and diff.

#include "core/base/atomic_file.h"
#include "core/base/random.h"
#include "core/tuning/analysis/portability.h"
#include "core/tuning/analysis/winning_records.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <cmath>

using namespace core;
using namespace test;

namespace {

/// One of AutoTVM's records. Without timings it failed.
std::string record(int size, int tile, const std::string& timings) {
    return fmt::format(
        R"({{"input": ["llvm", "matmul", [{0}, {0}], {{}}],  "config": {{"entity": [["tile", "ot", {1}], )"
        R"(["vec", "ot", 4]]}}, "result": [[{2}], {3}, 0.50, 17e8], "version": 0.2}})"
        "\n",
        size, tile, timings.empty() ? "1e9" : timings, timings.empty() ? 4 : 0);
}

/// Size 8 has its best of 1 s at once, size 16 falls to 11 s with every trial, and size 32 only fails.
std::string threeTasks() {
    std::string log;
    for (int trial = 0; trial < 30; ++trial)
        log += record(8, trial, trial == 2 ? "1" : "3") + record(16, trial, std::to_string(40 - trial)) +
               record(32, trial, "");
    return log;
}

Json answer(Strings words) {
    words.emplace_back("--json");
    return runProgram(words).json();
}

Numbers each(const Json& list, const char* key) {
    Numbers values;
    for (const Json& item : list) values.push_back(item.at(key).is_null() ? undefined : item.at(key).get<double>());
    return values;
}

std::string words(const Json& list, const char* key) {
    Strings values;
    for (const Json& item : list) values.push_back(item.at(key));
    return joined(values, ", ");
}

/// Of the best set of so many rows, by trying all. A cost of NaN is a failure.
double bestOfAllSets(const std::vector<Numbers>& slowdowns, std::size_t size, tuning::Compromise criterion,
                     const Indices& set = {}) {
    double best = infinity;
    for (std::size_t row = 0; set.size() < size && row < slowdowns.size(); ++row) {
        Indices larger = set;
        larger.push_back(row);
        best = std::min(best, bestOfAllSets(slowdowns, size, criterion, larger));
    }
    if (set.size() < size) return best;
    double result = 1;
    for (std::size_t task = 0; task < slowdowns.front().size(); ++task) {
        double least = infinity;
        for (const std::size_t row : set) least = std::fmin(least, slowdowns[row][task]);
        result = criterion == tuning::Compromise::Worst
                     ? std::max(result, least)
                     : result * std::pow(least, 1 / double(slowdowns.front().size()));
    }
    return result;
}

} // namespace

class BestTest : public QObject {
    Q_OBJECT

private:
    Scratch m_scratch;
    std::string m_log = m_scratch.write("three.log", threeTasks());

private slots:
    void saysWhatEachTaskAchieved() {
        const Json json = answer({"best", m_log, "--trials", "100", "--export", m_scratch.path("tasks.csv")});
        const Json& tasks = json["tasks"];
        VERIFY_NEAR(each(tasks, "best_seconds"), (Numbers{1, 11, undefined}), 0);
        VERIFY_NEAR(each(tasks, "gain"), (Numbers{3, 35.5 / 11, undefined}), 1e-12);
        VERIFY_NEAR(each(tasks, "late_gain"), (Numbers{0, 15.0 / 26, undefined}), 1e-12);
        QCOMPARE(words(tasks, "verdict"), "converged, still improving, only failed");
        QVERIFY(tasks[0]["converged"] == true && tasks[1]["converged"] == false && tasks[2]["converged"] == false);
        QCOMPARE(tasks[1]["config"].dump(), R"({"tile":29,"vec":4})");
        QCOMPARE(each(tasks, "next_trials"), (Numbers{0, 100, 0}));
        QCOMPARE(json["total_seconds"].get<double>(), 12.0);
        VERIFY_CONTAINS(json["warnings"].dump(), "only failed: 30 of 30 trials (run error). The total lacks it.");
        VERIFY_CONTAINS(readFile(m_scratch.path("tasks.csv")), "task,best (s),");
        VERIFY_CONTAINS(readFile(m_scratch.path("tasks.csv")), ",tile = 29\n"); // Without the constant knob.
    }

    void aSortedOrShortLogHasNoVerdict() {
        std::string log = record(16, 1, "1");
        for (int trial = 0; trial < 30; ++trial) log += record(8, trial, std::to_string(1 + trial));
        QCOMPARE(words(answer({"best", m_scratch.write("sorted.log", log)})["tasks"], "verdict"),
                 "too few trials, sorted by cost");
    }

    void weightsComeInEveryUsualForm() {
        const auto weigh = [&](const std::string& text) {
            return answer({"best", m_log, "--trials", "100", "--weights", m_scratch.write("weights", text)});
        };
        for (const char* text : {"task,weight\nmatmul 8×8 on llvm,1000\n1,2\n", "weight,task\n2,1\n1000,0\n",
                                 "0,1000\n1,2\n", "name;count\n0;1000\n1;2\n", "1000\n2\n1\n", "[1000, 2, 1]",
                                 "{\n\"0\": 1000,\n\"matmul 16×16 on llvm\": 2\n}"})
            QVERIFY2(weigh(text)["total_seconds"] == 1022.0, text);
        QCOMPARE(each(weigh("[1000, 2, 1]")["tasks"], "next_trials"), (Numbers{100, 0, 0}));
        VERIFY_CONTAINS(weigh("task,weight\n0,2\n")["warnings"].dump(), "each weighs 1");
        VERIFY_CONTAINS(weigh("task,weight\n0,2\n3,1\n")["error"].dump(), "line 3");
        VERIFY_CONTAINS(weigh("task,weight\n0,2\n0,1\n")["error"].dump(), "has a weight already");
        VERIFY_CONTAINS(weigh("task,weight\n0,-2\n")["error"].dump(), "is no weight");
        VERIFY_CONTAINS(weigh("weight\n2\n1\n")["error"].dump(), "2 weights for 3 tasks");
    }

    void recordsAreCopiedByteForByte() {
        std::string windows = record(8, 1, "2.50");
        windows.insert(windows.size() - 1, " \r");
        const std::string last = record(16, 5, "7");
        const std::string log =
            m_scratch.write("odd.log", "# note\n" + record(8, 0, "9") + windows + "\n" + record(8, 2, "1.0") +
                                           record(8, 2, "1.5") + record(16, 1, "") + last.substr(0, last.size() - 1));
        const std::string out = m_scratch.path("best.log");
        QCOMPARE(runProgram({"best", log, "--records", out, "--top", "2"}).status, 0);
        QCOMPARE(readFile(out), windows + record(8, 2, "1.0") + last);
        QCOMPARE(runProgram({"best", log, m_log, "--records", out}).status, 0);
        QCOMPARE(readFile(out), record(8, 2, "1.0") + last + record(8, 2, "1") + record(16, 29, "11"));
        QCOMPARE(runProgram({"best", log, "--records", log}).status, 2);
        QCOMPARE(runProgram({"best", log, "--records", m_scratch.path("best.csv")}).status, 0);
        VERIFY_CONTAINS(readFile(m_scratch.path("best.csv")),
                        "task,rank,cost (s),line,tile,vec\nmatmul 8×8 on llvm,1,1,5,2,4\n");
    }

    void noOutputIsPlainUnderAPackedName() {
        const std::string out = m_scratch.path("out.GZ");
        const std::string table = examplePath("wine.csv");
        for (Strings command :
             {Strings{"best", m_log, "--records"}, Strings{"best", m_log, "--export"}, Strings{"train", table, "--out"},
              Strings{"inspect", table, "--save-rows"}, Strings{"suggest", m_log, "--out"},
              Strings{"tune", examplePath("matmul.toml"), "--budget", "1", "--log"}}) {
            command.push_back(out);
            const Outcome outcome = runProgram(command);
            VERIFY_CONTAINS(outcome.errors, "Leave .GZ off the name");
            QCOMPARE(outcome.status, 2);
            QVERIFY(!std::filesystem::exists(out));
        }
    }

    void recordsOfALogThatHasChangedAreRefused() {
        const std::string path = m_scratch.write("moving.log", threeTasks());
        const auto log = tuning::TunedLog::of(openDataset(path));
        writeFile(path, record(8, 0, "9") + threeTasks());
        Strings warnings;
        VERIFY_CONTAINS(errorOf([&] { return copyWinningRecords(log, 1, m_scratch.path("moved.log"), warnings); }),
                        "no longer where");
        QVERIFY(!std::filesystem::exists(m_scratch.path("moved.log")));
    }

    void everyFormatsWinnersReadBackAsTheWinners() {
        for (const std::string name :
             {"json_lines/ansor.json", "json_lines/cinn.json", "json_lines/akg.log", "json_lines/metaschedule.json",
              "json_documents/kernel_tuner.json", "json_documents/t4.json", "json_documents/ktt.json",
              "json_documents/clblast.json"}) {
            const std::string out = m_scratch.path(std::filesystem::path(name).filename());
            const Json whole = answer({"best", sourcePath("tests/io/fixtures/" + name), "--records", out});
            QVERIFY2(whole.contains("records"), whole.dump().c_str());
            Numbers bests = each(whole["tasks"], "best");
            std::erase_if(bests, [](double best) { return std::isnan(best); });
            const Json tasks = answer({"best", out})["tasks"];
            QVERIFY2(std::ranges::is_permutation(each(tasks, "best"), bests), name.c_str());
            QCOMPARE(each(tasks, "trials"), Numbers(bests.size(), 1));
        }
    }

    void metaScheduleTakesItsWorkloadsAlong() {
        const Scratch from;
        const Scratch to;
        const std::string workloads = "[\"1\", \"first\"]\n[\"2\", \"second\"]\n";
        (void)from.write("database_tuning_record.json",
                         readFile(sourcePath("tests/io/fixtures/json_lines/metaschedule.json")));
        (void)from.write("database_workload.json", workloads);
        QCOMPARE(answer({"best", from.path(), "--records", to.path("db/")})["records"].size(), 2U);
        QCOMPARE(readFile(to.path("db/database_workload.json")), workloads);
        const std::string other = to.write("database_workload.json", "another's");
        QCOMPARE(runProgram({"best", from.path(), "--records", to.path("best.json")}).status, 2);
        QCOMPARE(readFile(other), "another's");
    }

    void oneConfigurationSuitsAllSizes() {
        const std::string table = m_scratch.write("sizes.csv", "gpu,n,tile,time\na,8,1,1\na,8,2,3\na,8,3,2\na,8,4,0.5\n"
                                                               "b,9,3,25\nb,9,2,10\nb,9,1,30\nb,9,4,\n");
        Strings line{"best", table, "--cost", "time", "--task-column", "gpu", "--across"};
        const Json json = answer(line);
        QCOMPARE(json["config"].dump(), R"({"tile":1})");
        QCOMPARE(numbersIn(json["slowdowns"]), (Numbers{2, 3}));
        QCOMPARE(json["sets"].size(), 2U);
        QCOMPARE(numbersIn(json["sets"][1]["slowdowns"]), (Numbers{1, 1}));
        QCOMPARE(json["transfer"].dump(), "[[1.0,null],[6.0,1.0]]");
        append(line, Strings{"--weights", m_scratch.write("b.csv", "task,weight\na,1\nb,9\n")});
        QCOMPARE(answer(line)["config"].dump(), R"({"tile":2})");
    }

    void eachTableIsADevice() {
        const Json json =
            answer({"best", m_scratch.write("gpu_a.csv", "tile,time\n1,1\n2,2\n3,5\n"),
                    m_scratch.write("gpu_b.csv", "tile,time\n3,1\n2,1.5\n1,4\n"), "--cost", "time", "--across"});
        QCOMPARE(numbersIn(json["slowdowns"]), (Numbers{2, 1.5}));
    }

    void theBestSetsAreThoseOfAnExhaustiveSearch() {
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            Random random(seed);
            std::vector<Numbers> slowdowns(12, Numbers(6));
            std::string csv = "gpu,tile,time\n";
            for (std::size_t task = 0; task < 6; ++task)
                for (std::size_t tile = 0, winner = random.below(12); tile < 12; ++tile) {
                    const double slowdown = tile == winner         ? 1
                                            : random.below(8) == 0 ? undefined
                                                                   : 1 + 3 * random.uniform();
                    csv += fmt::format("g{},{},{}\n", task, tile, csvField(slowdown * double(task + 1)));
                    slowdowns[tile][task] = slowdown;
                }
            const auto log = tuning::TunedLog::of(datasetOf(csv, {.cost = "time", .task = "gpu"}));
            for (const auto criterion : {tuning::Compromise::Mean, tuning::Compromise::Worst}) {
                const tuning::Portability across = portabilityOf(log, criterion);
                QVERIFY(across.portfolios.size() >= 2);
                for (const tuning::Portfolio& set : across.portfolios)
                    VERIFY_NEAR(criterion == tuning::Compromise::Mean ? set.mean : set.worst,
                                bestOfAllSets(slowdowns, set.members.size(), criterion), 1e-9);
            }
        }
    }

    void diffTellsChangeFromNoise() {
        const std::string before = m_scratch.write("before.log", record(1, 0, "9, 10, 11") + record(2, 0, "9, 10, 11") +
                                                                     record(3, 0, "9, 10, 11") + record(4, 0, "10") +
                                                                     record(5, 0, "1") + record(6, 0, "1"));
        const std::string after = m_scratch.write(
            "after.log", record(5, 0, "") + record(4, 0, "20") + record(3, 1, "18, 20, 22") +
                             record(2, 0, "10, 11, 12") + record(1, 0, "4.5, 5, 5.5") + record(7, 0, "1"));
        const Json json = answer({"diff", before, after});
        QCOMPARE(words(json["tasks"], "verdict"), "slower, unclear, slower, unclear, faster");
        QCOMPARE(words(json["tasks"], "note"), "only fails now, no repeats, , within the noise, ");
        VERIFY_NEAR(each(json["tasks"], "ratio"), (Numbers{undefined, 2, 2, 1.1, 0.5}), 1e-12);
        // Both have a relative variance of 0.01 / 3, so there are 4 degrees of freedom.
        const double reach = std::exp(2.776445 * std::sqrt(0.02 / 3));
        VERIFY_NEAR((Numbers{json["tasks"][2]["low"], json["tasks"][2]["high"]}), (Numbers{2 / reach, 2 * reach}),
                    1e-6);
        QVERIFY(json["only_before"].size() == 1 && json["only_after"].size() == 1);
        QCOMPARE(words(answer({"diff", before, after, "--tolerance", "70"})["tasks"], "verdict"),
                 "slower, slower, unclear, unclear, unclear");
        QCOMPARE(runProgram({"diff", before, after}).status, 0);
        QCOMPARE(runProgram({"diff", before, after, "--fail-if-slower"}).status, 3);
        QCOMPARE(runProgram({"diff", before, before, "--fail-if-slower"}).status, 0);
        QCOMPARE(runProgram({"diff", before, m_log}).status, 2);
        const std::string once = m_scratch.write("once.log", record(4, 0, "10.4"));
        const std::string worse = m_scratch.write("worse.log", record(4, 0, "11"));
        QCOMPARE(runProgram({"diff", before, once, "--fail-if-slower"}).status, 0);
        QCOMPARE(runProgram({"diff", before, worse, "--fail-if-slower"}).status, 3);
        QCOMPARE(runProgram({"diff", before, worse, "--fail-if-slower", "--tolerance", "20%"}).status, 0);
    }

    void repeatedRowsOfATableAreRepeats() {
        const std::string before = m_scratch.write("before.csv", "tile,rate\n1,9\n1,10\n1,11\n2,3\n");
        const std::string after = m_scratch.write("after.csv", "tile,rate\n1,18\n2,3\n1,20\n1,22\n");
        const Json task = answer({"diff", before, after, "--cost", "rate", "--maximize"})["tasks"][0];
        QVERIFY2(task["ratio"] == 2.0 && task["verdict"] == "faster", task.dump().c_str());
    }

    void theFrontNeedsOnlyItsObjectives() {
        const std::string table =
            m_scratch.write("front.csv", "tile,time,energy\n1,1,9\n2,2,5\n3,3,6\n4,4,1\n5,,0\n6,0.5,\n");
        const Json json = answer({"best", table, "--objective", "time", "--objective", "energy"});
        QCOMPARE(each(json["front"], "line"), (Numbers{2, 3, 5}));
        QCOMPARE(json["front"][1].dump(), R"({"config":{"tile":2},"line":3,"measurements":{"energy":5.0,"time":2.0}})");
        QCOMPARE(each(answer({"best", table, "--objective", "time", "--objective", "energy:max"})["front"], "line"),
                 (Numbers{2}));
        for (const char* second : {"time", "joules"})
            QCOMPARE(runProgram({"best", table, "--objective", "time", "--objective", second}).status, 2);
    }

    void noDirectionIsGuessedInSilence() {
        const std::string table = m_scratch.write("yield.csv", "tile,yield,time\n1,1,1\n2,2,5\n");
        VERIFY_CONTAINS(answer({"best", table, "--objective", "yield", "--objective", "time"})["warnings"].dump(),
                        "--objective yield:max");
        const std::string log = m_scratch.write(
            "optuna.csv", "number,values_0,values_1,params_x,state\n0,1,1,0.5,COMPLETE\n1,2,5,0.7,COMPLETE\n");
        VERIFY_CONTAINS(answer({"best", log, "--objective", "values_0", "--objective", "values_1:min"})["error"].dump(),
                        "lower or higher");
        QCOMPARE(answer({"best", log, "--objective", "values_0:max", "--objective", "values_1:min"})["front"].size(),
                 2U);
    }

    void answersOnPublicLogs() {
        SKIP_WITHOUT_TRIALS();
        Strings line{"best", "--across"};
        for (const char* device : {"A100", "A4000", "A6000", "MI250X", "W6600", "W7800"})
            line.push_back(trialsPath(fmt::format("kerneltuner/convolution_{}.json.gz", device)));
        const Json across = answer(line);
        QVERIFY(across["config"]["block_size_x"] == 128 && across["config"]["tile_size_y"] == 4);
        VERIFY_NEAR(numbersIn(across["slowdowns"]), (Numbers{1.53, 1.02, 1.03, 1.02, 1.22, 1.21}), 0.005);
        QCOMPARE(answer({"best", trialsPath("kerneltuner/gemm_A100_unclosed.json.gz"), "--objective", "time",
                         "--objective", "nvml_energy"})["front"]
                     .size(),
                 4U);
    }
};

QTEST_GUILESS_MAIN(BestTest)
#include "tst_best.moc"
