// What goes into a suggestion: the spellings of values, the states of trials, and costs that are no run times.

#include "core/data/profile.h"
#include "core/data/speeds.h"
#include "core/io/related.h"
#include "core/study/study_file.h"
#include "core/tuning/inputs.h"
#include "tests/study/runs.h"
#include "tests/tuning/kernels.h"

#include <fmt/core.h>

#include <set>

using namespace core;
using namespace core::tuning;
using namespace test;

namespace {

struct Files {
    std::string log;
    std::string candidates;
    std::string prior;
    ReadOptions reading;
    Roles roles{.cost = "time"};
    std::size_t count = 100;
};

Suggestions suggestFrom(const Files& files) {
    const Scratch scratch;
    std::optional<Dataset> log;
    if (!files.log.empty()) log = makeDataset(tableOf(files.log, files.reading), files.roles);
    const auto read = [&](const std::string& bytes) {
        return readRelated(scratch.write("related", bytes), files.reading, files.roles, {},
                           log ? log->table->columnNames() : Strings{});
    };
    TuningFiles related{.textColumns = files.reading.textColumns, .missingWords = files.reading.missingWords};
    if (!files.candidates.empty()) related.candidates = read(files.candidates);
    if (!files.prior.empty()) related.priors.push_back(read(files.prior));
    SuggestRequest request = assemble(log ? &*log : nullptr, related);
    request.count = files.count;
    return suggest(request);
}

/// Sorted, as "a|b / c|d".
std::string spellingsOf(const Suggestions& suggestions) {
    Strings rows;
    for (const Suggestion& suggestion : suggestions.batch) rows.push_back(joined(suggestion.spellings, "|"));
    std::ranges::sort(rows);
    return joined(rows, " / ");
}

std::string leftOf(const Files& files) {
    return spellingsOf(suggestFrom(files));
}

const Roles lowerIsBetter{.direction = Direction::Minimize};

/// An Optuna log of 24 complete trials over a and b, then `more`.
std::string optunaLog(const std::string& more = {}) {
    std::string csv = "number,value,params_a,params_b,state\n";
    for (int trial = 0; trial < 24; ++trial) {
        const int a = trial / 4 + (trial >= 12 ? 1 : 0);
        csv += fmt::format("{},{},{},{},COMPLETE\n", trial, 1 + (a - 3) * (a - 3) + trial % 4 / 4.0, a, trial % 4);
    }
    return csv + more;
}

std::string autotvmLine(const std::string& task, const std::string& tile, const std::string& unroll, double seconds) {
    return fmt::format(R"({{"input": ["llvm", "{}", [64], {{}}], "config": {{"entity": [["tile", "sp", [{}]], )"
                       R"(["unroll", "ot", {}]]}}, "result": [[{}], 0, 1, 1]}})"
                       "\n",
                       task, tile, unroll, seconds);
}

SharedRun quickRun(const SharedTable& table, const Roles& roles) {
    Experiment experiment = quickExperiment();
    experiment.roles = roles;
    return runExperiment(table, experiment);
}

} // namespace

