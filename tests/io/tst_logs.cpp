// Every tuner's log, on fixtures that are written from the descriptions of the formats.

#include "core/base/fingerprint.h"
#include "core/base/random.h"
#include "core/data/checks.h"
#include "core/data/profile.h"
#include "core/data/speeds.h"
#include "tests/io/contents.h"

#include <fmt/core.h>

#include <fstream>

using namespace core;
using namespace test;

namespace {

constexpr double failed = undefined;

struct Fixture {
    std::string file;
    std::string format;
    Strings tasks;
    Numbers costs;
    std::string contents; ///< The cause of failure, then the knobs.
};

const std::vector<Fixture>& fixtures() {
    static const std::vector<Fixture> all{
        {"json_lines/autotvm_0.2.log",
         "autotvm",
         {"dense.cuda 8×64, 32×64 on cuda", "matmul 16×16×16 on llvm"},
         {failed, 0.002, 0.5, failed},
         "failure|tile.0|tile.1|tile.2|order.0|order.1|axes.0|axes.1|explicit / <configuration rejected>|||||||| / "
         "|-1|2|4|1|0|<vec>|<unroll>|1 / |-1|8|||||| / <run timed out>|-1|4|8|0|1|<none>|<unroll>|0"},
        {"json_lines/autotvm_0.1.log",
         "autotvm",
         {"topi_conv 1×3×9×9 on llvm"},
         {0.25, 0.125},
         "failure|tile.0|tile.1|template|step / |3|3|<direct>| / |||<winograd>|512"},
        {"json_lines/ansor.json",
         "ansor",
         {"matmul 64×32 on llvm"},
         {0.003, failed, 0.005},
         "failure|SP0.0|SP0.1|SP0.2|FU0.loops|CA0.stage|CA0.loop|PR0.auto_unroll_max_step|steps.SP|steps.FU|steps.CA|"
         "steps.AN|steps.PR|loops.parallel|steps.RE / |8|2|4|2|2|3|16|1|1|1|1|1|1| / "
         "<host compile error>|4|1|16|||||1||||||1 / |4|1|16|||||1||||||1"},
        {"json_lines/metaschedule.json",
         "metaschedule",
         {"dense #0 32×16 on llvm", "workload #1"},
         {0.0015, failed, failed, failed},
         "failure|tile0.0|tile0.1|choice0|location0|steps.SamplePerfectTile|steps.SampleCategorical|"
         "steps.SampleComputeLocation|steps.Parallel|steps.EnterPostproc|steps.ComputeInline / |8|4|64|-1|1|1|1|1|1| / "
         "<no reason recorded>|8|4|64|-1|1|1|1|1|1| / <empty schedule>|||||||||1| / <no reason recorded>||||||||||1"},
        {"json_lines/cinn.json",
         "cinn",
         {"Group { add(a, b) }"},
         {250e-6, failed},
         "failure|SamplePerfectTile0.n|SamplePerfectTile0.decision.0|SamplePerfectTile0.decision.1|Vectorize0.factor|"
         "steps.GetLoopsWithName|steps.SamplePerfectTile|steps.Vectorize / |2|4|8|4|1|1|1 / "
         "<no reason recorded>|2|16|2|0||1|1"},
        {"json_lines/akg.log",
         "akg",
         {"conv 3×3 | stride 1", "relu"},
         {51200, failed, 640.5, failed},
         "failure|tile_h|tile_co|bypass / |4|16|1 / <compile failed>|8|16|0 / |2|| / <timed out>|8|32|0"},
        {"json_documents/kernel_tuner.json",
         "kerneltuner",
         {"add 1024×2 on Test GPU"},
         {0.002, failed, failed, failed, 0.004},
         "failure|block|layout / |32|<row> / <RuntimeFailedConfig>|64|<row> / <failed>|128|<row> / "
         "<InvalidConfig>|32|<Zeile→Spalte> / |32|<row>"},
        {"json_documents/t4.json",
         "t4",
         {"t4"},
         {0.002, failed, 0.0005},
         "failure|block|cached / |32|1 / <compile>|64|0 / |96|0"},
        {"json_documents/ktt.json",
         "ktt",
         {"add on Test GPU", "scale on Test GPU"},
         {50e-6, failed, 20e-6},
         "failure|BLOCK|FACTOR / |32| / <ComputationFailed>|64| / ||0.5"},
        {"json_documents/clblast.json",
         "clblast",
         {"xgemm_1 256×128 on Test\\GPU"},
         {0.0025, 0.00125},
         "failure|kernel|KWG|MWG / |<Xgemm>|16|32 / |<Xgemm>|32|64"},
        {"json_documents/softmax.autotune.json",
         "triton",
         {"softmax 512×64"},
         {0.0005, failed},
         "failure|BLOCK|num_warps|num_stages|num_ctas|maxnreg / |64|4|2|1| / <no reason recorded>|4096|8|3|1|128"},
        {"delimited/ktt.csv",
         "ktt-csv",
         {"add"},
         {40e-6, 30e-6, failed},
         "failure|BLOCK|UNROLL / |32|1 / |64|2 / <Results differ>|128|4"},
        {"delimited/optuna.csv",
         "optuna",
         {"optuna"},
         {0.75, failed, 0.5, failed},
         "failure|depth|solver / |3|<adam> / <PRUNED>|5|<sgd> / ||<sgd> / <RUNNING>|4|<adam>"},
    };
    return all;
}

std::string bytesOf(const std::string& fixture) {
    return readFile(fixturePath(fixture));
}

Table withoutMeasurements(Table table) {
    table.columns.resize(table.firstMeasurement());
    return table;
}

const Numbers& costsOf(const Table& table) {
    return table.columns[TrialLog::costColumn].values;
}

} // namespace

