// What spares XGBoost time and memory must leave its trees as they are.

#include "core/models/trees/bin_edges.h"
#include "core/models/trees/bin_pool.h"
#include "core/models/trees/boosting.h"
#include "core/models/trees/exact_sums.h"
#include "core/search/sweep.h"
#include "core/validation/cross_validation.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

using Floats = std::vector<float>;

/// The columns repeat nine shapes: smooth, tied, sorted, with a spike, with holes, categories and so on.
Matrix variedMatrix(std::size_t rows, std::size_t columns, Random& random) {
    Matrix matrix{.rows = rows, .columns = columns};
    for (std::size_t column = 0; column < columns; ++column) matrix.categorical.push_back(column % 9 == 8);
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < columns; ++column) {
            const double value = random.normal();
            const std::array shapes{value,
                                    std::round(100 * value),
                                    std::floor(double(row) / 3),
                                    std::max(0.0, value),
                                    std::min(-0.5, value),
                                    random.below(5) < 2 ? undefined : value,
                                    std::round(std::exp(3 * value)),
                                    undefined,
                                    double(random.below(20))};
            matrix.values.push_back(float(shapes[column % shapes.size()]));
        }
    return matrix;
}

Numbers noise(std::size_t count, Random& random) {
    Numbers values(count);
    for (double& value : values) value = random.normal();
    return values;
}

} // namespace

class TestBinning : public QObject {
    Q_OBJECT

private slots:
    void edgesAreEvenQuantiles() {
        QCOMPARE(binEdges({7, 3, 0, 5, 1, 6, 2, 4}, 4), (Floats{0, 2, 4, 6, 7}));
        QCOMPARE(binEdges({2, float(undefined), -1, 2}, 4), (Floats{-1, 2}));
        QCOMPARE(binEdges({float(undefined)}, 4), Floats{});
    }

