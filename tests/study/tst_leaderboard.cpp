#include "core/base/random.h"
#include "core/search/leaderboard.h"
#include "core/search/model_comparison.h"
#include "tests/study/runs.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// y is x, with noise; `idle` has no bearing on it.
SharedTable straightLine(std::size_t rows = 60) {
    Random random(3);
    std::string text = "x,idle,y\n";
    for (std::size_t row = 0; row < rows; ++row) {
        const auto x = double(random.below(1000));
        text += fmt::format("{},{},{}\n", x, random.below(7), x + double(random.below(10)) + 0.5);
    }
    return tableOf(text);
}

/// A run of `learner` in 4 folds that misses every row of fold f by errors[f].
StudyRun entryOf(const std::string& learner, const Numbers& errors, std::uint64_t seed = 0) {
    static const SharedTable table = straightLine();
    const Plan plan = makePlan(table, {.folds = 4, .model = {.learner = learner}, .seed = seed});
    std::vector<SharedFold> folds;
    for (std::size_t index = 0; index < errors.size(); ++index) {
        FoldResult fold{0, index, plan.splits.heldOut(0, index)};
        for (const std::size_t sample : fold.samples)
            fold.predictions.values.push_back(plan.data->targets[sample] + errors[index]);
        folds.push_back(std::make_shared<const FoldResult>(fold));
    }
    return {{std::make_shared<const Run>(reduceFolds(plan, folds)), learner}};
}

std::string columnOf(const Sheet& sheet, std::size_t column) {
    Strings cells;
    for (std::size_t row = 0; row < sheet.rows; ++row) cells.push_back(csvField(sheet.cell(row, column)));
    return joined(cells, "|");
}

} // namespace

class TestLeaderboard : public QObject {
    Q_OBJECT

private slots:
    void namesRivalsAndTheSimplerOne() {
        const std::vector runs{entryOf("linear", {5, 3, 6, 3}), entryOf("xgboost", {9, 9, 9, 10}),
                               entryOf("auto", {4, 4, 4, 4})};
        const Leaderboard board = compareRuns(runs, bestRun(runs, Metric::Mae), Metric::Mae);
        QCOMPARE(board.verdict(),
                 R"(With MAE 4, "auto" is better than "xgboost", and cannot be told from "linear", which is simpler.)");
        QCOMPARE(compareRuns(runs, 0, Metric::Mae).verdict(),
                 R"(With MAE 4.25, "linear" is better than "xgboost", and cannot be told from "auto".)");
        QCOMPARE(columnOf(leaderboardSheet(board), 1), "auto|linear|xgboost|baseline (mean)");
        QCOMPARE(board.baseline.second, runs[0].run->baseline.at(Metric::Mae));
        QCOMPARE(board.baseline.outcome, Difference::Outcome::FirstIsBetter);
        VERIFY_CONTAINS(verdictAmong(runs, runs[1].run), R"("xgboost" is worse than "auto" and "linear".)");
    }

    void ranksOnlyWhatCanBePaired() {
        // The last has the best score, on folds of its own.
        const std::vector runs{entryOf("linear", {5, 5, 5, 5}), entryOf("forest", {3, 3, 3, 3}),
                               entryOf("xgboost", {3, 3, 3, 3}), entryOf("auto", {1, 1, 1, 1}, 7)};
        QCOMPARE(bestRun(runs, Metric::Mae), 1U);
        QCOMPARE(bestRun(runs, Metric::Mae, runs.back().run.get()), 1U);
        const Sheet sheet = leaderboardSheet(compareRuns(runs, 1, Metric::Mae));
        QCOMPARE(columnOf(sheet, 0), "1|1|3|4|");
        QCOMPARE(std::get<std::string>(sheet.cell(4, 5)), "not ranked: their folds differ");
        QCOMPARE(verdictAmong(runs, runs.back().run), "");

        std::vector more = runs;
        more.push_back(entryOf("mlp", {2, 2, 2, 2}, 7));
        QCOMPARE(bestRun(more, Metric::Mae), 1U);
        QCOMPARE(bestRun(more, Metric::Mae, more.back().run.get()), 3U);
    }

    void otherCostsAreAnotherMetric() {
        const SharedTable table = tableOf("p,y\n0.1,a\n0.7,a\n0.4,b\n0.9,b\n");
        const auto runWith = [&](double missCost) {
            return runExperiment(table, {.given = {{"p"}}, .decision = {.falseAlarmCost = 1, .missCost = missCost}});
        };
        VERIFY_CONTAINS(obstacleTo(*runWith(2), *runWith(5), Metric::ExpectedCost), "differently");
        QCOMPARE(obstacleTo(*runWith(2), *runWith(2), Metric::ExpectedCost), "");
        QCOMPARE(obstacleTo(*runWith(2), *runWith(5), Metric::Auc), "");
    }

    void comparesTheUsualModelsOnTheSameFolds() {
        Study study{straightLine()};
        const Experiment base{.folds = 3, .model = {.learner = "auto", .parameters = {{"effort", "quick"}}}};
        const auto compare = [&](const Experiment& experiment) {
            return compareModels(study.table, experiment, std::vector(study.runs), {},
                                 [&](const SharedRun& run) { study.add(run); });
        };
        QCOMPARE(compare(base), Strings{});
        Strings names;
        for (const StudyRun& entry : study.runs) names.push_back(entry.name);
        QCOMPARE(names, (Strings{"1 linear", "2 forest", "3 xgboost", "4 auto effort=quick"}));
        QCOMPARE(pairedRuns(study.runs, Metric::Rmse).size(), 4U);
        QCOMPARE(study.runs[2].run->scores, runExperiment(study.table, {.folds = 3})->scores);
        QCOMPARE(pairedDifference(*study.runs[0].run, *study.runs[1].run, Metric::Rmse).outcome,
                 Difference::Outcome::FirstIsBetter);
        QCOMPARE(compare(base), Strings{});
        QCOMPARE(study.runs.size(), 4U);
        VERIFY_CONTAINS(errorOf([&] { return compare({.folds = 61}); }), "folds");
        QCOMPARE(modelsToCompare(Kind::Binary, "mlp").back(), "mlp");
    }

    void namesTellRunsApart() {
        Study study{straightLine()};
        Experiment experiment = quickExperiment();
        const auto nextName = [&] {
            study.add(runExperiment(study.table, experiment));
            return study.runs.back().name;
        };
        QCOMPARE(nextName(), "1 xgboost");
        experiment.roles.ignore = {"idle"};
        QCOMPARE(nextName(), "2 xgboost without idle");
        experiment.model.rounds = 2;
        experiment.model.parameters = {{"eta", "0.1"}};
        QCOMPARE(nextName(), "3 xgboost eta=0.1, rounds=2, without idle");
        experiment.seed = 4;
        QCOMPARE(nextName(), "4 xgboost seed=4, eta=0.1, rounds=2 and 1 more");
        experiment = {.model = {.learner = "linear"}};
        study.table = straightLine(70);
        QCOMPARE(nextName(), "5 linear on 70 rows, folds=5");
    }
};

QTEST_APPLESS_MAIN(TestLeaderboard)
#include "tst_leaderboard.moc"
