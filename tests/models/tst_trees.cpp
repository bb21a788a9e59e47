// The tuners' cost models and the learner xgboost.

#include "core/metrics/picks.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"
#include "core/models/block_cost_model.h"
#include "core/models/model_file.h"
#include "core/models/rank_cost_model.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// Three knobs of ten values each: the digits of the index.
FeatureSpace digitSpace(std::size_t shift = 0) {
    return {1000, 3, [shift](std::size_t index, std::span<float> features) {
                index = (index + shift) % 1000;
                for (float& digit : features) {
                    digit = float(index % 10);
                    index /= 10;
                }
            }};
}

Numbers speedsAt(IndexSpan indices) {
    Numbers speeds;
    std::array<float, 3> knobs{};
    for (const std::size_t index : indices) {
        digitSpace().describe(index, knobs);
        speeds.push_back(1 / (1 + std::pow(knobs[0] - 6.3, 2) + std::pow(knobs[1] - 2.1, 2) + 0.37 * knobs[2]));
    }
    return speeds;
}

Indices measured() {
    return Random(1).sample(allIndices(1000), 300);
}

std::vector<Matrix> blocksOf(const Indices& sizes, std::size_t width, std::uint64_t seed) {
    Random random(seed);
    std::vector<Matrix> blocks;
    for (const std::size_t size : sizes) {
        blocks.push_back({size, width, std::vector<float>(size * width)});
        for (float& value : blocks.back().values) value = float(random.uniform());
    }
    return blocks;
}

template <class Work> std::string misuseIn(const Work& work) {
    return errorOf<std::invalid_argument>(work);
}

std::string noiseTable() {
    return madeUpText("a,b,y", 200, [](std::size_t, Random& random) {
        const double a = random.uniform();
        const double b = random.uniform();
        return fmt::format("{},{},{}", a, b, a + random.normal());
    });
}

} // namespace

class TestTrees : public QObject {
    Q_OBJECT
private slots:
    void earlyStoppingKeepsTheFirstBestRound() {
        EarlyStopping stopping(3);
        for (const double score : {-2.0, 0.0, -1.0, 0.0}) QVERIFY(stopping.record(score));
        QVERIFY(!stopping.record(undefined));
        QCOMPARE(stopping.bestRound(), 1U);
    }

    void rankModelsLearnASpace() {
        for (const RankRecipe recipe : {RankRecipe::Akg, RankRecipe::AutoTvm}) {
            RankCostModel model(digitSpace(), {recipe});
            model.fit(measured(), speedsAt(measured()), 32);
            const Indices all = allIndices(1000);
            QVERIFY(spearman(model.predict(all), speedsAt(all)) > (recipe == RankRecipe::Akg ? 0.95 : 0.8));
            QCOMPARE(model.predict(all, true), model.predict(all));
            QVERIFY(model.predict({}).empty());
        }
    }

    void rankModelKeepsItsBestRoundAndLogs() {
        const Scratch scratch;
        Strings lines;
        RankCostModel model(digitSpace(), {.log = [&](const std::string& line) { lines.push_back(line); },
                                           .roundLog = scratch.path("rounds.csv")});
        Numbers speeds = speedsAt(measured());
        speeds[0] = 0;
        speeds[1] = 1e-9;
        const RankCostModel::Report report = model.fit(measured(), speeds, 16);
        const std::size_t best = std::ranges::max_element(report.recalls) - report.recalls.begin();
        QCOMPARE(report.roundsKept, best + 1);
        QCOMPARE(report.roundsRun, best + 21);
        QCOMPARE(report.failed, 2U);
        VERIFY_NEAR(aRecall(model.predict(measured()), speeds, 16), report.recalls[best], 1e-12);
        QCOMPARE(lines.size(), (report.roundsRun + 24) / 25 + 1);
        VERIFY_CONTAINS(lines.back(), "300 trials, 2 failed");
        QCOMPARE(tableOf(readFile(scratch.path("rounds.csv")))->columns[1].values, report.recalls);
    }

