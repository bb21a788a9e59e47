#include "core/base/packing.h"
#include "core/base/random.h"
#include "core/models/model_file.h"
#include "core/models/trees/booster.h"
#include "core/report/figures/figures.h"
#include "core/report/tables.h"
#include "core/validation/serialise.h"
#include "tests/io/contents.h"
#include "tests/study/runs.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

/// Everything that a table holds.
std::string bytesOf(const Table& table) {
    std::string bytes = pack(table.format, table.lines, table.detected, table.warnings, contentsOf(table),
                             toJson(table.impliedRoles).dump());
    for (const Table::Source& source : table.sources) bytes += pack(source.path, source.firstRow);
    for (const Column& column : table.columns) {
        bytes += pack(int(column.type), column.values, column.levels, column.strayAdvice, column.writtenNan);
        for (const auto& [value, text] : column.spellings) bytes += pack(value, text);
    }
    if (const auto& block = table.sparse)
        bytes += pack(block->rowStarts, block->indices, block->values, block->width, block->absentIsZero);
    if (!table.log) return bytes;
    for (const Task& task : table.log->tasks) {
        bytes += pack(task.name, task.sizes, int(task.direction), task.inSeconds);
        for (const Knob& knob : task.knobs) bytes += pack(knob.name, int(knob.kind), knob.levels, knob.extent);
    }
    for (const auto& [name, direction, inSeconds] : table.measurements) bytes += pack(name, int(direction), inSeconds);
    return bytes + pack(table.log->timings, table.log->fingerprints);
}

/// Its settings, folds and models, and every table that is made of them.
std::string bytesOf(const SharedRun& run) {
    std::string bytes = pack(serialise(run->experiment), run->warnings, toJson(run->data->roles).dump());
    for (const SharedFold& fold : run->folds) bytes += serialise(*fold);
    for (const Sheet& sheet : {rowsSheet(run), foldsSheet(*run), tasksSheet(*run), summarySheet(*run)})
        for (std::size_t row = 0; row < sheet.rows; ++row)
            for (std::size_t column = 0; column < sheet.header.size(); ++column)
                bytes += csvField(sheet.cell(row, column)) + ',';
    return run->counterpart ? bytes + bytesOf(run->counterpart) : bytes;
}

std::string bytesOf(const Study& study) {
    std::string bytes = bytesOf(*study.table) + serialise(study.experiment);
    for (const StudyRun& entry : study.runs)
        bytes += pack(entry.name, entry.colour, entry.overlaid, entry.varied, bytesOf(entry.run),
                      bytesOf(*entry.run->data->table));
    return bytes;
}

Study reopened(const Study& study, FoldModels models = FoldModels::Usable) {
    const Scratch scratch;
    saveStudy(study, scratch.path("a.foldsight"));
    return loadStudy(scratch.path("a.foldsight"), models);
}

std::string numbersCsv(std::size_t rows, std::uint64_t seed) {
    Random random(seed);
    std::string text = "a,b,y\n";
    for (std::size_t row = 0; row < rows; ++row)
        text += fmt::format("{},{},{}\n", random.below(1'000'000), random.below(1'000'000), random.below(1'000'000));
    return text;
}

std::size_t filesIn(const std::string& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

Experiment unusualExperiment() {
    return {.roles = {"t", "c", "i", "g", "k", "b", "w", "f", {"x", "y"}, Kind::Ranking, Direction::Maximize, "2"},
            .split = Split::ByTask,
            .folds = 7,
            .repeats = 2,
            .model = {"mlp", 9, {{"layers", "8,4"}, {"é", "\"\n"}}, 5},
            .given = {{"p", "q"}, true},
            .seed = UINT64_MAX,
            .asOriginal = true,
            .debug = true,
            .learningCurves = true,
            .compareSplits = true};
}

} // namespace

