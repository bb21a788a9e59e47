// auto, and the parts that it is made of: forests, early stopping, calibration and the blend.

#include "core/metrics/statistics.h"
#include "core/models/calibration.h"
#include "core/models/ensemble/blend.h"
#include "core/models/ensemble/recipe.h"
#include "core/validation/cross_validation.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

const ModelSettings quickAuto{"auto", {}, {{"effort", "quick"}}};

/// The label rises with a and b, and has a step in c. `noise` is of about their size at 1.
std::string signalText(std::size_t rows, double noise, bool asClasses) {
    return madeUpText("a,b,c,y", rows, [=](std::size_t, Random& random) {
        const std::array x{random.normal(), random.normal(), random.normal()};
        const double y = x[0] + x[1] + (x[2] > 0 ? 1 : -1) + noise * random.normal();
        return fmt::format("{:.2f},{:.2f},{:.2f},{}", x[0], x[1], x[2],
                           asClasses ? (y > 0 ? "up" : "down") : formatNumber(y));
    });
}

double heldOutLoss(const Dataset& data, const ModelSettings& settings, std::size_t trained) {
    return monitoredScore(*fitModel(data, settings, between(0, trained)), data, between(trained, data.size()));
}

/// The given column of a row of its summary.
double figureOf(const Model& model, const std::string& member, std::size_t column) {
    const ModelSummary summary = model.summary();
    return summary.values.at(3 * std::size_t(std::ranges::find(summary.names, member) - summary.names.begin()) +
                             column);
}

} // namespace

class TestAuto : public QObject {
    Q_OBJECT
private slots:
    /// The file has every member, weight and temperature.
    void noHeldOutLabelReachesTheModel() {
        for (const bool asClasses : {false, true}) {
            Dataset data = *datasetOf(signalText(70, 0.5, asClasses));
            const ModelSettings settings = asClasses ? ModelSettings{"auto"} : quickAuto;
            const auto saved = [&] { return fitModel(data, settings, between(20, 60))->serialise(); };
            const std::string expected = saved();
            for (std::size_t row = 0; row < data.size(); ++row)
                if (row < 20 || row >= 60) data.targets[row] = 1 - data.targets[row];
            QVERIFY(saved() == expected);
            data.targets[30] = 1 - data.targets[30];
            QVERIFY(saved() != expected);
        }
    }

    void shuffledLabelsGiveTheBaseline() {
        for (const bool asClasses : {false, true}) {
            Table table = *tableOf(signalText(240, 0.5, asClasses));
            Random(1).shuffle(table.columns.back().values);
            const SharedRun run = runExperiment(std::make_shared<const Table>(table), {.folds = 3, .model = quickAuto});
            const Metric metric = monitoredMetric(run->data->kind);
            const double ratio = run->scores.at(metric) / run->baseline.at(metric);
            QVERIFY2(ratio > 0.98 && ratio < 1.06, formatNumber(ratio).c_str());
        }
    }

    void beatsXgboostFromTwentyRows() {
        for (const bool asClasses : {false, true}) {
            const SharedDataset data = datasetOf(signalText(600, 1, asClasses));
            for (const std::size_t rows : {20, 200})
                QVERIFY(heldOutLoss(*data, quickAuto, rows) < heldOutLoss(*data, {"xgboost"}, rows));
        }
    }

    /// A group's rows are twins, and its label is noise. Inner folds that cut groups would find a perfect model.
    void innerFoldsKeepGroupsAndBlocksWhole() {
        const std::string text = madeUpText("a,b,g,y", 160, [](std::size_t row, Random&) {
            Random own(row / 4);
            const std::array x{own.normal(), own.normal(), own.normal()};
            return fmt::format("{},{},g{},{}", x[0], x[1], row / 4, x[2]);
        });
        const auto innerShare = [&](const Roles& roles) {
            const SharedModel model = fitModel(*datasetOf(text, roles), quickAuto);
            return figureOf(*model, "(blend)", 1) / figureOf(*model, "baseline", 1);
        };
        QVERIFY(innerShare({.ignore = {"g"}}) < 0.4);
        QVERIFY(innerShare({.group = "g"}) > 0.8);
        QVERIFY(innerShare({.block = "g"}) > 0.8);
    }