    void rankModelDependsOnItsSeedAndNotOnTheUnit() {
        const auto scores = [](std::uint64_t seed, double unit) {
            Numbers speeds = speedsAt(measured());
            for (double& speed : speeds) speed *= unit;
            RankCostModel model(digitSpace(), {.seed = seed});
            model.fit(Indices{1, 2, 3}, Numbers{3, 2, 1}, 1); // Forgotten by the next fit.
            model.fit(measured(), speeds, 8);
            return model.predict(allIndices(1000));
        };
        QCOMPARE(scores(1, 1024), scores(1, 1));
        QVERIFY(scores(2, 1) != scores(1, 1));
    }

    void replacedSpaceKeepsTheTrees() {
        RankCostModel model(digitSpace(), {});
        model.fit(measured(), speedsAt(measured()), 8);
        const Numbers before = model.predict(between(5, 25));
        model.replaceSpace(digitSpace(5));
        QCOMPARE(model.predict(between(0, 20)), before);
        VERIFY_CONTAINS(misuseIn([&] { model.replaceSpace(FeatureSpace::of({1, 2, {1, 2}})); }), "3 features");
        model.replaceSpace(FeatureSpace::of({1, 3, {5, 0, 0}}));
        QCOMPARE(model.predict(Indices{0}), Numbers{before[0]});
    }

    void rankModelRefusesMisuse() {
        RankCostModel model(digitSpace(), {});
        VERIFY_CONTAINS(misuseIn([&] { return model.predict(Indices{0}); }), "fitted before");
        VERIFY_CONTAINS(misuseIn([&] { model.fit({}, {}, 8); }), "needs configurations");
        VERIFY_CONTAINS(misuseIn([&] { model.fit(Indices{1, 2}, Numbers{1}, 8); }), "label for each");
        VERIFY_CONTAINS(misuseIn([&] { model.fit(Indices{1}, Numbers{undefined}, 8); }), "finite");
        VERIFY_CONTAINS(misuseIn([&] { model.fit(Indices{1}, Numbers{1}, 0); }), "plan size");
        VERIFY_CONTAINS(misuseIn([&] { model.fit(Indices{1000}, Numbers{1}, 8); }), "no index 1000");
        QCOMPARE(model.fit(Indices{1, 2, 3}, Numbers{0, 0, 0}, 8).failed, 3U);
        QVERIFY(allEqual(model.predict(Indices{1, 2, 3})));
    }

    void blockModelGivesEachRowItsBlocksLabel() {
        const std::vector<Matrix> blocks = blocksOf({3, 1, 2}, 4, 1);
        Matrix rows{6, 4};
        for (const Matrix& block : blocks) append(rows.values, block.values);
        BlockCostModel byBlock;
        BlockCostModel byRow;
        byBlock.train(blocks, Numbers{1, 2, 3});
        byRow.train(rows, Numbers{1, 1, 1, 2, 3, 3});
        const Numbers values = byBlock.predictRows(blocks);
        QCOMPARE(values, byRow.predictRows(blocks));
        const Numbers means{(values[0] + values[1] + values[2]) / 3, values[3], (values[4] + values[5]) / 2};
        VERIFY_NEAR(byBlock.predictBlocks(blocks), means, 1e-12);
    }

    void blockModelMatchesASumByHand() {
        // Each round closes 0.3 × 3 / (3 + 1) of what is left between the start and the label.
        const std::vector<Matrix> blocks{{3, 1, {0, 0, 0}}, {3, 1, {1, 1, 1}}};
        BlockCostModel model;
        model.train(blocks, Numbers{2, 6});
        const double start = xgboostMajorVersion() < 2 ? 0.5 : 4;
        const double left = std::pow(1 - 0.3 * 0.75, 10);
        if (xgboostMajorVersion() >= 2) VERIFY_NEAR(model.predictBlocks(blocks)[0], 2 + (start - 2) * left, 1e-6);
        VERIFY_NEAR(model.predictBlocks(blocks)[1], 6 + (start - 6) * left, 1e-6);
    }

    void updateEqualsTrainingOnAll() {
        const std::vector<Matrix> blocks = blocksOf({3, 1, 2, 4, 2}, 4, 2);
        const Numbers labels{5, 1, 4, 2, 3};
        BlockCostModel atOnce;
        atOnce.train(blocksOf({2}, 7, 3), Numbers{9}); // Dropped by the next call.
        atOnce.train(blocks, labels);
        BlockCostModel updated;
        updated.update(std::span(blocks).first(2), NumberSpan(labels).first(2));
        QVERIFY(updated.predictRows(blocks) != atOnce.predictRows(blocks));
        VERIFY_CONTAINS(misuseIn([&] { updated.update(blocksOf({1}, 4, 1), Numbers{infinity}); }), "not finite");
        updated.update(std::span(blocks).subspan(2), NumberSpan(labels).subspan(2));
        QCOMPARE(updated.predictRows(blocks), atOnce.predictRows(blocks));
    }