class TestStudyFile : public QObject {
    Q_OBJECT

private slots:
    void experimentsAndFoldsComeBackExactly() {
        for (const Experiment& experiment : {Experiment(), unusualExperiment()})
            QVERIFY(parseExperiment(serialise(experiment)) == experiment);

        Experiment experiment = quickExperiment();
        experiment.learningCurves = true;
        const SharedRun run = runExperiment(tableAt(examplePath("wine.csv")), experiment);
        const FoldResult& fold = *run->folds[2];
        const std::string bytes = serialise(fold);
        const SharedFold back = parseFold(bytes);
        QCOMPARE(back->fold, 2U);
        QCOMPARE(back->samples, fold.samples);
        QCOMPARE(back->curve.heldOut, fold.curve.heldOut);
        QCOMPARE(predictSamples(*back->model, *run->data, back->samples).values, fold.predictions.values);
        QVERIFY(serialise(*back) == bytes);
        for (const std::string& broken : {bytes.substr(0, 20), bytes.substr(0, bytes.size() - 1), bytes + 'x'})
            QVERIFY(!errorOf<std::exception>([&] { return parseFold(broken); }).empty());
    }

    void keepsTheTableOfEveryFormat() {
        std::size_t files = 0;
        for (const char* folder : {"delimited", "json_documents", "json_lines", "libsvm", "text_tables", "tools"})
            for (const auto& file : fs::directory_iterator(fixturePath(folder))) {
                if (file.path().filename() == "answers.json") continue;
                const auto table = std::make_shared<const Table>(readTable({file.path()}, {.study = "single"}));
                QVERIFY2(bytesOf(*reopened({table}).table) == bytesOf(*table), file.path().c_str());
                ++files;
            }
        QVERIFY(files >= 15);
    }

    void keepsSettingsAndReadingOptions() {
        const ReadOptions reading{"csv", '\t', ',', false, 3, DateOrder::MonthFirst, {"a"}, {"?"}, true, true, "time"};
        const Study study = reopened({tableOf("a,b\n1,2\n"), {reading, 4}, unusualExperiment()});
        QVERIFY(study.provenance.reading == reading);
        QVERIFY(study.provenance.firstFiles == 4U);
        QVERIFY(study.experiment == unusualExperiment());
    }

    void keepsEveryKindOfRun_data() {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<Experiment>("experiment");
        const auto row = [](const char* name, const std::string& text, const std::function<void(Experiment&)>& change) {
            Experiment experiment = quickExperiment();
            change(experiment);
            QTest::newRow(name) << text << experiment;
        };
        const std::string wine = readFile(examplePath("wine.csv"));
        const std::string log = autotvmTrials(0, 60) + autotvmTrials(0, 48, "conv");
        row("classes, repeats and curves", wine, [](Experiment& e) { e.repeats = 2, e.learningCurves = true; });
        row("a network", wine, [](Experiment& e) { e.model.learner = "mlp"; });
        row("regression with a missing label", numbersCsv(50, 1) + "1,2,\n", [](Experiment&) {});
        row("groups beside shuffled folds", awkwardRows(0, 60),
            [](Experiment& e) { e.roles.group = "-g $(id)", e.compareSplits = true; });
        row("folds from a column", awkwardRows(0, 60), [](Experiment& e) { e.roles.foldColumn = "-g $(id)"; });
        row("blocks", awkwardRows(0, 60), [](Experiment& e) { e.roles.block = "-g $(id)", e.folds = 2; });
        row("a log beside later trials", log, [](Experiment& e) { e.model.learner = "cost", e.compareSplits = true; });
        row("one task's later trials", log, [](Experiment& e) { e.roles.onlyTask = "1", e.split = Split::Later; });
        row("given costs with a gap", numbersCsv(50, 2) + "1,,3\n",
            [](Experiment& e) { e.roles.cost = "y", e.given = {{"b"}, true}; });
        row("sparse", repeated("1 1:2 7:1\n0 2:1\n1 1:3\n0 3:4\n", 5), [](Experiment&) {});
    }

