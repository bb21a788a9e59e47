// The logs of optimisers, profilers and benchmark tools, and the measurements of any log. The fixtures in tools were
// written by the tools themselves; the other formats are written here from their descriptions.

#include "core/base/random.h"
#include "core/data/measurements.h"
#include "core/data/role_names.h"
#include "core/io/input.h"
#include "core/io/read_roles.h"
#include "core/study/study_file.h"
#include "core/tuning/inferred_space.h"
#include "tests/io/contents.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

constexpr double none = undefined;

std::string toolPath(const std::string& name) {
    return fixturePath("tools/" + name);
}

Json answersOf(const std::string& tool) {
    return Json::parse(readFile(toolPath("answers.json"))).at(tool);
}

/// As the command line opens it.
Dataset opened(const std::string& path, const Roles& roles = {}, const ReadOptions& options = {}) {
    return makeDataset(std::make_shared<const Table>(readTable({path}, readOptionsFor(options, roles))), roles);
}

const Numbers& valuesOf(const Table& table, const std::string& column) {
    return table.columns[table.require(column)].values;
}

std::string featuresOf(const Dataset& data) {
    return joined(gather(data.table->columnNames(), data.features), " ");
}

/// "time<s energy< rate> other?": each with the way that is better, and whether it is in seconds.
std::string measuredIn(const Dataset& data) {
    Strings words;
    for (const auto& [name, direction, inSeconds] : measurementsOf(data))
        words.push_back(fmt::format("{}{}{}", name, "?<>"[int(direction)], inSeconds ? "s" : ""));
    return joined(words, " ");
}

std::string causesOf(const Dataset& data) {
    Strings causes;
    for (const TrialOutcome& outcome : trialOutcomes(data)) causes.push_back(outcome.cause);
    return joined(causes, "|");
}

std::string cacheOf(const std::string& knob, const std::string& measurement) {
    return fmt::format(R"({{"kernel_name": "k", "tune_params_keys": ["{0}"], "cache": {{
        "1": {{"{0}": 1, "time": 2, "{1}": 30, "GFLOP/s": 5}},
        "2": {{"{0}": 2, "time": "RuntimeFailedConfig", "{1}": 1}},
        "3": {{"{0}": 3, "time": 4, "{1}": 10, "GFLOP/s": 2.5}}}}}})",
                       knob, measurement);
}

constexpr std::string_view cutlassLog =
    "Problem,Provider,OperationKind,Operation,Disposition,Status,m,n,k,A,beta,split_k_slices,cta_m,min_cc,Bytes,"
    "Runtime,GFLOPs\n"
    "1,CUTLASS,gemm,small,passed,success,8,16,32,f16:row,0,1,64,80,99,0.5,20\n"
    "1,CUTLASS,gemm,large,incorrect,success,8,16,32,f16:row,0,1,128,75,99,0.001,\n"
    "2,CUTLASS,gemm,small,not_verified,success,8,16,32,f16:row,0,2,64,80,99,0.25,40\n"
    "2,CUTLASS,gemm,other,passed,success,8,16,32,f16:column,0,2,64,80,99,1,10\n";

constexpr std::string_view helionLog =
    "timestamp_s,config_index,generation,status,perf_ms,compile_time_s,config\n"
    "0.1,1,0,started,,,\"Config(sizes=[16, 32], orders=[[1, 0]], indexing='a, b', flat=True)\"\n"
    "0.2,2,0,started,,,\"Config(sizes=[8, 8], orders=[[0, 1]], indexing='c', flat=False)\"\n"
    "0.5,1,0,ok,2.0,0.25,\"Config(sizes=[16, 32], orders=[[1, 0]], indexing='a, b', flat=True)\"\n"
    "0.6,2,0,error,,0.5,\"Config(sizes=[8, 8], orders=[[0, 1]], indexing='c', flat=False)\"\n"
    "0.7,3,1,started,,,\"Config(sizes=[4, 4], orders=[[0, 1]], indexing='c', flat=None)\"\n";