    void blockModelSurvivesSaveAndLoad() {
        const Scratch scratch;
        std::vector<Matrix> blocks = blocksOf({3, 1, 2}, 4, 1);
        blocks[0].values[1] = float(undefined);
        BlockCostModel saved;
        saved.train(blocks, Numbers{1, 2, 3});
        saved.save(scratch.path("model"));
        BlockCostModel loaded;
        loaded.load(scratch.path("model"));
        VERIFY_CONTAINS(errorOf([&] { loaded.load(scratch.write("other", "{}")); }), "cannot be used");
        QCOMPARE(loaded.predictRows(blocks), saved.predictRows(blocks));
        VERIFY_CONTAINS(misuseIn([&] { loaded.update(blocks, Numbers{1, 2, 3}); }), "training data");
    }

    void blockModelRefusesMisuse() {
        const std::vector<Matrix> blocks = blocksOf({2, 1}, 3, 1);
        BlockCostModel model;
        VERIFY_CONTAINS(misuseIn([&] { return model.predictRows(blocks); }), "trained or loaded");
        VERIFY_CONTAINS(misuseIn([&] { model.save(Scratch().path("model")); }), "trained or loaded");
        VERIFY_CONTAINS(misuseIn([&] { model.train(BlockCostModel::Blocks{}, {}); }), "no samples");
        VERIFY_CONTAINS(misuseIn([&] { model.train(blocksOf({2, 0}, 3, 1), Numbers{1, 2}); }), "no rows");
        VERIFY_CONTAINS(misuseIn([&] { model.train(blocks, Numbers{1, 2, 3}); }), "3 labels for 2");
        VERIFY_CONTAINS(misuseIn([&] { model.train(blocks[0], Numbers{1}); }), "one label for each row");
        VERIFY_CONTAINS(misuseIn([&] { model.train(blocks, Numbers{1, undefined}); }), "not finite");
        model.train(blocks, Numbers{1, 2});
        VERIFY_CONTAINS(misuseIn([&] { return model.predictRows(blocksOf({1}, 2, 1)); }), "3 features");
        VERIFY_CONTAINS(misuseIn([&] { model.update(blocksOf({1}, 4, 1), Numbers{1}); }), "3 features");
    }

    void cinnLearnerIsTheBlockModel() {
        const auto data = datasetOf("id,x,y\na,1,2.5\na,2,2.5\nb,3,1\nc,4,7\nc,0,7\nc,6,7\n", {.block = "id"});
        const std::vector<Matrix> blocks{{2, 1, {1, 2}}, {1, 1, {3}}, {3, 1, {4, 0, 6}}};
        BlockCostModel model;
        model.train(blocks, Numbers{2.5, 1, 7});
        QCOMPARE(predictSamples(*fitModel(*data, {"cinn"}), *data, allIndices(3)).values, model.predictBlocks(blocks));
    }

    void packSumFollowsItsGradients() {
        // No split is possible, so each round adds -eta × Σ y (S - y) / (Σ y + 1), summed over rows, to every row.
        const auto data = datasetOf("id,x,y\na,1,0.5\na,1,0.5\nb,1,3\n", {.block = "id"});
        double row = 0;
        for (std::size_t rounds = 1; rounds <= 3; ++rounds) {
            row -= 0.2 * (2 * 0.5 * (2 * row - 0.5) + 3 * (row - 3)) / (2 * 0.5 + 3 + 1);
            const Numbers sums{2 * row, row};
            VERIFY_NEAR(predictSamples(*fitModel(*data, {"pack-sum", rounds}), *data, allIndices(2)).values, sums,
                        1e-6);
        }
    }

