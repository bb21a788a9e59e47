#include "core/base/random.h"
#include "core/report/tables.h"
#include "core/validation/cross_validation.h"
#include "core/validation/verdict.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <set>

using namespace core;
using namespace test;

namespace {

/// How a reference case ends, in the reference's own form.
Json playRecorder(const Json& item, bool asOriginal, const std::string& folder) {
    Json at = "create";
    try {
        Recorder recorder(numbersIn(item["truth"]), item["repeats"], item["classification"]);
        for (std::size_t call = 0; call < item["calls"].size(); ++call) {
            at = call;
            const Json& given = item["calls"][call]["predictions"];
            const bool isMatrix = !given.empty() && given[0].is_array();
            recorder.record(item["calls"][call]["rows"].get<SignedIndices>(),
                            {numbersIn(given), isMatrix ? given[0].size() : 1}, isMatrix);
        }
        at = "save";
        const Aggregate rows = recorder.aggregate(asOriginal);
        rows.save(folder);
        return {{"csv", readFile(folder + "/predictions.csv")}, {"means", rows.means}};
    } catch (const RecorderError& error) {
        Json outcome{{"error", recorderFaultNames(error.fault)}, {"at", at}};
        if (!error.rows.empty()) outcome["rows"] = error.rows;
        return outcome;
    }
}

/// A header and `rows` lines.
template <class LineOf> std::string tableText(const std::string& header, std::size_t rows, const LineOf& lineOf) {
    std::string text = header + '\n';
    for (std::size_t row = 0; row < rows; ++row) text += lineOf(row) + '\n';
    return text;
}

Splits splitsOf(const Dataset& data, const Experiment& experiment) {
    Strings warnings;
    return makeSplits(data, experiment, warnings);
}

SharedRun judge(const std::string& text, const Roles& roles, const GivenPredictions& given) {
    return runExperiment(tableOf(text), {.roles = roles, .given = given});
}

} // namespace

class TestValidation : public QObject {
    Q_OBJECT

private slots:
    void recorderMatchesTheReference() {
        const Json cases = reference("recorder")["cases"];
        QVERIFY(!cases.empty());
        for (const Json& item : cases) {
            const Scratch scratch;
            const Json& expected = item["corrected"];
            const Json outcome = playRecorder(item, false, scratch.path("a/b"));
            if (expected.contains("error")) {
                QCOMPARE(outcome.dump(), expected.dump());
                QVERIFY(!std::filesystem::exists(scratch.path("a/b/predictions.csv")));
                continue;
            }
            QCOMPARE(outcome.value("csv", outcome.dump()), expected["csv"].get<std::string>());
            for (std::size_t row = 0; row < expected["table"].size(); ++row)
                VERIFY_NEAR(numberIn(outcome["means"][row]), numberIn(expected["table"][row][1]), 1e-9);
            if (item["original"].contains("csv"))
                QCOMPARE(playRecorder(item, true, scratch.path())["csv"].dump(), item["original"]["csv"].dump());
        }
    }

    void aRefusedCallChangesNothing() {
        Recorder recorder({0, 0}, 2, false);
        recorder.record(SignedIndices{0, 1}, {{1, 10}});
        QVERIFY_THROWS_EXCEPTION(RecorderError, recorder.record(SignedIndices{0, 1}, {{7, undefined}}));
        recorder.record(SignedIndices{1, 0}, {{10, 5}});
        QCOMPARE(recorder.aggregate().means, (Numbers{3, 10}));
        QCOMPARE(recorder.aggregate().spreads, (Numbers{2, 0}));
    }

    void shuffledFoldsAreEvenAndStratified() {
        Random random(2);
        for (std::size_t trial = 0; trial < 20; ++trial) {
            const std::size_t folds = 2 + random.below(6);
            const SharedDataset data = datasetOf(tableText("x,y", 40 + random.below(40), [&](std::size_t row) {
                return fmt::format("{},c{}", row, random.below(4));
            }));
            const Splits splits = splitsOf(*data, {.folds = folds, .repeats = 2, .seed = trial});
            QVERIFY(splits.foldOf[0] != splits.foldOf[1]);
            for (std::size_t fold = 0; fold < folds; ++fold) {
                const Numbers tested = gather(data->targets, splits.heldOut(1, fold));
                QCOMPARE(tested.size(), data->size() / folds + (fold < data->size() % folds ? 1 : 0));
                for (const double label : {0, 1, 2, 3})
                    QVERIFY(std::abs(double(std::ranges::count(tested, label)) -
                                     double(std::ranges::count(data->targets, label)) / double(folds)) < 1);
            }
        }
    }

