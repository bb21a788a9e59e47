// The features derived from knobs, and the learner cost.

#include "core/data/matrix_parts.h"
#include "core/data/speeds.h"
#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"
#include "core/models/cost/features.h"
#include "core/models/cost/kernel.h"
#include "core/models/model_file.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// An AutoTVM log of a made-up kernel, with tasks in turn. It is fastest with 64 threads and 8 outputs for each, and
/// fails with over 256 threads.
std::string madeUpLog(std::size_t trials, const Indices& extents) {
    return madeUpText("", trials, [&](std::size_t row, Random& random) {
        const std::size_t extent = extents[row % extents.size()];
        const auto factor = [&](std::size_t choices) { return double(std::size_t{1} << random.below(choices)); };
        const std::array<double, 3> x{factor(2), factor(6), factor(3)};
        const std::array<double, 3> y{factor(2), factor(6), factor(3)};
        const double threads = x[1] * y[1];
        const double outputs = x[0] * x[2] * y[0] * y[2];
        const double cost =
            double(extent) * (1 + std::abs(std::log2(threads / 64)) + 0.4 * std::abs(std::log2(outputs / 8)));
        const auto split = [](const char* name, const auto& f) { return Json{name, "sp", {-1, f[0], f[1], f[2]}}; };
        return Json{{"input", {"cuda", "dense", {extent, extent}, Json::object()}},
                    {"config", {{"index", row}, {"entity", {split("x", x), split("y", y)}}}},
                    {"result", {Json::array({cost}), threads > 256 ? 1 : 0, 0, 0}},
                    {"version", 0.2}}
            .dump();
    });
}

double heldOutSpearman(const Dataset& data, const ModelSettings& settings, const Indices& trained,
                       const Indices& held) {
    return monitoredScore(*fitModel(data, settings, trained), data, held);
}

std::map<std::string, float> formulasAt(const std::vector<KnobFormula>& formulas, const std::vector<float>& knobs) {
    std::map<std::string, float> values;
    for (const KnobFormula& formula : formulas) values[formula.name] = formula.evaluate({1, knobs.size(), knobs}, 0);
    return values;
}

} // namespace

class TestCost : public QObject {
    Q_OBJECT
private slots:
    void splitFormulasMatchSumsByHand() {
        const auto formulas = splitFormulas({{"x", {0, 1, 2, 3}}, {"y", {4, 5, 6, 7}}, {"k", {8, 9}}});
        const auto values = formulasAt(formulas, {5, 2, 8, 4, /**/ 7, 1, 6, 3, /**/ 16, 2});
        QCOMPARE(values.at("x: levels 0-3"), 320.0F);
        QCOMPARE(values.at("4-level splits: level 2"), 48.0F);
        QCOMPARE(values.at("warp fill of 4-level splits: level 2"), 48.0F / 64);
        QCOMPARE(values.at("power of two in 4-level splits: level 2"), 16.0F);
        QCOMPARE(values.at("4-level splits: all threads"), 35.0F * 48);
        QCOMPARE(values.at("4-level splits: outputs per thread"), 2.0F * 4 * 3);
        QCOMPARE(values.at("footprint"), 64.0F * 2 + 18 * 2);
        QCOMPARE(values.at("work per step"), 64.0F * 18 * 2);

        const auto odd = formulasAt(formulas, {-1, 3e38F, 3e38F, 4, 7, 1, float(undefined), 3, 16, 0});
        for (const char* name : {"x: levels 0-3", "x: levels 1-3", "y: levels 1-3", "k: levels 0-1"})
            QVERIFY2(std::isnan(odd.at(name)), name);
    }

    void sizeFormulasMatchSumsByHand() {
        const auto values = formulasAt(sizeFormulas(Indices{0, 1, 2}, {"a", "b", "c"}), {24, 10, 3});
        QCOMPARE(values.at("power of two in a"), 8.0F);
        QCOMPARE(values.at("odd part of a"), 3.0F);
        QCOMPARE(values.at("a × b"), 240.0F);
        QCOMPARE(values.at("product of all sizes"), 720.0F);
    }