    void packSumRecoversTheRowsOfASum() {
        const auto block = [](std::size_t id, Random& random) {
            const std::size_t cheap = 1 + random.below(6);
            const std::size_t dear = random.below(6);
            Strings lines(cheap, fmt::format("{},0,{}", id, double(cheap) * 0.5 + double(dear) * 2));
            lines.resize(cheap + dear, fmt::format("{},1,{}", id, double(cheap) * 0.5 + double(dear) * 2));
            return joined(lines, "\n");
        };
        const auto data = datasetOf(madeUpText("id,dear,y", 60, block), {.block = "id"});
        const Numbers rows = predictAll(*fitModel(*data, {"pack-sum"}), *tableOf("dear\n0\n1\n"));
        VERIFY_NEAR(rows, (Numbers{0.5, 2}), 0.01);
        VERIFY_CONTAINS(errorOf([] { return fitModel(*datasetOf("x,y\n1,0.5\n2,-1\n"), {"pack-sum"}); }), "line 3");
    }

    void classAbsentFromTrainingKeepsItsColumn() {
        const auto line = [](std::size_t row, Random&) {
            return fmt::format("{},{}", row, char('a' + (row / 20 + 2) % 3));
        };
        const auto data = datasetOf(madeUpText("x,y", 60, line)); // Classes c, a, b.
        const Predictions predicted = predictSamples(*fitModel(*data, {}, between(0, 40)), *data, Indices{0, 30});
        QCOMPARE(predicted.width, 3U);
        QCOMPARE(predicted.vote(0), 2U);
        QCOMPARE(predicted.vote(1), 0U);
        QVERIFY(predicted.probability(0, 1) < 0.05);
        QCOMPARE(predictSamples(*fitModel(*data, {}, between(0, 20)), *data, Indices{50}).vote(0), 2U);

        const auto binary = datasetOf(madeUpText("x,y", 40, line));
        QCOMPARE(predictSamples(*fitModel(*binary, {}, between(0, 20)), *binary, Indices{30}).vote(0), 1U);
        QCOMPARE(predictSamples(*fitModel(*binary, {}, between(20, 40)), *binary, Indices{0}).vote(0), 0U);
    }

    void learnsFromCategoriesAndMissingCells() {
        const auto line = [](std::size_t row, Random&) {
            const bool missing = row % 5 == 0;
            const Strings colours{"red", "green", "blue", ""};
            return fmt::format("{},{},,{}", colours[row % 4], missing ? "" : "1",
                               double(row % 4) + (missing ? 10.5 : 0.5));
        };
        const SharedModel model = fitModel(*datasetOf(madeUpText("colour,x,empty,y", 200, line)), {});
        const auto fresh = tableOf("colour,x,empty\nblue,1,\nmauve,1,\n,1,\ngreen,,\nred,1,5\n");
        VERIFY_NEAR(predictAll(*model, *fresh), (Numbers{2.5, 3.5, 3.5, 11.5, 0.5}), 0.01);
        QVERIFY(Json::accept(model->serialise()));
        QCOMPARE(parseModel(model->serialise(), "model")->serialise(), model->serialise());
    }

    void sparseInputEqualsItsDenseTwin() {
        const auto text = [](const std::string& header, const std::string& first, const std::string& second) {
            return madeUpText(header, 120, [&](std::size_t row, Random& random) {
                const double a = double(random.below(64)) / 8;
                const double b = double(random.below(64)) / 8;
                const bool absent = row % 3 == 0;
                const std::string gap = header.empty() ? "" : ",";
                return fmt::format("{}{}{}{}", absent ? b - 9 : a * b, absent ? gap : fmt::format("{}{}", first, a),
                                   second, b);
            });
        };
        const auto dense = datasetOf(text("y,a,b", ",", ","), {.target = "y"});
        const Numbers expected = predictAll(*fitModel(*dense, {}), *dense->table);
        for (const char* second : {" 1:", " 9000000:"}) {
            const auto sparse = datasetOf(text("", " 0:", second));
            const SharedModel model = parseModel(fitModel(*sparse, {})->serialise(), "model");
            VERIFY_NEAR(predictAll(*model, *sparse->table), expected, 1e-5);
            QCOMPARE(predictAll(*model, *tableOf("1 0:2 77:5\n")), predictAll(*model, *tableOf("1 0:2\n")));
            VERIFY_CONTAINS(errorOf([&] { return model->check(*dense->table); }), "libsvm");
        }
    }