class LogsTest : public QObject {
    Q_OBJECT

    static void addFixtures() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < fixtures().size(); ++index)
            QTest::newRow(fixtures()[index].file.c_str()) << index;
    }

private slots:
    void whole_data() { addFixtures(); }
    void whole() {
        QFETCH(const std::size_t, index);
        const Fixture& fixture = fixtures()[index];
        const SharedDataset data = openDataset(fixturePath(fixture.file));
        QCOMPARE(data->table->format, fixture.format);
        QCOMPARE(joined(data->tasks.names, "; "), joined(fixture.tasks, "; "));
        VERIFY_NEAR(data->targets, fixture.costs, 1e-15);
        const Table knobs = withoutMeasurements(*data->table);
        QCOMPARE(contentsOf(knobs, TrialLog::failureColumn), fixture.contents);
        QCOMPARE(data->kind, Kind::Ranking);
        QCOMPARE(data->features.size(), knobs.columns.size() - 3);
        QCOMPARE(warningsOf(*data->table), "");
    }

    void savedOtherwise_data() { addFixtures(); }
    void savedOtherwise() {
        QFETCH(const std::size_t, index);
        const std::string bytes = bytesOf(fixtures()[index].file);
        const std::string expected = contentsOf(*tableOf(bytes));
        for (const std::string& other :
             {gzipped(bytes), "\xEF\xBB\xBF" + bytes, replaced(bytes, "\n", "\r\n"), replaced(bytes, "\n", "\r"),
              replaced(bytes, "\n", "\n \n"), std::string(trimmed(bytes)), "# Tuesday's run\n" + bytes})
            QCOMPARE(contentsOf(*tableOf(other)), expected);
    }

    /// Wherever a tuner is killed, the finished trials are read, no others, and none is lost in silence.
    void cutAtEveryByte_data() { addFixtures(); }
    void cutAtEveryByte() {
        QFETCH(const std::size_t, index);
        const Fixture& fixture = fixtures()[index];
        const std::string bytes = bytesOf(fixture.file);
        const Scratch scratch;
        std::size_t most = 0;
        for (std::size_t size = 1; size <= bytes.size(); ++size) {
            std::ofstream(scratch.path("log"), std::ios::app) << bytes[size - 1];
            Table table;
            const std::string error =
                errorOf([&] { table = readTable({scratch.path("log")}, {.format = fixture.format}); });
            const std::string context = fmt::format("after {} bytes: {}", size, error);
            QVERIFY2(table.rows() >= most, context.c_str());
            most = table.rows();
            // AKG's line ends in its cost, so nothing tells a cut one from one that merely lacks its line end.
            const bool isInDoubt = fixture.format == "akg" && bytes[size - 1] != '\n' && !table.warnings.empty();
            if (most == 0 || isInDoubt) continue;
            const Numbers finished = gather(fixture.costs, allIndices(most));
            const std::string gap = difference(costsOf(table), finished, 1e-15);
            QVERIFY2(gap.empty(), (context + gap).c_str());
        }
        QCOMPARE(most, fixture.costs.size());
    }

    void halfWrittenLastLineIsNamed() {
        const std::string lines = bytesOf("json_lines/ansor.json");
        const std::string cut = lines.substr(0, lines.size() - 20);
        VERIFY_CONTAINS(warningsOf(*tableOf(cut)), "data, line 3: dropped the last line, which is half written.");
        VERIFY_CONTAINS(refusalOf(cut + '\n' + lines), "data, line 3: the JSON ");
        VERIFY_CONTAINS(refusalOf(fmt::format("{},\n", trimmed(lines))),
                        "data, line 3: the JSON is not valid"); // It is whole.

        const std::string cache = bytesOf("json_documents/kernel_tuner.json");
        QCOMPARE(warningsOf(*tableOf(cache.substr(0, cache.rfind("\"32,row\"")))), "");
        VERIFY_CONTAINS(warningsOf(*tableOf(cache.substr(0, cache.rfind("energy")))),
                        "line 13: dropped the last entry");
        const std::string results = bytesOf("json_documents/ktt.json");
        VERIFY_CONTAINS(warningsOf(*tableOf(results.substr(0, results.rfind("{\"KernelName")))), "breaks off");

        VERIFY_CONTAINS(warningsOf(*tableOf("op | {} | 51")),
                        "line 1: the last line has no line end, so its cost may be");
        const SharedTable table = tableOf("a,b,time\n1,2,0.5\n3,4,0.25\n5,", {.objective = "time"});
        QCOMPARE(table->rows(), 2U);
        VERIFY_CONTAINS(warningsOf(*table), "line 4: dropped the last line");
    }

    void schemasAndTimings() {
        const TrialLog log = *readTable({fixturePath("json_lines/autotvm_0.2.log")}).log;
        const std::vector<Knob>& knobs = log.tasks[0].knobs;
        QCOMPARE(log.tasks[0].sizes, Numbers({8, 64, 32, 64}));
        QVERIFY(knobs[0].kind == KnobKind::Split && knobs[1].kind == KnobKind::Reorder &&
                knobs[2].kind == KnobKind::Annotate && knobs[3].kind == KnobKind::Value);
        QCOMPARE(knobs[0].levels, 3U);
        QCOMPARE(knobs[0].extent, 32.0);
        QCOMPARE(log.tasks[1].knobs[0].levels, 2U);
        QCOMPARE(log.timings, std::vector<Numbers>({{}, {0.001, 0.003}, {0.5}, {}}));
        for (const auto& [file, timings] : std::map<std::string, Numbers>{
                 {"kernel_tuner.json", {0.0015, 0.0025}}, {"t4.json", {0.001, 0.003}}, {"softmax.autotune.json", {}}})
            VERIFY_NEAR(readTable({fixturePath("json_documents/" + file)}).log->timings[0], timings, 1e-15);
    }

    void configurationsAreToldApartBeyondTheirKnobs() {
        QCOMPARE(configurationIds(*openDataset(fixturePath("json_lines/ansor.json"))), Indices({0, 1, 2}));
        QCOMPARE(configurationIds(*openDataset(fixturePath("json_lines/metaschedule.json"))), Indices({0, 1, 2, 3}));
        QCOMPARE(configurationIds(*openDataset(fixturePath("json_documents/kernel_tuner.json"))),
                 Indices({0, 1, 2, 3, 0}));
    }

    /// A sketch is parsed once only where it is spelt as TVM spells it.
    void metaScheduleSketchesAreSharedFaithfully() {
        const std::string lines = bytesOf("json_lines/metaschedule.json");
        std::string many;
        for (int loop = 0; loop < 600; ++loop) many += replaced(lines, "\"l2\"", fmt::format(R"("l{}x")", loop % 300));
        const SharedTable shared = tableOf(many);
        const SharedTable separate = tableOf(replaced(many, "[\"EnterPostproc", "[ \"EnterPostproc"));
        QCOMPARE(contentsOf(*shared), contentsOf(*separate));
        QCOMPARE(shared->log->fingerprints, separate->log->fingerprints);
        QCOMPARE(contentsOf(*tableOf(replaced(lines, "[\"l1\"], [], []]", "[\"l1\"], [\"EnterPostproc\"], []]"))),
                 contentsOf(*tableOf(lines)));
    }

    void otherObjectives() {
        const std::string cache = bytesOf("json_documents/kernel_tuner.json");
        const SharedTable rates = tableOf(cache, {.objective = "gflop/s"});
        VERIFY_NEAR(costsOf(*rates), Numbers({7, failed, failed, failed, 3.5}), 0);
        QVERIFY(rates->log->tasks[0].direction == Direction::Maximize && !rates->log->tasks[0].inSeconds);
        VERIFY_CONTAINS(
            refusalOf(cache, {.objective = "power"}),
            "line 9: the trial does not measure \"power\". Choose a cost (--cost) from: time, compile_time");

        const std::string results = bytesOf("json_documents/t4.json");
        VERIFY_NEAR(costsOf(*tableOf(results, {.objective = "energy"})), Numbers({0.5, failed, 0.25}), 0);
        VERIFY_CONTAINS(refusalOf(results, {.objective = "power"}), "from: time, energy.");
    }

    void kernelTunerListsItsObjectives() {
        const std::string cache = R"({"tune_params_keys": ["x"], "objective": ["time"], "cache": {
            "true": {"x": true, "time": 2.0, "energy": 7}}})";
        const SharedTable table = tableOf(cache);
        QCOMPARE(costsOf(*table), Numbers{0.002});
        QCOMPARE(table->columns[table->firstMeasurement() - 1].text(0), "true");
        const SharedTable several = tableOf(replaced(cache, R"(["time"])", R"(["energy", "time"])"));
        QCOMPARE(costsOf(*several), Numbers{7});
        VERIFY_CONTAINS(warningsOf(*several), "of the objectives energy, time, the first is the cost");
    }

    void akgNamesEveryOperator() {
        const SharedTable exhaustive = tableOf(" | {\"tile\": 8} | 30.0\n | {\"tile\": 4} | 9999999997.0\n");
        QCOMPARE(contentsOf(*exhaustive), "task|cost|failure|tile / <data>|30||8 / <data>||<compile failed>|4");
        const std::string line = R"({"input_desc": [[{"shape": [8, 2]}]], "op": "Fused_Mul"} | {"tile": 1} | 5)";
        QCOMPARE(tableOf(line + '\n')->log->tasks[0].name, "Fused_Mul 8×2");
    }

    void tritonsCacheIsAFolderOfFolders() {
        const std::string file = R"({"key": [64, "torch.float16"], "configs_timings": [
            [{"kwargs": {"B": 8}, "num_warps": 4, "pre_hook": "f", "maxRegAutoWS": 152}, [0.2, 0.1, 0.3]],
            [{"kwargs": {"B": 8}, "num_warps": 4, "pre_hook": "f", "maxRegAutoWS": 192}, [0.1, 0.1, 0.3]]]})";
        QCOMPARE(contentsOf(*tableOf(file), 3), "B|num_warps|maxRegAutoWS / 8|4|152 / 8|4|192");
        const Scratch cache;
        for (const std::string type : {"float16", "int8"}) {
            std::filesystem::create_directory(cache.path(type));
            (void)cache.write(type + "/add.autotune.json", replaced(file, "float16", type));
            (void)cache.write(type + "/add.ptx", "ret;\n");
        }
        const std::vector<Task> tasks = readTable({cache.path()}).log->tasks;
        QCOMPARE(tasks.size(), 2U);
        VERIFY_CONTAINS(tasks[1].name, "int8/add.autotune.json: add 64");
    }

    void clblastsPenaltyIsNoTime() {
        const SharedDataset data = datasetOf(R"({"kernel_family": "gemm_routine", "precision": "64", "results": [
            {"kernel": "gemm_kernel_selection", "time": 12.5, "parameters": {"N": 64}},
            {"kernel": "gemm_kernel_selection", "time": 0, "parameters": {"N": 128}}]})");
        QCOMPARE(data->targets, Numbers({12.5, 0}));
        QVERIFY(!data->table->log->tasks[0].inSeconds);
        QCOMPARE(data->tasks.names, Strings{"gemm_routine, precision 64"});
    }

    void metaScheduleLooksUpBlocksByEitherName() {
        const std::string lines = replaced(bytesOf("json_lines/metaschedule.json"), "GetBlock", "GetSBlock");
        QCOMPARE(tableOf(lines)->log->tasks[0].name, "dense #0 32×16 on llvm");
    }

    /// The value is xxHash's own for no input. Studies store what is made of it.
    void fingerprintsDoNotDependOnTheCompiler() { QCOMPARE(hashBytes(""), 0x2D06800538D394C2U); }

    void unknownDirectionIsAskedFor() {
        const std::string score = replaced(bytesOf("json_documents/kernel_tuner.json"), "\"time\"", "\"score\"");
        for (const std::string& bytes : {score, bytesOf("delimited/optuna.csv")}) {
            const SharedDataset data = datasetOf(bytes);
            QVERIFY(std::isnan(profileTasks(*data)[0].best));
            VERIFY_CONTAINS(errorOf([&] { return requireTrainable(*data); }), "(--minimize or --maximize)");
        }
        QCOMPARE(profileTasks(*datasetOf(score, {.direction = Direction::Maximize}))[0].best, 4.0);
        QCOMPARE(profileTasks(*datasetOf(score, {.direction = Direction::Minimize}))[0].best, 2.0);
    }

    void otherSpellingsOfJson() {
        const std::string cache = bytesOf("json_documents/kernel_tuner.json");
        const std::string expected = contentsOf(withoutMeasurements(*tableOf(cache)));
        for (const std::string& other :
             {replaced(cache, "\n", ""), replaced(cache, "\"block\": 32", "\"block\": \"32\""),
              replaced(cache, "→", "\\u2192"), replaced(cache, "80.1", "123456789012345678901234567890"),
              "// Saved by hand.\n" + cache, fmt::format("```json\n{}```\n", cache)})
            QCOMPARE(contentsOf(withoutMeasurements(*tableOf(other))), expected);
    }

    void refusals() {
        const std::string tvm = bytesOf("json_lines/autotvm_0.2.log");
        VERIFY_CONTAINS(refusalOf(replaced(tvm, "[[0.5], 0", "[[\"slow\"], 0")),
                        "data, line 4: this is not as AutoTVM writes it: expected a number but found \"slow\".");
        VERIFY_CONTAINS(
            refusalOf(replaced(tvm, "\"result\": [[0.5]", "\"outcome\": [[0.5]")),
            "line 4: this is not as AutoTVM writes it: \"result\" is missing. Correct or remove the record.");
        VERIFY_CONTAINS(refusalOf(replaced(tvm, "[\"llvm\",", "[\"llvm\";")),
                        "line 4: the JSON is not valid at character 18 of");
        VERIFY_CONTAINS(refusalOf("llvm\tgASVAAAA\tgASVAAAA\tgASVAAAA\t0.2\n"), "AutoTVM's pickled log");
        VERIFY_CONTAINS(refusalOf("[\"18446744073709551615\", \"AAAA\"]\n"), "Open its folder");
        VERIFY_CONTAINS(refusalOf(replaced(bytesOf("json_lines/metaschedule.json"), "[3, 2]", "[3, 3]")),
                        "line 1: this is not as MetaSchedule writes it: a choice is out of range");
        VERIFY_CONTAINS(refusalOf(replaced(bytesOf("json_lines/akg.log"), "640.5", "soon")),
                        "line 3: this is not as AKG");

        const std::string cache = bytesOf("json_documents/kernel_tuner.json");
        VERIFY_CONTAINS(refusalOf(replaced(cache, "70.0", "70,0")), "line 10: the JSON is not valid");
        VERIFY_CONTAINS(refusalOf(replaced(cache, "70.0}", "70.0")), "line 10: ");
        VERIFY_CONTAINS(refusalOf(cache + cache), "line 15: text follows the end of the document");
        VERIFY_CONTAINS(refusalOf(cache.substr(0, cache.find("\"32,row\""))), "holds no trial yet");
    }

    void writtenTrialsReadBack() {
        for (std::uint64_t seed = 0; seed < 30; ++seed) {
            Random random(seed);
            Json cache{{"tune_params_keys", {"tile"}}};
            std::string lines;
            Numbers tiles(1 + random.below(30));
            Numbers costs;
            for (double& tile : tiles) {
                tile = double(random.below(64));
                const bool fails = random.below(4) == 0;
                const Numbers times{random.uniform(), random.uniform()};
                const double cost = costs.emplace_back(fails ? failed : (times[0] + times[1]) / 2);
                cache["cache"][fmt::format("{}", 100 + costs.size())] = {
                    {"tile", tile}, {"time", fails ? Json("ErrorConfig") : Json(cost * 1e3)}};
                const Json record{{"input", {"llvm", "op", {random.below(3)}, Json::object()}},
                                  {"config", {{"entity", {{"tile", "ot", tile}}}}},
                                  {"result", {times, fails ? 1 + random.below(8) : 0, 1, 1}}};
                lines += record.dump() + '\n';
            }
            for (const std::string& bytes : {lines, cache.dump(int(random.below(4)) - 1)}) {
                const SharedTable table = tableOf(bytes);
                VERIFY_NEAR(costsOf(*table), costs, 1e-15);
                QCOMPARE(table->columns[table->require("tile")].values, tiles);
            }
        }
    }
};

QTEST_APPLESS_MAIN(LogsTest)
#include "tst_logs.moc"