    void remainderComesFromTheTrainingRows() {
        const auto data = datasetOf("t.0,t.1,t.2,time\n-1,2,2,1\n-1,3,2,2\n-1,7,1,3\n", {.cost = "time"});
        const CostFeatures features = CostFeatures::fit(*data, Indices{0, 1});
        const Matrix matrix = features.encode(*data->table, Indices{0, 1}).matrix;
        QCOMPARE(columnAt(matrix, 0, Indices{0, 1}), (std::vector<float>{3, 2})); // The least extent is 12.
        QCOMPARE(features.names().size(), matrix.columns);
    }

    void kernelFollowsASmoothTrendAndIgnoresNoise() {
        Random random(2);
        Matrix points{260, 6};
        Numbers heights;
        for (std::size_t row = 0; row < points.rows; ++row) {
            for (std::size_t column = 0; column < 6; ++column) points.values.push_back(float(4 * random.uniform() - 2));
            heights.push_back(std::sin(points.row(row)[0] + points.row(row)[1]));
        }
        const auto kernel =
            CostKernel::fit(points, between(0, 200), NumberSpan(heights).first(200), Numbers(200, 1), 0, {});
        Numbers predicted;
        for (const std::size_t row : between(200, 260)) predicted.push_back(kernel->predict(points, row));
        QVERIFY(rmse(predicted, NumberSpan(heights).last(60)) < 0.05);
        QVERIFY(!CostKernel::fit(points, Indices{0, 1}, Numbers{1, 1}, Numbers{1, 1}, 0, {}));
    }

    void beatsThePlainKnobsAndRanksFailuresLast() {
        const auto data = datasetOf(madeUpLog(500, {1024}));
        const Indices held = between(200, 500);
        const SharedModel model = fitModel(*data, {}, between(0, 200));
        QCOMPARE(model->card().learner, "cost");
        const double score = monitoredScore(*model, *data, held);
        QVERIFY(score > 0.98);
        QVERIFY(score > heldOutSpearman(*data, {"akg"}, between(0, 200), held) + 0.02);
        const Numbers scores = predictSamples(*model, *data, held).values;
        Numbers failed;
        Numbers ran;
        for (std::size_t at = 0; at < held.size(); ++at)
            (std::isnan(data->targets[held[at]]) ? failed : ran).push_back(scores[at]);
        QVERIFY(!failed.empty() && std::ranges::max(failed) < quantile(ran, 0.1));
    }

    void scoresAnUnseenTask() {
        const auto data = datasetOf(madeUpLog(420, {512, 1024, 4096}));
        Indices trained;
        Indices held;
        for (std::size_t sample = 0; sample < data->size(); ++sample)
            (sample % 3 == 2 ? held : trained).push_back(sample);
        const SharedModel model = fitModel(*data, {"cost", 60}, trained);
        QVERIFY(monitoredScore(*model, *data, held) > 0.9);
        VERIFY_CONTAINS(model->check(*data->table).at(0), "task of 140 rows");
        QCOMPARE(Json::parse(model->serialise())["body"]["task_kernels"].size(), 2U);
        const Numbers expected = predictAll(*model, *data->table);
        QCOMPARE(predictAll(*parseModel(model->serialise(), "model"), *data->table), expected);
        QCOMPARE(fitModel(*data, {"cost", 60}, trained, {.threads = 3})->serialise(), model->serialise());
        QCOMPARE(model->predict(*data->table, Indices{77}).values, Numbers{expected[77]});
    }

    void tellsTasksApart() {
        const auto line = [](std::size_t row, Random& random) {
            const double knob = random.uniform();
            return fmt::format("{}{},{}", row % 2 == 0 ? "up," : "down,", knob, row % 2 == 0 ? 1 + knob : 2 - knob);
        };
        const auto data = datasetOf(madeUpText("task,knob,time", 160, line), {.cost = "time", .task = "task"});
        QVERIFY(heldOutSpearman(*data, {"cost", 60}, between(0, 120), between(120, 160)) > 0.95);
    }