    void weightsCount() {
        const auto data = datasetOf("x,w,y\n1,30,0.5\n1,10,4.5\n1,0,99\n", {.weight = "w"});
        VERIFY_NEAR(predictAll(*fitModel(*data, {}), *data->table)[0], 1.5, 1e-4);
    }

    void earlyStoppingUsesAnInnerSplit() {
        const auto data = datasetOf(noiseTable());
        const ModelSettings settings{"xgboost", 500, {{"early_stopping_rounds", "5"}}};
        const SharedModel model = fitModel(*data, settings, between(0, 150));
        const ModelCard& card = model->card();
        QVERIFY(card.roundsKept < 20); // The training error alone would go on falling.
        QCOMPARE(card.roundsRun, card.roundsKept + 5);
        QCOMPARE(card.roundScores.size(), card.roundsRun);
        Dataset changed = *data;
        std::fill(changed.targets.begin() + 150, changed.targets.end(), 100);
        QCOMPARE(fitModel(changed, settings, between(0, 150))->serialise(), model->serialise());
        VERIFY_CONTAINS(errorOf([&] { return fitModel(*data, settings, {0}); }), "at least two");
    }

    void everyTreeParameterReachesXgboost_data() {
        QTest::addColumn<QString>("assignment");
        for (const char* assignment : {"max_depth=2.0",
                                       "learning_rate=+0.1",
                                       "min_split_loss=1",
                                       "min_child_weight=9",
                                       "max_delta_step=.1",
                                       "subsample=0.5",
                                       "colsample_bytree=0.5",
                                       "colsample_bylevel=0.5",
                                       "colsample_bynode=5e-1",
                                       "reg_lambda=9",
                                       "alpha=2",
                                       "max_leaves=3",
                                       "max_bin=4",
                                       "num_parallel_tree=3 subsample=0.5",
                                       "tree_method=exact gamma=2",
                                       "tree_method=approx max_bin=8",
                                       "objective=reg:absoluteerror",
                                       "base_score=-3",
                                       "eta=1e-50",
                                       "grow_policy=lossguide max_leaves=4"})
            QTest::newRow(assignment) << assignment;
    }
    void everyTreeParameterReachesXgboost() {
        QFETCH(QString, assignment);
        Strings assignments;
        for (const QString& part : assignment.split(' ')) assignments.push_back(part.toStdString());
        const auto data = datasetOf(noiseTable());
        const SharedModel model = fitModel(*data, {"xgboost", 4, parseParameters(assignments)});
        const Numbers predicted = predictAll(*model, *data->table);
        QVERIFY(predicted != predictAll(*fitModel(*data, {"xgboost", 4}), *data->table));
        QCOMPARE(model->card().roundsKept, 4U);
        QCOMPARE(predictAll(*parseModel(model->serialise(), "model"), *data->table), predicted);
    }

    void badSettingsAreNamed() {
        const auto data = datasetOf("c,y\nred,-0.5\nblue,1.5\nred,2\n");
        const auto refusal = [&](const std::string& learner, const Strings& assignments) {
            return errorOf([&] {
                Strings warnings;
                return resolveSettings(*data, {learner, {}, parseParameters(assignments)}, warnings);
            });
        };
        VERIFY_CONTAINS(refusal("xgbost", {}), "Did you mean \"xgboost\"");
        VERIFY_CONTAINS(refusal("akg", {}), "suits ranking");
        VERIFY_CONTAINS(refusal("", {"max_dept=3"}), "Did you mean \"max_depth\"");
        VERIFY_CONTAINS(refusal("", {"eta=nan"}), "eta cannot be");
        VERIFY_CONTAINS(refusal("", {"eta"}), "name=value");
        VERIFY_CONTAINS(refusal("", {"n_estimators=3"}), "--rounds");
        VERIFY_CONTAINS(refusal("", {"eta=1", "learning_rate=1"}), "two names");
        VERIFY_CONTAINS(refusal("cinn", {"tree_method=exact"}), "column \"c\"");
        VERIFY_CONTAINS(refusal("", {"objective=count:poisson"}), "line 2");
        VERIFY_CONTAINS(refusal("", {"validation_fraction=0.3"}), "early_stopping_rounds");
    }
};

QTEST_APPLESS_MAIN(TestTrees)
#include "tst_trees.moc"