class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void candidatesAreHandedBackAsSpelt() {
        for (const Strings& values : std::vector<Strings>{{"(128,)", "(64,)"},
                                                          {"128,256", "64,128"},
                                                          {"1,2", "1,20"},
                                                          {"0011", "011", "11"},
                                                          {"16KB", "4KB", "8KB"},
                                                          {"25%", "50%"},
                                                          {"0.10", "1e-3"},
                                                          {"10", "5", "None"},
                                                          {"NA", "eu"},
                                                          {"13/01/2024", "14/01/2024"}}) {
            std::string csv = "knob,other\n";
            Strings expected;
            for (const std::string& value : values) {
                csv += csvField(value) + ",1\n";
                expected.push_back(value + "|1");
            }
            std::ranges::sort(expected);
            const Suggestions result = suggestFrom({.candidates = csv});
            QCOMPARE(spellingsOf(result), joined(expected, " / "));
            QCOMPARE(csvField(suggestionsSheet(result).cell(0, 0)), csvField(result.batch[0].spellings[0]));
        }
    }

    void aScriptGetsNumbersWhereTheyAreWrittenAsSuch() {
        const Suggestions result = suggestFrom({.candidates = "a,b,c,d\n1e-3,0011,\"128,256\",16.0\n"});
        QVERIFY(result.batch.at(0).values == std::vector<Cell>({0.001, "0011", "128,256", 16.0}));
        QVERIFY(suggestFrom({.candidates = "a;b\n0,5;2\n"}).batch.at(0).values == std::vector<Cell>({0.5, 2.0}));
    }

    /// Each pair of logged and listed spellings is one value, so only the other candidate is left.
    void aMeasuredValueIsKnownInAnySpelling() {
        for (const auto& [logged, listed, other] :
             std::vector<std::array<std::string, 3>>{{"16.0", "16", "8"},
                                                     {"16", "16.0", "auto"},
                                                     {"0.001", "1e-3", "1e-2"},
                                                     {"True", "1", "0"},
                                                     {"Rows", "rows", "columns"},
                                                     {"(8, 4)", "[8,4]", "[4,8]"},
                                                     {"(64,)", "(64,)", "(64, 64)"},
                                                     {"128,256", "128,256", "8,8"},
                                                     {"0011", "0011", "11"},
                                                     {"", "None", "5"},
                                                     {"", "None", "sqrt"},
                                                     {"4KB", "4KB", "4MB"}}) {
            const std::string candidates = fmt::format("k,n\n{},1\n{},1\n", csvField(listed), csvField(other));
            const std::string second = csvField(other) + ",2";
            const std::string optuna = fmt::format(
                "number,value,params_k,params_n,state\n0,4,{},COMPLETE\n1,3,{},1,COMPLETE\n", second, csvField(logged));
            QCOMPARE(leftOf({optuna, candidates, {}, {}, lowerIsBetter}), other + "|1");
            QCOMPARE(leftOf({fmt::format("k,n,time\n{},1,3\n{},4\n", csvField(logged), second), candidates}),
                     other + "|1");
        }
    }

    void optunasChoicesAreNoNumbers() {
        const std::string log = "number,value,params_hidden,params_rate,state\n0,1,\"(32,)\",1e-05,COMPLETE\n"
                                "1,2,\"(64,)\",0.1,COMPLETE\n";
        QCOMPARE(leftOf({.log = log, .roles = lowerIsBetter}), "(32,)|0.1 / (64,)|1e-05");
        QVERIFY(tableOf(log)->warnings.empty());
    }

    void readingOptionsApplyToEveryFile() {
        const std::string log = "number,value,params_version,state\n0,1,1.1,COMPLETE\n";
        Files files{log, "version,\n1.10,\n1.2,\n", {}, {.textColumns = {"version"}}, lowerIsBetter};
        QCOMPARE(leftOf(files), "1.10 / 1.2");
        files.reading = {};
        QCOMPARE(leftOf(files), "1.2");

        QCOMPARE(leftOf({"a,b,time\n1,off,3\n2,4,5\n", "a,b\n1,\n1,4\n", {}, {.missingWords = {"off"}}}), "1|4");
        QCOMPARE(leftOf({.candidates = "a:b\n1:2\n", .reading = {.separator = ':'}}), "1|2");
        // A layout that only the log has is not forced on the others.
        const Files european{"Run 7\na;b;time\n0,125;1;3,5\n",
                             "a,b\n0.125,1\n0.250,1\n",
                             {},
                             {.separator = ';', .decimalMark = ',', .skipLines = 1}};
        QCOMPARE(leftOf(european), "0.250|1");
    }

    void aPriorsValuesAreMatchedByMeaning() {
        const Suggestions result = suggestFrom({.candidates = "mode,size\nrows,8\ncols,8\nrows,16\ncols,16\n",
                                                .prior = "Mode,size,time\nROWS,8.0,5\nCOLS,8.0,4\nROWS,16.0,1\n"});
        QCOMPARE(result.batch.at(0).spellings, Strings({"rows", "16"}));
    }

    void nothingTriedIsSuggestedAgain() {
        const std::vector<Strings> spellings{{"1", "1.0", "1e0"}, {"0.5", "0.50", ".5"}, {"16", "16.0", "+16"}};
        const Strings states{"COMPLETE", "FAIL", "PRUNED", "RUNNING", "WAITING"};
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            Random random(seed);
            std::string log = "number,value,params_a,params_b,state\n";
            std::string candidates = "a,b\n";
            std::set<std::size_t> untried;
            for (std::size_t row = 0; row < 9; ++row) {
                const auto cells = [&] {
                    return spellings[row / 3][random.below(3)] + ',' + spellings[row % 3][random.below(3)];
                };
                candidates += cells() + '\n';
                if (row > 0 && random.below(2) == 0)
                    untried.insert(row);
                else
                    log += fmt::format("{},{},{},{}\n", row, 1 + row, cells(), states[random.below(states.size())]);
            }
            std::set<std::size_t> suggested;
            for (const Suggestion& each : suggestFrom({log, candidates, {}, {}, lowerIsBetter}).batch)
                suggested.insert(each.candidateRow.value());
            QCOMPARE(suggested, untried);
        }
    }

    void statesAreCounted() {
        const std::string log = optunaLog("24,,3,0,RUNNING\n25,,,,WAITING\n26,9,3,1,PRUNED\n27,,3,2,FAIL\n");
        std::string old = log;
        for (const std::string state : {",COMPLETE", ",RUNNING", ",PRUNED", ",FAIL"})
            for (std::size_t at = 0; (at = old.find(state, at)) != std::string::npos;)
                old.insert(at + 1, "TrialState.");
        for (const std::string& bytes : {log, old}) {
            const std::vector<TaskProfile> tasks = profileTasks(*datasetOf(bytes, lowerIsBetter));
            QCOMPARE(Indices({tasks[0].trials, tasks[0].failed, tasks[0].pending, tasks[0].pruned}),
                     Indices({28, 1, 2, 1}));
            QCOMPARE(tasks[0].causes.at("FAIL"), 1U);
            QCOMPARE(taskProfileSheet(tasks).header.back(), "pruned");
        }
    }

    void pendingTrialsTeachNothing() {
        const std::string open = "a,b\n3,2\n3,3\n0,4\n6,4\n";
        const Suggestions without = suggestFrom({optunaLog(), open, {}, {}, lowerIsBetter});
        const Suggestions with =
            suggestFrom({optunaLog("24,,3,0,RUNNING\n25,,3,1,WAITING\n"), open + "3,0\n3,1\n", {}, {}, lowerIsBetter});
        QCOMPARE(with.pending, 2U);
        QCOMPARE(with.batch.size(), 4U);
        for (std::size_t at = 0; at < 4; ++at) {
            QCOMPARE(with.batch[at].spellings, without.batch[at].spellings);
            QCOMPARE(with.batch[at].forecast.cost, without.batch[at].forecast.cost);
            QCOMPARE(with.batch[at].forecast.failureChance, 1.0 / 26);
        }
    }

    void prunedTrialsHaveNotCrashed() {
        const Suggestions result =
            suggestFrom({.log = optunaLog("24,0.1,3,0,PRUNED\n25,,3,1,PRUNED\n"), .roles = lowerIsBetter});
        QCOMPARE(spellingsOf(result), "3|2 / 3|3");
        QCOMPARE(result.batch[0].forecast.failureChance, 1.0 / 26);
    }

    void whatWasNeverDrawnIsNoValue() {
        const std::string log = optunaLog("24,,,,FAIL\n25,,,,WAITING\n26,,2,,FAIL\n27,,3,0,FAIL\n");
        QCOMPARE(leftOf({.log = log, .roles = lowerIsBetter}), "3|1 / 3|2 / 3|3");
        const std::string waiting = "number,value,params_a,state\n0,,,WAITING\n";
        QCOMPARE(leftOf({waiting, "a\n1\n2\n", {}, {}, lowerIsBetter}), "1 / 2");
    }

    void aTableStatesItsTrialsToo() {
        const std::string log =
            "a,b,status,time\n1,1,passed,4\n1,2,incorrect,0.1\n2,1,running,\n2,2,passed,3\n3,1,,pending\n";
        const SharedDataset data = datasetOf(log, {.cost = "time"});
        VERIFY_NEAR(data->targets, Numbers({4, undefined, undefined, 3, undefined}), 0);
        const TaskProfile profile = profileTasks(*data)[0];
        QCOMPARE(profile.pending, 2U);
        QCOMPARE(profile.causes.at("incorrect"), 1U);
        VERIFY_CONTAINS(joined(data->warnings, "\n"), "has failed, whatever its cost (line 3)");
        QCOMPARE(leftOf({log}), "3|2");
        QCOMPARE(datasetOf(log, {.cost = "time", .keep = {"status"}})->targets[1], 0.1);
        QCOMPARE(datasetOf("state,time\nsolid,1\nliquid,2\n", {.cost = "time"})->features, Indices{0});
    }

    void crossValidationLeavesOutTheUnfinished() {
        const SharedTable table = tableOf(optunaLog("24,,3,0,RUNNING\n25,9,3,1,PRUNED\n"));
        const SharedRun run = quickRun(table, lowerIsBetter);
        QCOMPARE(run->rows.means, quickRun(tableOf(optunaLog()), lowerIsBetter)->rows.means);
        VERIFY_CONTAINS(joined(run->warnings, "\n"), "left out 1 pending trial and 1 pruned trial");

        const Scratch scratch;
        saveStudy(Study::of(run, {}), scratch.path("study"));
        const Study back = loadStudy(scratch.path("study"));
        QCOMPARE(back.runs[0].run->data->rows, run->data->rows);
        QCOMPARE(profileTasks(makeDataset(back.table, lowerIsBetter))[0].pending, 1U);
        VERIFY_CONTAINS(errorOf([] { return quickRun(tableOf("a,time\n1,running\n2,running\n"), {.cost = "time"}); }),
                        "it has only 2 pending trials");
    }

    void aRunFromFormat1KeepsItsPendingTrials() {
        const Scratch scratch;
        saveStudy(loadStudy(sourcePath("tests/study/fixtures/version1/pending.foldsight")), scratch.path("again"));
        const Study study = loadStudy(scratch.path("again"));
        QCOMPARE(study.runs.at(0).run->data->size(), 24U);
        QCOMPARE(quickRun(study.table, lowerIsBetter)->data->size(), 21U);
    }

    void aStudyOfFormat1KnowsItsConfigurationsAgain() {
        Study study = loadStudy(sourcePath("tests/study/fixtures/version1/log.foldsight"));
        const Table& old = *study.table;
        const Indices before = configurationIds(makeDataset(study.table, {}));
        const auto cell = [&](const char* column) { return old.columns[old.require(column)].text(0); };
        const std::string tile = cell("tile.0") + ", " + cell("tile.1");
        const std::string more =
            autotvmLine("dense", tile, cell("unroll"), 0.5) + autotvmLine("dense", tile, "77", 0.5);
        const Scratch scratch;
        (void)addData(study, {scratch.write("more.log", more)}, {});
        Indices expected = before;
        append(expected, Indices{0, std::ranges::max(before) + 1});
        QCOMPARE(configurationIds(makeDataset(study.table, {})), expected);
    }

    void ignoredKnobsDoNotTellTrialsApart() {
        const std::string log =
            autotvmLine("op", "8, 8", "1", 1) + autotvmLine("op", "8, 8", "2", 1) + autotvmLine("op", "4, 16", "1", 1);
        QCOMPARE(configurationIds(*datasetOf(log)), Indices({0, 1, 2}));
        QCOMPARE(configurationIds(*datasetOf(log, {.ignore = {"unroll"}})), Indices({0, 0, 1}));
    }

    void aRunTimeOfZeroHasFailed() {
        const std::vector<std::pair<std::string, Roles>> logs{
            {autotvmLine("op", "8, 8", "1", 2) + autotvmLine("op", "8, 8", "2", 0), {}},
            {"op | {\"a\": 1} | 2\nop | {\"a\": 2} | 0\n", {}},
            {"a,kernelTime_ms\n1,2\n2,-1\n", {.cost = "kernelTime_ms"}},
            {"number,values_latency,params_a,state\n0,2,1,COMPLETE\n1,0,2,COMPLETE\n", lowerIsBetter}};
        for (const auto& [log, roles] : logs) {
            const SharedDataset data = datasetOf(log, roles);
            VERIFY_NEAR(data->targets, Numbers({2, undefined}), 0);
            VERIFY_CONTAINS(data->warnings.at(0), fmt::format("counts as failed (line {})", data->table->lines[1]));
        }
        const SharedDataset loss = datasetOf("a,loss\n1,2\n2,0\n", {.cost = "loss"});
        QCOMPARE(loss->targets, Numbers({2, 0}));
        VERIFY_CONTAINS(loss->warnings.at(0), "exactly 0 (line 3)");
    }

    /// A random candidate's median is about 3.5 above the optimum.
    void aLossIsSearchedWhereverItsZeroLies() {
        std::set<std::string> batches;
        for (const double offset : {1e-6, 0.0, -2.0, -100.0}) {
            std::string log =
                gridLog([&](int x, int y, auto layout) { return bowl(x, y, layout) - 1.05 + offset; }, 19);
            log.replace(log.find("time"), 4, "loss");
            log += fmt::format("10,4,tiled,{}\n", offset);
            const Suggestions result = suggestFrom({log, gridLog(), {}, {}, {.cost = "loss"}, 4});
            batches.insert(spellingsOf(result));
            for (const Suggestion& each : result.batch) {
                const double truth =
                    bowl(std::stoi(each.spellings[0]), std::stoi(each.spellings[1]), each.spellings[2]);
                QCOMPARE_LT(truth, 1.6);
                VERIFY_NEAR(each.forecast.cost - offset, truth - 1.05, 0.4);
            }
        }
        QCOMPARE(batches.size(), 1U);
    }

    void meritsOfRunTimesAreSpeeds() {
        QCOMPARE(searchMerits(Numbers{1, 8, undefined, 4}, Direction::Minimize, true).values,
                 Numbers({1, 0.125, 0, 0.25}));
        // The shortfalls are 1, 2 and 6, so the unit is 3 × 2.
        VERIFY_NEAR(searchMerits(Numbers{-1, 0, 1, 5}, Direction::Minimize, false).values,
                    Numbers({1, 6. / 7, 0.75, 0.5}), 1e-15);
        VERIFY_NEAR(searchMerits(Numbers{1, 0, -1, -5}, Direction::Maximize, false).values,
                    Numbers({1, 6. / 7, 0.75, 0.5}), 1e-15);
        const SharedDataset data = datasetOf("a,loss\n5,1e-12\n1,1\n9,2\n2,6\n", {.cost = "loss"});
        VERIFY_NEAR(speedsWithinTasks(*data, allIndices(4)), Numbers({1, 1. / 3, 0.2, 1. / 13}), 1e-9);
    }
};

QTEST_APPLESS_MAIN(InputsTest)
#include "tst_inputs.moc"