    void keepsEveryKindOfRun() {
        QFETCH(std::string, text);
        QFETCH(Experiment, experiment);
        Study study = studyOf(tableOf(text), experiment);
        study.runs[0] = {{study.runs[0].run, "'); DROP TABLE runs; --", 5}, false, {"eta"}};
        const Study back = reopened(study);
        QVERIFY(bytesOf(back) == bytesOf(study));
        QVERIFY(bytesOf(reopened(reopened(study, FoldModels::Unparsed))) == bytesOf(study));
        const Run& run = *back.runs[0].run;
        QCOMPARE(run.data->table, back.table);
        for (const SharedFold& fold : run.folds)
            if (fold->model)
                QCOMPARE(predictSamples(*fold->model, *run.data, fold->samples).values, fold->predictions.values);
    }

    void keepsTheFoldsThatThereWereAndNotThoseOfTheSeed() {
        Run run = *runExperiment(tableAt(examplePath("wine.csv")), quickExperiment());
        run.experiment.seed = 99;
        const Study back = reopened(Study::of(std::make_shared<const Run>(run), {}));
        QCOMPARE(back.runs[0].run->folds[1]->samples, run.folds[1]->samples);
        QVERIFY(back.runs[0].run->scores == run.scores);
    }

    void opensWithAModelThatThisBuildCannotUse() {
        struct Foreign : Model {
            Foreign() : Model({}) {}
            [[nodiscard]] Strings check(const Table& /*table*/) const override { return {}; }
            [[nodiscard]] Predictions predict(const Table& /*table*/, IndexSpan /*rows*/) const override { return {}; }
            [[nodiscard]] std::string serialise() const override { return R"({"learner":{},"version":[99,0,0]})"; }
        };
        Run run = *runExperiment(tableAt(examplePath("wine.csv")), quickExperiment());
        FoldResult fold = *run.folds[0];
        fold.model = std::make_shared<Foreign>();
        run.folds[0] = std::make_shared<const FoldResult>(fold);
        const Study back = reopened(reopened(Study::of(std::make_shared<const Run>(run), {})));
        const Run& opened = *back.runs[0].run;
        QVERIFY(opened.scores == run.scores);
        QCOMPARE(opened.warnings.size(), run.warnings.size() + 1);
        VERIFY_CONTAINS(opened.warnings.back(), "cannot use the run's saved models");
        QCOMPARE(opened.folds[0]->model->serialise(), Foreign().serialise());
        QVERIFY(!allFigures({back.runs[0]}).empty());
    }

    void addedRowsEqualOneLongerFile() {
        const Scratch scratch;
        Study study = studyOf(tableAt(scratch.write("a.csv", awkwardRows(0, 40))));
        QCOMPARE(addData(study, {scratch.write("b.csv", awkwardRows(40, 70))}, {}), Strings{});
        study.add(runExperiment(study.table, study.experiment));
        const SharedRun atOnce = runExperiment(tableOf(awkwardRows(0, 70)), study.experiment);
        QCOMPARE(study.runs[1].run->rows.means, atOnce->rows.means);

        const Study back = reopened(study);
        QVERIFY(bytesOf(back) == bytesOf(study));
        QCOMPARE(back.runs[0].run->data->size(), 40U);
        QCOMPARE(back.table->locate(40).describe(""), scratch.path("b.csv") + ", line 2: ");

        VERIFY_CONTAINS(errorOf([&] { return addData(study, {scratch.write("c.csv", "p,q\n1,2\n")}, {}); }), "c.csv");
        QCOMPARE(study.table->rows(), 70U);
        VERIFY_CONTAINS(addData(study, {scratch.path("b.csv")}, {}).at(0), "from this file already");
    }

    void addedCategoriesMayLookLikeNumbers() {
        const Scratch scratch;
        Study study{tableOf("size,y\nsmall,1\nlarge,2\n")};
        (void)addData(study, {scratch.write("b.csv", "y,size\n3,42\n")}, {});
        QCOMPARE(contentsOf(*study.table), "size|y / <small>|1 / <large>|2 / <42>|3");
    }