    void followsTheHeavyRows() {
        const SharedDataset data =
            datasetOf(madeUpText("x,w,y", 120,
                                 [](std::size_t row, Random& random) {
                                     const double x = double(random.below(20)) / 10 - 1;
                                     return fmt::format("{},{},{}", x, row % 2 == 0 ? 1 : 0.001, row % 2 == 0 ? x : -x);
                                 }),
                      {.weight = "w"});
        VERIFY_NEAR(predictAll(*fitModel(*data, quickAuto), *tableOf("x\n-0.5\n0.5\n")), (Numbers{-0.5, 0.5}), 0.1);
    }

    void aClassOfOneRowKeepsItsChance() {
        const SharedDataset data = datasetOf(signalText(40, 0.5, true) + "9,9,9,rare\n");
        const Predictions predicted = predictSamples(*fitModel(*data, quickAuto), *data, Indices{0, 40});
        const std::size_t rare = std::ranges::find(data->classes, "rare") - data->classes.begin();
        QVERIFY(predicted.probability(1, rare) > predicted.probability(0, rare));
        QVERIFY(predicted.probability(0, rare) > 0);
    }

    /// The newest rows alone have a category, so only a model that is fitted again on all rows can know it.
    void learnsFromTheNewestRows() {
        const SharedDataset data =
            datasetOf(madeUpText("t,kind,y", 200,
                                 [](std::size_t row, Random& random) {
                                     const std::size_t kind = row >= 180 && row % 2 == 0 ? 2 : random.below(2);
                                     return fmt::format("{},k{},{}", row, kind, double(kind) * 10 + random.normal());
                                 }),
                      {.time = "t"});
        QVERIFY(predictSamples(*fitModel(*data, quickAuto), *data, Indices{198}).values.at(0) > 17);
    }

