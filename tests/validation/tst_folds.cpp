// Folds of any subset, with training rows of their own.

#include "core/report/tables.h"
#include "core/validation/leaks.h"
#include "core/validation/run.h"
#include "core/validation/serialise.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

#include <set>

using namespace core;
using namespace test;

namespace {

template <class KeyOf> bool shareNoKey(const Fold& fold, const KeyOf& keyOf) {
    std::set<std::size_t> trained;
    for (const std::size_t sample : fold.training) trained.insert(keyOf(sample));
    return std::ranges::none_of(fold.test, [&](std::size_t sample) { return trained.contains(keyOf(sample)); });
}

Indices bothSides(const Fold& fold) {
    Indices all;
    std::ranges::merge(fold.training, fold.test, std::back_inserter(all));
    return all;
}

std::vector<Fold> everyInnerFold(const Dataset& data, const Indices& samples, std::uint64_t seed) {
    std::vector<Fold> folds = innerFolds(data, samples, 4, Random(seed));
    folds.push_back(innerHoldOut(data, samples, 0.5, Random(seed)));
    return folds;
}

} // namespace

class TestFolds : public QObject {
    Q_OBJECT
private slots:
    void innerFoldsCutNoGroupAndNoRepeatedTrial() {
        const std::string text = madeUpText("knob,g,y", 90, [](std::size_t row, Random& random) {
            return fmt::format("{},g{},{}", row % 45, row % 15, 1 + random.uniform());
        });
        const auto grouped = datasetOf(text, {.group = "g"});
        const auto log = datasetOf(text, {.cost = "y", .ignore = {"g"}});
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            const Indices samples = Random(seed).sample(allIndices(90), 60);
            for (const Fold& fold : everyInnerFold(*grouped, samples, seed)) {
                QCOMPARE(bothSides(fold), samples);
                QVERIFY(!fold.test.empty() && shareNoKey(fold, [](std::size_t sample) { return sample % 15; }));
            }
            for (const Fold& fold : everyInnerFold(*log, samples, seed))
                QVERIFY(!fold.test.empty() && shareNoKey(fold, [](std::size_t sample) { return sample % 45; }));
        }
    }

    void everyInnerFoldTrainsOnEveryClass() {
        const auto data = datasetOf(madeUpText("x,y", 40, [](std::size_t row, Random&) {
            return fmt::format("{},{}", row, row == 0 ? "single" : row < 3 ? "pair" : "common");
        }));
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            Indices tested;
            for (const Fold& fold : innerFolds(*data, allIndices(40), 4, Random(seed))) append(tested, fold.test);
            std::ranges::sort(tested);
            QCOMPARE(tested, between(1, 40));
            for (const Fold& fold : everyInnerFold(*data, allIndices(40), seed))
                QVERIFY(fold.training[0] == 0 && fold.training[1] < 3);
        }
        QVERIFY(innerFolds(*data, Indices{0, 1, 5}, 4, Random(0)).empty());
    }

    void aRunUsesOnlyItsFoldsTrainingRows() {
        // The last 20 rows, which no fold uses, copy the first 10 or have wild targets.
        const auto table = tableOf(madeUpText("x,y", 60, [](std::size_t row, Random&) {
            return row >= 50 ? fmt::format("{}.5,1000", row % 7) : fmt::format("{}.5,{}.25", row % 40, row % 40 % 2);
        }));
        Plan plan = makePlan(table, {.folds = 2, .model = {.rounds = 3}});
        plan.splits = makeSplits(*plan.data, between(0, 40), plan.experiment, plan.warnings);
        QCOMPARE(bothSides(plan.splits.foldAt(0, 1)), between(0, 40));
        QVERIFY(duplicateLeaks(*plan.data, plan.splits).empty());

        const core::Run run = reduceFolds(plan, {runFold(plan, 0), parseFold(serialise(*runFold(plan, 1)))});
        QCOMPARE(run.folds[1]->trained(*plan.data), run.folds[0]->samples);
        QVERIFY(run.scores.at(Metric::Rmse) < 1 && run.baseline.at(Metric::Rmse) < 1);
        QCOMPARE(run.testToTrain(), 1.0);
        QCOMPARE(std::get<double>(foldsSheet(run).cell(1, 2)), 20.0);
    }
};

QTEST_APPLESS_MAIN(TestFolds)
#include "tst_folds.moc"