    void noSplitCutsWhatBelongsTogether() {
        const std::string text = tableText("task,group,knob,time", 120, [](std::size_t row) {
            return fmt::format("t{},g{},{},{}", row % 3, row % 60 / 6, row % 60, row + 1);
        });
        const SharedDataset data = datasetOf(text, {.cost = "time", .group = "group", .task = "task"});
        for (const Split split : {Split::Shuffled, Split::Grouped, Split::ByTask, Split::Later}) {
            const auto foldOf = splitsOf(*data, {.split = split}).foldOf[0];
            QCOMPARE(std::set(foldOf.begin(), foldOf.end()).size(), split == Split::Later    ? 2U
                                                                    : split == Split::ByTask ? 3U
                                                                                             : 5U);
            for (std::size_t row = 0; row < 60; ++row) {
                QCOMPARE(foldOf[row + 60], foldOf[row]);
                if (split == Split::Grouped) QCOMPARE(foldOf[row], foldOf[row / 6 * 6]);
                if (split == Split::ByTask) QCOMPARE(foldOf[row], foldOf[row % 3]);
                if (split == Split::Later)
                    QCOMPARE(foldOf[row] == 0, row / 3 >= 14); // 14 of each task's 20 are trained on.
            }
        }
    }

    void shuffledLabelsFallToChance() {
        Dataset data = *openDataset(examplePath("breast_cancer.csv"));
        Table table = *data.table;
        Random(3).shuffle(table.columns.back().values);
        const Experiment experiment{.repeats = 2, .model = {.rounds = 10}};
        QVERIFY(runExperiment(data.table, experiment)->scores.at(Metric::Auc) > 0.97);
        const SharedRun run = runExperiment(std::make_shared<const Table>(table), experiment);
        VERIFY_NEAR(run->scores.at(Metric::Auc), 0.5, 0.08);
        QVERIFY(verdictOf(*run).standing != Verdict::Standing::Better);

        data = *openDataset(examplePath("matmul_cpu.json.gz"));
        table = *data.table;
        Random(3).shuffle(table.columns[TrialLog::costColumn].values);
        VERIFY_NEAR(
            runExperiment(std::make_shared<const Table>(table), {.model = {"akg", 10}})->scores.at(Metric::Spearman),
            0.0, 0.06);
    }

    void heldOutLabelsChangeNoPredictionOfTheirFold() {
        const auto logWith = [](double heldOutScale) {
            return tableOf(tableText("a,b,c,d,fold,time", 90, [&](std::size_t row) {
                const double time = 1 + double(row * 7 % 11);
                return fmt::format("{},{},{},{},{},{}", row % 11, row / 11, row % 3, row % 4, row % 2,
                                   row % 2 == 0 ? heldOutScale / time : time);
            }));
        };
        for (const Learner* learner : learners()) {
            const bool ranks = std::ranges::count(learner->kinds, Kind::Ranking) > 0;
            Experiment experiment{
                .roles = {.foldColumn = "fold"}, .model = {std::string(learner->name), 4}, .learningCurves = true};
            (ranks ? experiment.roles.cost : experiment.roles.target) = "time";
            if (learner->name == "cnn") experiment.model.parameters["image"] = "2x2";
            const SharedRun one = runExperiment(logWith(100), experiment);
            const SharedRun other = runExperiment(logWith(0.001), experiment);
            QVERIFY2(one->folds[0]->predictions.values == other->folds[0]->predictions.values,
                     experiment.model.learner.c_str());
        }
    }