    void theRecipeShrinksOnLargeAndWideTables() {
        const auto recipeOf = [](const Dataset& data, std::size_t rows) {
            return ensemble::recipeFor(data, rows, ensemble::Effort::Normal);
        };
        const auto fits = [](const ensemble::EnsembleRecipe& recipe) {
            return recipe.foldsUsed * recipe.candidates.size();
        };
        const SharedDataset narrow = datasetOf(signalText(20, 1, false));
        QVERIFY(fits(recipeOf(*narrow, 30'000)) < fits(recipeOf(*narrow, 3000)));
        QVERIFY(fits(recipeOf(*narrow, 1'000'000)) < fits(recipeOf(*narrow, 30'000)));
        const SharedDataset wide = datasetOf(
            madeUpText("", 3000, [](std::size_t row, Random&) { return fmt::format("{} {}:1", row % 2, row + 1); }));
        for (const ensemble::Candidate& candidate : recipeOf(*wide, 3000).candidates)
            QVERIFY(candidate.settings.learner == "xgboost" || candidate.settings.learner == "linear");
    }

    void theBlendFindsWeightsThatCancelErrors() {
        const std::array members{Predictions{{4, 5}}, Predictions{{0, 1}}, Predictions{{9, -9}}};
        VERIFY_NEAR(ensemble::Blend::fit(members, {{1, 2}}).weights, (Numbers{0.25, 0.75, 0}), 1e-12);
    }

    void fewSamplesSpreadTheWeights() {
        const auto leadersWeight = [](std::size_t samples) {
            const std::array members{Predictions{Numbers(samples, 1)}, Predictions{Numbers(samples, 1.1)}};
            return ensemble::Blend::fit(members, {Numbers(samples)}).weights.front();
        };
        QVERIFY(leadersWeight(10) < 0.6);
        QCOMPARE(leadersWeight(1000), 1.0);
    }

    void theTemperatureUndoesOverconfidence() {
        Random random(2);
        Predictions logits{.width = 2};
        Numbers labels;
        for (std::size_t row = 0; row < 5000; ++row) {
            const double odds = 2 * random.normal();
            append(logits.values, Numbers{0, 3 * odds});
            labels.push_back(random.uniform() < 1 / (1 + std::exp(-odds)) ? 1 : 0);
        }
        VERIFY_NEAR(fitTemperature(logits, labels, {}), 3.0, 0.05);
    }

    void stoppingAndCalibrationEachMendANetwork() {
        const SharedDataset data = datasetOf(signalText(600, 2.5, true));
        const auto lossWith = [&](Parameters given) {
            given.insert({{"dropout", "0"}, {"learning_rate", "0.01"}, {"layers", "64,32"}});
            return heldOutLoss(*data, {"mlp", 150, given}, 100);
        };
        const double plain = lossWith({});
        QVERIFY(lossWith({{"early_stopping_rounds", "10"}}) < 0.6 * plain);
        QVERIFY(lossWith({{"calibration", "temperature"}}) < 0.6 * plain);
    }

    /// A tree that is grown in full gives back its rows' labels, and a bootstrap sample has 63% of the rows.
    void forestsGiveBackWhatTheyWereShown() {
        const SharedDataset data = datasetOf(madeUpText("a,b,y", 200, [](std::size_t, Random& random) {
            const std::array x{random.uniform(), random.uniform(), random.normal()};
            return fmt::format("{:.3f},{:.3f},{}", x[0], x[1], x[2]);
        }));
        VERIFY_NEAR(predictAll(*fitModel(*data, {"extra-trees", 5}), *data->table), data->targets, 1e-3);
        const Numbers votes = predictAll(*fitModel(*data, {"forest", 60, {{"max_bin", "256"}}}), *data->table);
        const NumberSpan labels = data->targets;
        VERIFY_NEAR(std::inner_product(labels.begin(), labels.end(), votes.begin(), 0.0) /
                        std::inner_product(labels.begin(), labels.end(), labels.begin(), 0.0),
                    0.63, 0.08);
    }

    void monotoneConstraintsHoldByName() {
        const SharedDataset data = datasetOf(signalText(200, 2, false));
        const SharedTable line = tableOf(madeUpText(
            "c,b,a", 40, [](std::size_t row, Random&) { return fmt::format("1,{},0", double(row) / 10 - 2); }));
        const auto along = [&](const Parameters& given) {
            return predictAll(*fitModel(*data, {"xgboost", 20, given}), *line);
        };
        QVERIFY(!std::ranges::is_sorted(along({})));
        const Numbers rising = along({{"monotone_constraints", "B:+1"}});
        QVERIFY(std::ranges::is_sorted(rising) && rising.back() > rising.front() + 1);
        QCOMPARE(along({{"monotone_constraints", R"({"b": 1})"}}), rising);
        QVERIFY(std::ranges::is_sorted(along({{"monotone_constraints", "a:+1,b:-1"}}), std::greater{}));
        VERIFY_CONTAINS(errorOf([&] { return along({{"monotone_constraints", "y:+1"}}); }), "no feature");
        VERIFY_CONTAINS(errorOf([&] { return along({{"monotone_constraints", "(1,0,0)"}}); }), "age:+1");
    }

    void interactionConstraintsHoldByName() {
        const SharedDataset data =
            datasetOf(madeUpText("a,b,c,y", 200,
                                 [](std::size_t, Random& random) {
                                     const Indices x{random.below(3), random.below(3), random.below(3)};
                                     return fmt::format("{},{},{},{}.5", x[0], x[1], x[2], x[0] * x[1] + x[2]);
                                 }),
                      {.kind = Kind::Regression});
        const auto interactionWith = [&](const char* groups) {
            const Numbers corners = predictAll(*fitModel(*data, {"xgboost", 30, {{"interaction_constraints", groups}}}),
                                               *tableOf("a,b,c\n0,0,1\n0,2,1\n2,0,1\n2,2,1\n"));
            return corners[0] - corners[1] - corners[2] + corners[3];
        };
        VERIFY_NEAR(interactionWith("a,b;c"), 4.0, 0.05);
        VERIFY_NEAR(interactionWith("a,c;b"), 0.0, 1e-5);
        VERIFY_NEAR(interactionWith(R"([["a", "c"], ["b"]])"), 0.0, 1e-5);
        VERIFY_NEAR(interactionWith("a,c"), 0.0, 1e-5);
    }
};

QTEST_APPLESS_MAIN(TestAuto)
#include "tst_auto.moc"