    void observerSeesTheModelSoFar() {
        const auto data = datasetOf(madeUpLog(60, {1024}));
        const Indices samples = allIndices(60);
        const ModelSettings settings{"cost", 5};
        Training training{*data, samples, settings, 7};
        std::map<std::size_t, Numbers> seen;
        training.observe = [&](std::size_t done, const Model& model) {
            (void)model.predict(*data->table, Indices{done});
            seen[done] = predictAll(model, *data->table);
        };
        const SharedModel model = learnerNamed("cost").fit(training);
        QCOMPARE(seen[5], predictAll(*model, *data->table));
        QCOMPARE(seen[2], predictAll(*fitModel(*data, {"cost", 2}), *data->table));
    }

    void ranksAnyTable_data() {
        QTest::addColumn<QString>("form");
        for (const char* form : {"libsvm", "words", "negative scores", "blocks", "weights"})
            QTest::newRow(form) << form;
    }
    void ranksAnyTable() {
        QFETCH(QString, form);
        const auto line = [&](std::size_t row, Random& random) {
            const std::size_t knob = 1 + random.below(9);
            const std::size_t noise = random.below(50);
            if (form == "libsvm") return fmt::format("{} qid:{} 3:{} 700000:{}", knob - 1, row % 2, knob, noise);
            if (form == "words") return fmt::format("{},w{},{},{}", row, knob * 7 % 10, noise, knob);
            if (form == "negative scores") return fmt::format("{},{},{},{}", row, knob, noise, double(knob) - 5.5);
            if (form == "blocks") return fmt::format("{},{},0,{}\n{},,{},{}", row, knob, knob, row, noise, knob);
            const bool misleads = row < 100 && row % 2 == 0;
            return fmt::format("{},{},{},{}", row, knob, misleads ? 0 : 2, misleads ? 10 - knob : knob);
        };
        Roles roles{.kind = Kind::Ranking};
        if (form != "libsvm") (form == "blocks" ? roles.block : roles.id) = "id";
        if (form == "weights") roles.weight = "other";
        const auto data = datasetOf(madeUpText(form == "libsvm" ? "" : "id,knob,other,y", 140, line), roles);
        const SharedModel model = parseModel(fitModel(*data, {"cost", 40}, between(0, 100))->serialise(), "model");
        QVERIFY(monitoredScore(*model, *data, between(100, 140)) > 0.95);
    }

    void trialsThatTellNothingScoreAlike() {
        for (const char* text :
             {"a,time\n1,\n2,\n3,\n4,1\n", "a,time\n1,2\n2,2\n3,2\n4,1\n", "a,time\n1,1\n1,2\n1,\n2,1\n"}) {
            const auto data = datasetOf(text, {.cost = "time"});
            const SharedModel model = parseModel(fitModel(*data, {"cost", 3}, {0, 1, 2})->serialise(), "model");
            const Numbers scores = predictAll(*model, *data->table);
            QVERIFY2(allEqual(scores) && std::isfinite(scores[0]), text);
        }
    }

    void predictsAsTheFirstReleaseDid() {
        const Json expected = Json::parse(readFile(fixturePath("foldsight_cost_scores.json")));
        const SharedModel model = loadModel(fixturePath("foldsight_cost.json"));
        VERIFY_NEAR(predictAll(*model, *tableOf(readFile(fixturePath("trials.csv")))), numbersIn(expected), 1e-3);
    }

    void ranksTheLaterTrialsOfARealLog() {
        SKIP_WITHOUT_TRIALS();
        const auto data = openDataset(trialsPath("ansor/conv2d_v100.log.gz"));
        QVERIFY(heldOutSpearman(*data, {}, between(0, 700), between(700, 1000)) > 0.79); // Plain products reach that.
    }
};

QTEST_APPLESS_MAIN(TestCost)
#include "tst_cost.moc"
