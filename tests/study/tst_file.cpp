// What a study keeps, in this format and in the earlier ones.

#include "core/models/model_file.h"
#include "core/models/trees/booster.h"
#include "core/report/figures/figures.h"
#include "core/validation/serialise.h"
#include "tests/study/contents.h"

#include <fmt/core.h>

using namespace core;
using namespace test;
namespace fs = std::filesystem;

namespace {

Study reopened(const Study& study, FoldModels models = FoldModels::Usable) {
    const Scratch scratch;
    saveStudy(study, scratch.path("a.foldsight"));
    return loadStudy(scratch.path("a.foldsight"), models);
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