    /// With weights, XGBoost finds the edges itself. Deep trees on noise split at most of them.
    void edgesAreThoseOfXgboost() {
        Random random(1);
        for (const auto& [rows, bins] : {std::pair{2048, 256}, {9001, 256}, {30'000, 64}, {5000, 255}, {700, 3}}) {
            const Matrix matrix = variedMatrix(rows, 9, random);
            const Numbers labels = noise(rows, random);
            const Recipe recipe{{{"max_bin", fmt::format("{}", bins)}, {"max_depth", "14"}, {"base_score", "0"}}, 3};
            QVERIFY(boost(matrix, {labels}, recipe, {}).booster.toJson() ==
                    boost(matrix, {labels, Numbers(rows, 1)}, recipe, {}).booster.toJson());
        }
    }

    void threadsLeaveTheBytes() {
        Random random(2);
        const Matrix matrix = variedMatrix(28'000, 18, random);
        Numbers values = noise(matrix.rows, random);
        Numbers classes;
        for (const double value : values) classes.push_back(value > 0.5 ? 1 : 0);
        // Sums of these are rounded, and then depend on their order.
        Numbers farApart = values;
        for (std::size_t row = 0; row + 1 < matrix.rows; row += 50) farApart[row + 1] = -(farApart[row] *= 1e15);
        for (const auto& [labels, objective] :
             {std::pair{values, "reg:squarederror"}, {classes, "binary:logistic"}, {farApart, "reg:squarederror"}}) {
            const Recipe recipe{{{"objective", objective}, {"subsample", "0.9"}}, 4};
            QVERIFY(boost(matrix, {labels}, recipe, {}).booster.toJson() ==
                    boost(matrix, {labels}, recipe, {.threads = 3}).booster.toJson());
        }
    }

    /// XGBoost goes over the rows several times, and the stop comes at each batch in turn.
    void binningStopsAtTheNextBatch() {
        const Matrix shape{.rows = cellsPerBatch / 64 + 1, .columns = 64};
        const Targets targets{Numbers(shape.rows)};
        const auto bin = [&](int stopAt, int& batches) {
            const std::stop_source source;
            const auto rows = [&](std::size_t, std::size_t count) {
                if (++batches == stopAt) source.request_stop();
                return Matrix{.rows = count, .columns = shape.columns, .values = Floats(count * shape.columns)};
            };
            const auto column = [&](std::size_t) { return Floats(shape.rows); };
            (void)trainingMatrix(shape, targets, {}, {.column = column, .rows = rows, .control = {source.get_token()}});
        };
        int all = 0;
        bin(0, all);
        QVERIFY(all >= 4);
        for (int stopAt = 1; stopAt <= all; ++stopAt) {
            int batches = 0;
            QVERIFY_THROWS_EXCEPTION(Cancelled, bin(stopAt, batches));
            QCOMPARE(batches, stopAt);
        }
    }

    void aSumIsExactWithin53Bits() {
        const Parameters logistic{{"objective", "binary:logistic"}};
        QVERIFY(sumsAreExact({}, Numbers{0x1p40, 0x1p-12, 5}, Numbers{0, 0, 5}));
        QVERIFY(!sumsAreExact({}, Numbers{0x1p40, 0x1p-13}, Numbers{0, 0}));
        QVERIFY(sumsAreExact(logistic, Numbers{0.5, 1e-6}, Numbers{1, 0}));
        QVERIFY(!sumsAreExact(logistic, Numbers{0.5, 1e-10}, Numbers{1, 0}));
        QVERIFY(!sumsAreExact(logistic, Numbers{0.5, 1}, Numbers{1, 1}));
        QVERIFY(hasKnownGradients(logistic, {}));
        QVERIFY(!hasKnownGradients(logistic, {.weights = {2}}));
        QVERIFY(!hasKnownGradients({{"objective", "multi:softprob"}}, {}));
    }

    void aWideTableGrowsTheSameTreesLeafByLeaf() {
        Random random(3);
        const Matrix matrix = variedMatrix(200, 2 * wideColumns, random);
        const Targets targets{noise(matrix.rows, random)};
        const Parameters parameters{{"colsample_bylevel", "0.5"}};
        Trainer byLevels(matrix, targets, parameters);
        for (int round = 0; round < 3; ++round) byLevels.step();
        const Matrix others = variedMatrix(200, matrix.columns, random);
        QCOMPARE(boost(matrix, targets, {parameters, 3}, {}).booster.predict(others).values,
                 byLevels.booster().predict(others).values);
    }

    void aPoolLendsEachMatrixToOneAtATime() {
        BinPool pool;
        int made = 0;
        const auto borrow = [&](std::uint64_t key, std::size_t bytes = 1) {
            return *std::static_pointer_cast<int>(
                pool.borrow(key, bytes, [&] { return std::make_shared<int>(++made); }));
        };
        QCOMPARE(borrow(1), 1);
        QCOMPARE(borrow(1), 1);
        QCOMPARE(borrow(2), 2);
        const BinPool::Handle inUse = pool.borrow(1, 1, {});
        QCOMPARE(borrow(1), 3);
        QCOMPARE(borrow(9, SIZE_MAX), 4);
        QCOMPARE(borrow(9, SIZE_MAX), 5);
    }

    void aSweepGivesTheRunsThatItsSettingsGiveAlone() {
        const SharedTable table = tableOf(madeUpText("a,b,y", 400, [](std::size_t, Random& random) {
            const double a = random.normal();
            return fmt::format("{},{},{}", a, random.normal(), a + random.normal());
        }));
        const std::vector<Variation> variations{{"max_bin", {"4", "32"}}, {"model", {"xgboost", "forest"}}};
        int runs = 0;
        for (const auto& varied : {variations, {variations[0], {"max_depth", {"2", "5"}}}})
            runSweep(table, {.model = {.rounds = 5}}, varied, {.threads = 2},
                     [&](const SharedRun& run, const Strings&) {
                         const SharedRun alone = runExperiment(table, run->experiment);
                         for (std::size_t fold = 0; fold < run->folds.size(); ++fold)
                             QVERIFY(run->folds[fold]->model->serialise() == alone->folds[fold]->model->serialise());
                         ++runs;
                     });
        QCOMPARE(runs, 8);
    }
};

QTEST_APPLESS_MAIN(TestBinning)
#include "tst_binning.moc"
