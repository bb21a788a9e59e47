// A program as one could be written against release 0.1, with its paths and its names.

#include "core/base/sheet.h"
#include "core/data/dataset.h"
#include "core/data/table.h"
#include "core/io/formats.h"
#include "core/io/logs/log_builder.h"
#include "core/io/readers.h"
#include "core/models/block_cost_model.h"
#include "core/models/learner.h"
#include "core/models/rank_cost_model.h"
#include "core/study/figure.h"
#include "core/study/figures/figures.h"
#include "core/tensor/debug_handler.h"
#include "core/tensor/eigen_handler.h"
#include "core/tensor/handler.h"
#include "core/validation/cross_validation.h"
#include "core/validation/experiment.h"
#include "core/validation/fold.h"
#include "core/validation/plan.h"
#include "core/validation/recorder.h"
#include "core/validation/run.h"
#include "tests/support/support.h"

using namespace core;

class TestReleasedHeaders : public QObject {
    Q_OBJECT

private slots:
    void foldsCanBeRunOneByOne() {
        const auto table = std::make_shared<const Table>(readTable({test::examplePath("wine.csv")}));
        const Experiment experiment{.folds = 3, .model = {.learner = "xgboost", .rounds = 5}};
        const Plan plan = makePlan(table, experiment);
        Recorder recorder(plan.data->targets, 1, true);
        std::vector<SharedFold> folds;
        for (std::size_t index = 0; index < plan.foldCount(); ++index) {
            const FoldResult& fold = *folds.emplace_back(runFold(plan, index));
            QCOMPARE(fold.samples, plan.splits.heldOut(0, index));
            QCOMPARE(plan.splits.foldOf[0][fold.samples[0]], index);
            recorder.record(SignedIndices(fold.samples.begin(), fold.samples.end()), fold.predictions);
        }
        const SharedRun run = runExperiment(table, experiment);
        QCOMPARE(recorder.aggregate().votes, run->rows.votes);
        QCOMPARE(valueOf(reduceFolds(plan, folds).scores, run->headline()), run->scores.at(Metric::Accuracy));

        Scene scene = Scene::of(run);
        scene.current.ink = 3;
        const Figure figure = rocFigure(scene);
        QVERIFY(std::ranges::any_of(figure.series, [](const Series& series) { return series.ink == 3; }));
    }

    void learnersTellTheirParameters() {
        const Learner& learner = learnerNamed("xgboost");
        const std::size_t rounds = learner.defaultRounds;
        QCOMPARE(rounds, 100U);
        const std::vector<ParameterRule> rules = learner.rules(Kind::Regression);
        QCOMPARE(std::ranges::find(rules, "max_depth", &ParameterRule::name)->type, ParameterRule::Type::Whole);
    }

    void figuresKeepTheirNames() {
        const Ink ink = alertInk;
        const Series series{.name = "line", .ink = ink, .x = {1, 2}, .y = {3, 4}};
        QCOMPARE(series.colour, alertColour);
        QCOMPARE(figureSheet(std::make_shared<const Figure>(Figure{.series = {series}})).rows, 2U);
    }
};

QTEST_APPLESS_MAIN(TestReleasedHeaders)
#include "tst_headers.moc"