constexpr std::string_view nvbenchLog = R"({"meta": {}, "devices": [{"id": 0, "name": "A"}, {"id": 1, "name": "B"}],
    "benchmarks": [{"name": "copy", "states": [
    {"device": 1, "axis_values": [{"name": "Block", "type": "int64", "value": "64"}], "is_skipped": false, "summaries": [
        {"tag": "nv/cold/bw/item_rate", "hint": "item_rate", "data": [{"name": "value", "type": "float64", "value": "9"}]},
        {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "type": "float64", "value": "0.5"}]}]},
    {"device": 0, "axis_values": [{"name": "Block", "type": "int64", "value": "8"}], "is_skipped": true,
     "skip_reason": "small", "summaries": null}]}]})";

std::string smacLog(const std::string& runs) {
    return fmt::format(R"({{"data": [{}], "configs": {{"1": {{"x": 0.5}}, "2": {{"x": 0.75}}}}}})", runs);
}

} // namespace

class ToolsTest : public QObject {
    Q_OBJECT

private slots:
    void measurementsAreNoFeatures() {
        const SharedTable table = tableOf(cacheOf("block", "gpu_energy"));
        const Dataset byTime = makeDataset(table, {.keep = {"gpu_energy"}});
        QCOMPARE(contentsOf(*table, 3), "block|gpu_energy|GFLOP/s / 1|30|5 / 2|| / 3|10|2.5");
        QCOMPARE(featuresOf(byTime), "block");
        QCOMPARE(measuredIn(byTime), "time<s gpu_energy< GFLOP/s>");
        QCOMPARE(roleOf(byTime.roles, "gpu_energy"), "measurement");
        QCOMPARE(makeDataset(table, {.target = "gpu_energy"}).directions.front(), Direction::Minimize);
        QCOMPARE(tuning::candidatesOf(table, {}).knobs.size(), 1U);
        VERIFY_CONTAINS(errorOf([&] { return makeDataset(table, {.knobs = {"gpu_energy"}}); }), "cannot be a knob");

        // The window chooses among the columns that it has, and the command line reads with the cost in mind.
        const Scratch scratch;
        for (const Dataset& data : {makeDataset(table, {.cost = "GFLOP/s"}),
                                    opened(scratch.write("a", cacheOf("block", "gpu_energy")), {.cost = "GFLOP/s"})}) {
            VERIFY_NEAR(data.targets, (Numbers{5, none, 2.5}), 0);
            QCOMPARE(featuresOf(data), "block");
            QCOMPARE(measuredIn(data), "GFLOP/s> time<s gpu_energy<");
        }
    }

    void measurementsSurviveMergingAndSaving() {
        const Scratch scratch;
        const Strings files{scratch.write("a", cacheOf("block", "heat")),
                            scratch.write("b", cacheOf("heat", "gpu_energy"))};
        const std::string expected = "block|heat|heat_measured|GFLOP/s|gpu_energy / 1||30|5| / 2|||| / 3||10|2.5| / "
                                     "|1||5|30 / |2||| / |3||2.5|10";
        QCOMPARE(contentsOf(readTable(files), 3), expected);
        Study study{std::make_shared<const Table>(readTable({files[0]}))};
        (void)addData(study, {files[1]}, {});
        saveStudy(study, scratch.path("a.foldsight"));
        const Dataset data = makeDataset(loadStudy(scratch.path("a.foldsight")).table, {});
        QCOMPARE(contentsOf(*data.table, 3), expected);
        QCOMPARE(featuresOf(data), "block heat");
        QCOMPARE(measuredIn(data), "time<s heat_measured? GFLOP/s> gpu_energy<");
    }

    void ownLogKeepsItsObjectives() {
        const SharedDataset data =
            datasetOf(R"({"foldsight_trial":1,"config":{"x":1},"measurements":{"t":[1,3],"hits":[4,6],"z":[0]},)"
                      R"("objectives":{"t":"minimize","hits":"maximize"}})");
        QCOMPARE(measuredIn(*data), "t< hits> z?");
        QCOMPARE(valuesOf(*data->table, "hits"), Numbers{5});
    }