    void addedTrialsJoinTheirTask() {
        const Scratch scratch;
        Study study{tableOf(autotvmTrials(0, 3))};
        const std::string more = autotvmTrials(0, 9, "conv") + autotvmTrials(2, 30);
        VERIFY_CONTAINS(addData(study, {scratch.write("more.log", more)}, {}).at(0), "its trials join");
        const SharedTable atOnce = tableOf(autotvmTrials(0, 3) + more);
        QCOMPARE(contentsOf(*study.table), contentsOf(*atOnce));
        QCOMPARE(study.table->log->fingerprints, atOnce->log->fingerprints);
        QCOMPARE(study.table->log->tasks.size(), 2U);
        QCOMPARE(study.table->log->tasks[0].knobs[0].extent, atOnce->log->tasks[0].knobs[0].extent);
    }

    void aNewVersionSharesTheOldRows() {
        const Scratch scratch;
        Study study = studyOf(tableOf(numbersCsv(140'000, 1)), {.given = {{"a"}}});
        saveStudy(study, scratch.path("before"));
        (void)addData(study, {scratch.write("more.csv", numbersCsv(10, 2))}, {});
        saveStudy(study, scratch.path("after"));
        QVERIFY(fs::file_size(scratch.path("after")) < fs::file_size(scratch.path("before")) * 11 / 10);
        const Study back = loadStudy(scratch.path("after"));
        QCOMPARE(back.table->columns[2].values, study.table->columns[2].values);
        QCOMPARE(back.runs[0].run->data->table->rows(), 140'000U);
    }

    void aKillLeavesTheEarlierStudy() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy(studyOf(tableOf(numbersCsv(30, 1))), path);
        const std::string earlier = readFile(path);
        const Study larger{tableOf(numbersCsv(140'000, 2))};
        for (const double moment : {0.0, 0.4, 0.8}) {
            const pid_t child = fork();
            if (child == 0) {
                saveStudy(larger, path, {.progress = [&](double done) { (void)(done > moment && raise(SIGKILL)); }});
                _exit(0);
            }
            int status = 0;
            waitpid(child, &status, 0);
            QVERIFY(WIFSIGNALED(status));
            QVERIFY(readFile(path) == earlier);
        }
        saveStudy(larger, path);
        QCOMPARE(loadStudy(path).table->rows(), 140'000U);
    }

    void aFullDiskOrAStopLeavesTheEarlierStudyAndNothingElse() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        const Study study = studyOf(tableOf(numbersCsv(3000, 1)));
        saveStudy(study, path);
        const std::string earlier = readFile(path);

        // A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, SIG_IGN);
        for (const rlim_t room : {rlim_t{0}, earlier.size() / 2, earlier.size() - 1}) {
            const rlimit tight{room, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const std::string message = errorOf<RunError>([&] { saveStudy(study, path); });
            setrlimit(RLIMIT_FSIZE, &usual);
            VERIFY_CONTAINS(message, "Cannot write " + path);
        }
        const std::stop_source stop;
        const Control stopping{stop.get_token(), [&](double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, saveStudy(study, path, stopping));
        QVERIFY(readFile(path) == earlier);
        QCOMPARE(filesIn(scratch.path()), 1U);
    }

    void refusesOtherFilesAndLeavesThemAlone() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(numbersCsv(30, 1)));
        saveStudy(study, scratch.path("a"));
        const std::string sound = readFile(scratch.path("a"));
        QCOMPARE(sound.substr(60, 12), std::string("\0\0\0\2\0\0\0\0Fold", 12));
        const std::string newer = std::string(sound).replace(63, 1, "\3");
        for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
                 {"", "no Foldsight study"},
                 {"a,b\n1,2\n", "no Foldsight study"},
                 {std::string(sound).replace(68, 4, "GPKG"), "no Foldsight study"},
                 {sound.substr(0, 100), "is damaged"},
                 {sound.substr(0, sound.size() / 2), "is damaged"},
                 {replaced(sound, "1 xgboost", "1 xgboast"), "fail their checksum"},
                 {replaced(sound, "base_score", "base_scare"), "a chunk fails its checksum"},
                 {newer, "a newer Foldsight saved this study (format 3"}}) {
            const std::string path = scratch.write("a", bytes);
            VERIFY_CONTAINS(errorOf([&] { return loadStudy(path); }), message);
            QVERIFY(readFile(path) == bytes);
        }
        VERIFY_CONTAINS(errorOf([&] { saveStudy(study, scratch.path("a")); }), "a newer Foldsight");
        QVERIFY(readFile(scratch.path("a")) == newer);
        QCOMPARE(filesIn(scratch.path()), 1U);
        VERIFY_CONTAINS(errorOf([&] { return loadStudy(scratch.path("absent")); }), "No such file");
        VERIFY_CONTAINS(errorOf([&] { return loadStudy(scratch.path()); }), "it is a folder");
    }

    void aChangedByteIsRefusedOrChangesNothing() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(awkwardRows(0, 40)), quickExperiment(1));
        saveStudy(study, scratch.path("a"));
        const std::string sound = readFile(scratch.path("a"));
        const std::string expected = bytesOf(study);
        Indices used = allIndices(sound.size());
        std::erase_if(used, [&](std::size_t at) { return sound[at] == 0; });
        Random random(1);
        std::size_t refused = 0;
        for (const std::size_t at : random.sample(used, 400)) {
            std::string bytes = sound;
            bytes[at] = char(bytes[at] ^ (1 << random.below(8)));
            try {
                QVERIFY2(bytesOf(loadStudy(scratch.write("a", bytes))) == expected, fmt::format("byte {}", at).c_str());
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 200);
    }

    void keepsTheChosenRunThePriorsAndTheCandidates() {
        Study study = studyOf(tableOf(autotvmTrials(0, 30)));
        study.add(runExperiment(study.table, quickExperiment(2)));
        QVERIFY(reopened(study).runToShow() == 0U); // It has the study's settings.
        study.chosenRun = 1;
        study.tuning.task = "dense";
        study.tuning.candidates.push_back({tableOf("tile,unroll\n1,2\n"), {}, {"few"}});
        for (const std::size_t trials : {5, 9})
            study.tuning.priors.push_back({tableOf(autotvmTrials(0, trials)), {.cost = "time"}});
        const Study back = reopened(study);
        QVERIFY(bytesOf(back) == bytesOf(study));
        QVERIFY(back.runToShow() == 1U);
        QCOMPARE(back.tuning.task, "dense");
        QCOMPARE(back.tuning.candidates.at(0).warnings, Strings{"few"});
        QVERIFY(bytesOf(*back.tuning.candidates.at(0).table) == bytesOf(*study.tuning.candidates[0].table));
        QCOMPARE(back.tuning.priors.size(), 2U);
        QVERIFY(bytesOf(*back.tuning.priors[1].table) == bytesOf(*study.tuning.priors[1].table));
        QCOMPARE(back.tuning.priors[1].roles.cost, "time");
    }

    void ofSeveralSavesOverOneVersionExactlyOneLands() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        FileStamp read = saveStudy({tableOf(numbersCsv(1, 1))}, path);
        for (int round = 0; round < 3; ++round) {
            std::vector<std::future<std::string>> saves;
            for (std::size_t rows = 2; rows < 6; ++rows)
                saves.push_back(std::async(std::launch::async, [&, table = tableOf(numbersCsv(rows, 1))] {
                    return errorOf<StudyChangedError>([&] { return saveStudy({table}, path, {}, read); });
                }));
            Strings errors;
            for (auto& save : saves) errors.push_back(save.get());
            QCOMPARE(std::ranges::count(errors, ""), 1);
            QCOMPARE(loadStudy(path).table->rows(), 2U + (std::ranges::find(errors, "") - errors.begin()));
            read = FileStamp::of(path);
        }
        QCOMPARE(filesIn(scratch.path()), 1U);
    }

    void aModificationNoticesAWriterThatTakesNoLock() {
        const Scratch scratch;
        const std::string path = scratch.path("a.foldsight");
        saveStudy({tableOf(numbersCsv(3, 1))}, path);
        saveStudy({tableOf(numbersCsv(7, 1))}, scratch.path("b"));
        const auto moveOver = [&](Study&, const Control&) { fs::rename(scratch.path("b"), path); };
        VERIFY_CONTAINS(errorOf<StudyChangedError>([&] { modifyStudy(path, moveOver); }), "changed from elsewhere");
        QCOMPARE(loadStudy(path).table->rows(), 7U);
    }

    void opensAStudyInWalModeUnderAnyName() {
        const Scratch scratch;
        const Study study = studyOf(tableOf(numbersCsv(30, 1)));
        const std::string name = "50%41 é?mode=rw#.foldsight";
        saveStudy(study, scratch.path(name));
        // These two bytes of the header are what PRAGMA journal_mode = WAL sets.
        const std::string path = scratch.write(name, readFile(scratch.path(name)).replace(18, 2, "\2\2"));
        QVERIFY(bytesOf(loadStudy(path)) == bytesOf(study));
        QCOMPARE(filesIn(scratch.path()), 1U);
        (void)scratch.write(name + "-wal", "of the old file");
        saveStudy(study, path);
        QCOMPARE(filesIn(scratch.path()), 1U);
    }

    /// These files are never made again: every release must open them, and find what the first one did.
    void opensTheStudiesOfEveryVersion_data() {
        QTest::addColumn<std::string>("name");
        for (const char* name : {"1/table", "1/network", "1/log", "1/sparse", "2/time", "2/test", "2/log"})
            QTest::newRow(name) << std::string(name);
    }

    void opensTheStudiesOfEveryVersion() {
        QFETCH(std::string, name);
        const std::filesystem::path stem = sourcePath("tests/study/fixtures/version" + name);
        const Json expected = Json::parse(readFile(stem.parent_path() / "expected.json")).at(stem.filename().string());
        const Study study = loadStudy(stem.string() + ".foldsight");
        QCOMPARE(study.runs.size(), expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const Run& run = *study.runs[index].run;
            QCOMPARE(study.runs[index].name, expected[index].at("name").get<std::string>());
            QCOMPARE(run.data->rows.size(), expected[index].at("rows").get<std::size_t>());
            for (const auto& [metric, value] : expected[index].at("metrics").items())
                VERIFY_NEAR(run.scores.at(metricNames.parse(metric)), value.is_null() ? undefined : numberIn(value),
                            1e-9);
            if (xgboostMajorVersion() < 3 && run.modelName() != "mlp") continue;
            for (const SharedFold& fold : run.folds)
                VERIFY_NEAR(predictSamples(*fold->model, *run.data, fold->samples).values, fold->predictions.values,
                            1e-4);
        }
    }

    void opensTheModelsOfVersion1() {
        const std::string folder = sourcePath("tests/study/fixtures/version1/");
        const Json expected = Json::parse(readFile(folder + "expected.json")).at("models");
        QCOMPARE(expected.size(), 2U);
        const SharedTable table = tableAt(examplePath("diabetes.csv"));
        for (const auto& [name, predictions] : expected.items())
            if (xgboostMajorVersion() >= 3 || name == "mlp")
                VERIFY_NEAR(loadModel(folder + name + ".json")->predict(*table, allIndices(5)).values,
                            numbersIn(predictions), 1e-5);
    }
};

QTEST_APPLESS_MAIN(TestStudyFile)
#include "tst_file.moc"