    void stopsWithinOneRound() {
        std::stop_source stop;
        int reportsAfterStop = 0;
        const Control control{stop.get_token(), [&](double fraction) {
                                  reportsAfterStop += stop.stop_requested() ? 1 : 0;
                                  if (fraction > 0) stop.request_stop();
                              }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)runExperiment(openDataset(examplePath("wine.csv"))->table,
                                                                {.model = {.rounds = 1'000'000}}, control));
        QCOMPARE(reportsAfterStop, 0);
    }

    void tasksWeighEquallyAndSmallOnesAreCounted() {
        // 8 trials in the right order, 16 in the wrong one, 7 that are too few and 9 that all failed.
        const std::string text = tableText("task,score,time", 40, [](std::size_t row) {
            return row < 8    ? fmt::format("a,-{},{}", row, row + 1)
                   : row < 31 ? fmt::format("{}{},{}", row < 24 ? "b," : "c,", row, row)
                              : fmt::format("d,{},", row);
        });
        const SharedRun run = judge(text, {.cost = "time", .task = "task"}, {{"score"}});
        VERIFY_NEAR(run->tasks[0].scores.at(Metric::Spearman), 1.0, 1e-12);
        VERIFY_NEAR(run->scores.at(Metric::Spearman), 0.0, 1e-12);
        VERIFY_NEAR(run->scores.at(Metric::Top1Slowdown), (0 + 23.0 / 8 - 1) / 2, 1e-12);
        VERIFY_NEAR(run->tasks[0].baseline.at(Metric::ARecall), 4.5 / 8, 1e-12); // The mean of m / 8.
        QVERIFY(run->tasks[2].scores.empty() && run->tasks[3].scores.empty());
        QCOMPARE(run->tasks[3].failed, 9U);
        VERIFY_CONTAINS(run->warnings.at(0), "Every trial of the task \"d\" failed");
        VERIFY_CONTAINS(run->warnings.at(1), "2 of 4 groups");
        QCOMPARE(run->rows.means[0], 1.0);
    }

    void aLoneProbabilityIsThatOfTheClassThatItNames() {
        const std::string rows = "churn,0.9\nstay,0.2\nchurn,0.6\nstay,0.3\n";
        QCOMPARE(judge("y,p_churn\n" + rows, {.target = "y"}, {{"p_churn"}})->scores.at(Metric::Accuracy), 1.0);
        QCOMPARE(judge("y,p_stay\n" + rows, {.target = "y"}, {{"p_stay"}})->scores.at(Metric::Accuracy), 0.0);
        Experiment experiment{.roles = {.target = "y"}, .given = {{"score"}}};
        experiment.decision.positive = "churn";
        QCOMPARE(runExperiment(tableOf("y,score\n" + rows), experiment)->scores.at(Metric::Accuracy), 1.0);
    }

    void givenPredictionsMayBeLabelsOrProbabilities() {
        const std::string text =
            "y,label,p_dog,p_ant,p_cat\nant,ant,0.1,0.8,0.1\ncat,dog,0.5,0.25,0.25\ndog,dog,0.5,0.5,0\ndog,,,,\n";
        const SharedRun labels = judge(text, {.target = "y"}, {{"label"}});
        VERIFY_NEAR(labels->scores.at(Metric::Accuracy), 2.0 / 3, 1e-12);
        VERIFY_CONTAINS(joined(labels->warnings, " "), "left out 1 row without a prediction (line 5)");
        VERIFY_NEAR(judge(text, {.target = "y"}, {{"p_"}})->scores.at(Metric::LogLoss), -std::log(0.8 * 0.25 * 0.5) / 3,
                    1e-12);
        VERIFY_CONTAINS(errorOf([&] { return judge("y,p\na,0.5\nb,1.5\n", {.target = "y"}, {{"p"}}); }),
                        "line 3, column \"p\"");
        QCOMPARE(judge("t,c\n1,10\n2,20\n3,30\n", {.cost = "t"}, {{"c"}, true})->scores.at(Metric::ARecall), 1.0);
    }

    void noiseDecidesWhichTrialsTieWithTheBest() {
        Table table = *openDataset(examplePath("matmul_cpu.json.gz"))->table;
        Numbers& costs = table.columns[TrialLog::costColumn].values;
        const auto runWith = [&](double noise) {
            for (std::size_t row = 0; row < costs.size(); ++row) {
                costs[row] = 100 + double(row);
                table.log->timings[row] = {costs[row] - noise, costs[row], costs[row] + noise};
            }
            return runExperiment(std::make_shared<const Table>(table), {.given = {{"unroll"}}});
        };
        // The standard error of a difference is 2 × √(2/3), and t(4) = 2.776: gaps up to 4.53 are noise.
        const SharedRun noisy = runWith(2);
        QCOMPARE(noisy->tasks[0].tiedWithBest, (Indices{1, 2, 3, 4}));
        QVERIFY(noisy->ceiling.at(Metric::ARecall) < 0.99);
        QCOMPARE(runWith(0)->ceiling.at(Metric::ARecall), 1.0);
    }

    void groupedFoldsStandBesideShuffledOnes() {
        Random random(4);
        Numbers levels(30);
        for (double& level : levels) level = random.normal();
        const std::string text = tableText("patient,x,y", 300, [&](std::size_t row) {
            return fmt::format("p{},{},{}", row / 10, row / 10, levels[row / 10] + random.normal() / 100);
        });
        const SharedRun run = runExperiment(
            tableOf(text), {.roles = {.group = "patient"}, .model = {.rounds = 20}, .compareSplits = true});
        QVERIFY(run->scores.at(Metric::Rmse) > 5 * run->counterpart->scores.at(Metric::Rmse));
        VERIFY_CONTAINS(verdictOf(*run).notes.at(0), "expect the grouped figure");
    }

    void blocksAreOneSampleAndEveryRowHasALine() {
        const std::string text = tableText("block,x,y", 60, [](std::size_t row) {
            return fmt::format("{},{},{}", row / 3, row, double(row - row % 3) + 0.5);
        });
        const SharedRun run = runExperiment(tableOf(text), {.roles = {.block = "block"}, .model = {"cinn"}});
        QCOMPARE(run->rows.means.size(), 20U);
        const Sheet rows = rowsSheet(run);
        QCOMPARE(rows.rows, 60U);
        QCOMPARE(std::get<double>(rows.cell(5, 2)), run->rows.means[1]);
    }
};

QTEST_APPLESS_MAIN(TestValidation)
#include "tst_validation.moc"