    void tableIsMarkedByItsUser() {
        const SharedTable table = tableOf("Name,lr,depth,loss,val_loss\na,0.1,3,2,4\nb,0.2,3,1,5\nc,0.1,4,3,1\n");
        for (const Roles& roles : {Roles{.cost = "loss", .knobs = {"LR", "depth"}},
                                   Roles{.cost = "loss", .ignore = {"Name"}, .measurements = {"val_loss"}}}) {
            const Dataset data = makeDataset(table, roles);
            QCOMPARE(featuresOf(data), "lr depth");
            QCOMPARE(measuredIn(data), "loss< val_loss<");
            QCOMPARE(tuning::candidatesOf(table, roles).knobs.size(), 2U);
            QCOMPARE(resolveRoles(*table, data.roles), data.roles);
            QCOMPARE(featuresOf(makeDataset(table, withRole(roles, "depth", "measurement"))), "lr");
            QCOMPARE(measuredIn(makeDataset(table, withRole(roles, "val_loss", "cost"))), "val_loss< loss<");
        }
    }

    void secondCostIsRefused() {
        const Outcome outcome =
            runProgram({"inspect", toolPath("gbench.json"), "--cost", "cpu_time", "--cost", "real_time"});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "one --cost, not cpu_time and real_time");
    }

    void tasksAreNamedByTheirOperator() {
        const std::string log =
            R"([3, [[[["GetBlock", [], ["inverse", "main"], ["b0"]], )"
            R"(["GetBlock", [], ["conv2d_winograd", "main"], ["b1"]], ["GetLoops", ["b0"], [], ["l2"]]], []], )"
            "[0.5], null, null]]\n";
        const std::string two = log + replaced(replaced(log, "[3,", "[4,"), "conv2d_winograd", "other");
        QCOMPARE(datasetOf(two)->tasks.names, (Strings{"conv2d_winograd #3", "inverse #4"}));
        QCOMPARE(datasetOf(two, {.onlyTask = "inverse #3"})->tasks.names, Strings{"conv2d_winograd #3"});
    }

    void optunaAgreesWithItself_data() {
        QTest::addColumn<std::string>("file");
        for (const char* file : {"optuna_storage.gz", "optuna_journal.gz"}) QTest::newRow(file) << toolPath(file);
    }
    void optunaAgreesWithItself() {
        QFETCH(const std::string, file);
        const Json answers = answersOf("optuna");
        VERIFY_CONTAINS(errorOf([&] { return opened(file); }), R"(2 studies. Choose one (--study): "single", "pair".)");
        const Dataset data = opened(file, {}, {.study = "single"});
        VERIFY_NEAR(data.targets, numbersIn(answers["values"]), 0);
        QCOMPARE(causesOf(data), "|||PRUNED||FAIL||||||RUNNING");
        QCOMPARE(measuredIn(data), "value> duration<s user_attrs_joules?");
        QVERIFY(valuesOf(*data.table, "duration")[0] > 0);
        for (std::size_t row = 0; row < data.size(); ++row)
            for (const std::size_t index : data.features) {
                const Column& knob = data.table->columns[index];
                const Json value = answers["parameters"][row].value(knob.name, Json(""));
                QCOMPARE(knob.text(row), value.is_null()     ? "None"
                                         : value.is_number() ? formatNumber(value)
                                                             : value.get<std::string>());
            }

        // The declared ranges reach beyond the logged values, also after saving.
        const Scratch scratch;
        saveStudy(Study{data.table}, scratch.path("a.foldsight"));
        const tuning::Trials trials = tuning::trialsOf(makeDataset(loadStudy(scratch.path("a.foldsight")).table, {}));
        tuning::Space space = tuning::Space::over(trials.knobs, {&trials});
        VERIFY_CONTAINS(
            joined(tuning::inferStructure(space, trials), "; "),
            "rate ranges from 1e-05 to 1 on a log scale; width ranges from 16 to 256; alpha ranges from 0 to 1");

        const Dataset pair = opened(file, {.cost = "accuracy"}, {.study = "pair"});
        QCOMPARE(measuredIn(pair), "accuracy> size< duration<s");
        QCOMPARE(valuesOf(*pair.table, "size")[1], answers["pair"][1][0].get<double>());
        QCOMPARE(pair.targets[1], answers["pair"][1][1].get<double>());
    }

    void optunaDataFrames() {
        const Dataset data = opened(toolPath("optuna_two_rows.csv"));
        VERIFY_NEAR(data.targets, numbersIn(answersOf("optuna")["values"]), 0);
        QCOMPARE(featuresOf(data), "penalty rate width alpha");
        QCOMPARE(data.table->columns[3].text(0), "0011");
        const Dataset pair = opened(toolPath("optuna_pair.csv"), {.cost = "values_size"});
        QCOMPARE(measuredIn(pair), "values_size< values_accuracy? duration<s");
        VERIFY_NEAR(valuesOf(*pair.table, "duration")[0], 0.048187, 1e-9);
    }

    void scikitLearn() {
        for (const std::string scorer : {"accuracy", "neg_log_loss"}) {
            const Dataset data = opened(toolPath("sklearn.csv"), {.cost = "mean_test_" + scorer});
            VERIFY_NEAR(data.targets, numbersIn(answersOf("sklearn")[scorer]), 0);
            QCOMPARE(data.directions.front(), Direction::Maximize);
            QCOMPARE(featuresOf(data), "param_max_depth param_min_samples_leaf");
            const Numbers& splits = data.table->log->timings[1];
            VERIFY_NEAR((splits.at(0) + splits.at(1) + splits.at(2)) / 3, data.targets[1], 1e-12);
        }
    }

    void rolesOfThePlainTableStillApply() {
        const std::string file = toolPath("sklearn.csv");
        for (const Roles& roles :
             {Roles{.cost = "mean_test_accuracy", .ignore = {"params"}}, Roles{.target = "mean_fit_time"}}) {
            const Dataset data = opened(file, roles);
            QCOMPARE(contentsOf(*data.table), contentsOf(readTable({file}, {.format = "csv"})));
            VERIFY_CONTAINS(warningsOf(*data.table), "read as a plain table");
        }
        Study study{std::make_shared<const Table>(readTable({file}, {.format = "csv"}))};
        (void)addData(study, {file}, {});
        QCOMPARE(study.table->rows(), 12U);
    }

    void googleBenchmark() {
        for (const std::string kind : {"json", "csv"}) {
            const Dataset data = opened(toolPath("gbench." + kind));
            QCOMPARE(data.tasks.names, (Strings{"sum", "bare"}));
            QCOMPARE(featuresOf(data), "size step arg0 arg1");
            QCOMPARE(causesOf(data), "||error: odd step|error: odd step|");
            QCOMPARE(measuredIn(data), "real_time<s cpu_time<s items_per_second> iterations? misses?");
            QCOMPARE(data.table->log->timings[0].size(), 2U);
        }
        const Json report = Json::parse(readFile(toolPath("gbench.json")));
        Numbers means;
        Json aggregates = report;
        aggregates["benchmarks"].clear();
        for (const Json& entry : report["benchmarks"]) {
            if (entry["run_type"] == "aggregate") aggregates["benchmarks"].push_back(entry);
            if (entry.value("aggregate_name", "") == "mean")
                means.push_back(entry["real_time"].get<double>() * (entry["time_unit"] == "us" ? 1e-6 : 1e-9));
        }
        VERIFY_NEAR(gather(opened(toolPath("gbench.json")).targets, Indices{0, 1, 4}), means, 1e-20);
        VERIFY_NEAR(datasetOf(aggregates.dump())->targets, means, 1e-20);
    }

    void hyperfine() {
        const Json results = Json::parse(readFile(toolPath("hyperfine.json")))["results"];
        const Dataset data = opened(toolPath("hyperfine.json"));
        QCOMPARE(causesOf(data), "||exit status 1|");
        QCOMPARE(valuesOf(*data.table, "n"), (Numbers{0, 0, 1, 1}));
        QCOMPARE(valuesOf(*data.table, "command_number"), (Numbers{1, 2, 1, 2}));
        QCOMPARE(data.table->log->timings[3], numbersIn(results[3]["times"]));
        const Dataset sheet = opened(toolPath("hyperfine.csv"), {.cost = "median"});
        QCOMPARE(featuresOf(sheet), "parameter_n command_number");
        QCOMPARE(sheet.targets[1], results[1]["median"].get<double>());
        VERIFY_CONTAINS(warningsOf(*sheet.table), "does not tell a failed command");
    }

    void cutlass() {
        const std::string expected = "task|Runtime|failure|Provider|Operation|split_k_slices|cta_m|Bytes|GFLOPs / "
                                     "<gemm 8×16×32 A=f16:row>|5e-04||<CUTLASS>|<small>|1|64|99|20 / "
                                     "<gemm 8×16×32 A=f16:row>||<incorrect>|<CUTLASS>|<large>|1|128|| / "
                                     "<gemm 8×16×32 A=f16:row>|0.00025||<CUTLASS>|<small>|2|64|99|40 / "
                                     "<gemm 8×16×32 A=f16:column>|0.001||<CUTLASS>|<other>|2|64|99|10";
        const std::string log(cutlassLog);
        for (const std::string& saved : {log, "  Problem ID: 1\n OperationKind: gemm\n\nCSV Results:\n\n" + log,
                                         log + "3,CUTL", replaced(replaced(log, ",", ";"), ".", ",")})
            QCOMPARE(contentsOf(*tableOf(saved)), expected);
        VERIFY_CONTAINS(refusalOf(replaced(log, "0.25", "fast")), "line 4");
    }

    void helion() {
        const SharedDataset data = datasetOf(helionLog);
        VERIFY_NEAR(data->targets, (Numbers{0.002, none, none}), 0);
        QCOMPARE(contentsOf(*data->table, 2),
                 "failure|sizes.0|sizes.1|orders.0.0|orders.0.1|indexing|flat|compile_time_s|timestamp_s / "
                 "|16|32|1|0|<a, b>|<True>|0.25|0.5 / <error>|8|8|0|1|<c>|<False>|| / <started>|4|4|0|1|<c>|<None>||");
    }

    void nvbench() {
        QCOMPARE(
            contentsOf(*tableOf(nvbenchLog)),
            "task|time|failure|Block|nv/cold/bw/item_rate / <copy on B>|0.5||64|9 / <copy on A>||<skipped: small>|8|");
    }

    void smacInEachLayout() {
        for (const char* runs :
             {R"([[1, null, 0, 0.0], [0.25, 3, {"__enum__": "StatusType.SUCCESS"}, 8, 9, {}]],
                 [[2, null, 0, 0.0], [2147483647, 3, {"__enum__": "StatusType.CRASHED"}, 8, 9, {}]])",
              "[1, null, 7, null, 0.25, 3, 1, 8, 9, {}], [2, null, 7, null, Infinity, 3, 2, 8, 9, {}]",
              "[1, null, 7, null, 0.25, 3, 2, 1, 8, 9, {}], [2, null, 7, null, 5, 3, 1, 2, 8, 9, {}]",
              R"({"config_id": 1, "instance": null, "budget": null, "cost": 0.25, "time": 3, "status": 1},
                 {"config_id": 2, "instance": null, "budget": null, "cost": 5, "time": 3, "status": 2})"})
            QCOMPARE(contentsOf(*tableOf(smacLog(runs)), 1), "cost|failure|x|time / 0.25||0.5|3 / |<CRASHED>|0.75|");
        const SharedDataset data =
            datasetOf(smacLog("[1, null, 7, 3, [1, 2], 3, 1, 8, 9, {}], [1, null, 7, 9, [4, 5], 3, 1, 8, 9, {}]"));
        QCOMPARE(data->tasks.names, (Strings{"data with budget 3", "data with budget 9"}));
        QCOMPARE(measuredIn(*data), "cost_0< cost_1< time<s");
    }

    void ytopt() {
        QCOMPARE(contentsOf(*tableOf("B,objective,elapsed_sec\n4,0.5,1\n8,9223372036854775807,2\n"), 1),
                 "objective|failure|B|elapsed_sec / 0.5||4|1 / |<failed>|8|");
    }

    void rayExperimentIsOneTask() {
        const Scratch scratch;
        const auto addTrial = [&](int index, const Numbers& losses) {
            const std::string folder = fmt::format("search/trial_{}/", index);
            const std::string config = fmt::format(R"({{"net": {{"depth": {}}}}})", index);
            std::filesystem::create_directories(scratch.path(folder));
            std::string reports;
            for (const double loss : losses)
                reports += fmt::format(R"({{"loss": {}, "hits": 1, "pid": 9, "trial_id": "t{}", "config": {}}})"
                                       "\n",
                                       loss, index, config);
            (void)scratch.write(folder + "params.json", config);
            (void)scratch.write(folder + "result.json", reports);
        };
        addTrial(1, {});
        addTrial(2, {9, 3});
        addTrial(10, {1});
        (void)scratch.write("search/trial_10/error.txt", "Traceback");
        (void)scratch.write("search/experiment_state.json", "{}");
        const Dataset data = opened(scratch.path("search"));
        QCOMPARE(contentsOf(*data.table),
                 "task|loss|failure|net/depth|hits / <search>||<pending>|1| / <search>|3||2|1 / <search>||<error>|10|");
        QCOMPARE(data.table->locate(1).file, scratch.path("search/trial_2/result.json"));
        QCOMPARE(data.table->locate(1).line, 2U);
        QCOMPARE(contentsOf(*tableOf("loss,pid,trial_id,time_total_s,config/lr,logdir\n3,9,a,2,0.1,x\n"), 1),
                 "loss|failure|config/lr|time_total_s / 3||0.1|2");
    }

    void winnersAloneAreRefused() {
        VERIFY_CONTAINS(refusalOf("Validator,PT_VERSION,2\nValidator,GCN_ARCH_NAME,g\nGemm,tn_1_2_3,Default,0.5\n"),
                        "TunableOp");
        VERIFY_CONTAINS(refusalOf(R"({"16": {"BLOCK_SIZE_M": 16, "num_warps": 4}})"), "vLLM's tuned configurations");
    }

    /// A file that is cut short or has a wrong byte is read or refused, and nothing else happens.
    void damageIsAnInputError() {
        Strings logs{std::string(cutlassLog), std::string(helionLog), std::string(nvbenchLog),
                     smacLog("[1, null, 7, null, 0.25, 3, 1, 8, 9, {}]")};
        for (const char* file :
             {"gbench.json", "gbench.csv", "hyperfine.json", "hyperfine.csv", "sklearn.csv", "optuna_two_rows.csv"})
            logs.push_back(readFile(toolPath(file)));
        ByteSource packed(toolPath("optuna_journal.gz"), {});
        logs.emplace_back(Input(packed, {}).document());
        constexpr std::string_view marks = ",\"[]{}()\n-9";
        Random random(1);
        std::size_t refused = 0;
        for (const std::string& log : logs)
            for (int round = 0; round < 40; ++round) {
                std::string damaged = log.substr(0, round % 4 == 0 ? 1 + random.below(log.size()) : log.size());
                damaged[random.below(damaged.size())] = marks[random.below(marks.size())];
                refused += refusalOf(damaged, {.study = "single"}).empty() ? 0 : 1;
            }
        QVERIFY(refused > 0 && refused < logs.size() * 40);
    }
};

QTEST_GUILESS_MAIN(ToolsTest)
#include "tst_tools.moc"
