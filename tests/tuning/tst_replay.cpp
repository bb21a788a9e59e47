// Replays: their arithmetic, their independence of threads and of unspent costs, and how well the strategies do.

#include "core/tuning/random_search.h"
#include "core/tuning/replay.h"
#include "core/tuning/suggest.h"
#include "tests/tuning/kernels.h"

using namespace core;
using namespace core::tuning;
using namespace test;

namespace {

double reached(const Trials& log, const std::vector<Trials>& priors, std::size_t budget) {
    return replay(log, priors, {.budget = budget, .runs = 6}).results[0].mean.back();
}

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void randomSearchByHand() {
        // The six pairs of 1, 0.5, 0.25 and 0 have the maxima 1, 1, 1, 0.5, 0.5 and 0.25.
        VERIFY_NEAR(expectedBestOfRandom({0.25, 1, 0, 0.5}, 4), Numbers({1.75 / 4, 4.25 / 6, 3.5 / 4, 1}), 1e-12);
        QCOMPARE(medianDrawsToHit(1, 10), 5U);
        QCOMPARE(medianDrawsToHit(2, 10), 3U); // 8/10 × 7/9 is over a half, and × 6/8 under it.
        QCOMPARE(medianDrawsToHit(4, 4), 1U);
    }

    void randomMatchesItsExpectation() {
        const Replay result =
            replay(trialsIn(gridLog()), {}, {.strategies = {StrategyKind::Random}, .budget = 50, .runs = 4000});
        VERIFY_NEAR(result.results[0].mean, result.randomExpectation, 0.01);
        VERIFY_NEAR(result.results[0].high.back(), 1.0, 0.05);
        QCOMPARE_LT(result.results[0].low.back(), 0.8);
    }

    void logOrderByHand() {
        const Replay result = replay(trialsIn("x,y,time\n1,1,\n2,1,4\n2,1,6\n3,1,2.08\n4,1,8\n5,2,2\n"), {},
                                     {.strategies = {StrategyKind::LogOrder}, .runs = 2});
        const StrategyResult& own = result.results[0];
        VERIFY_NEAR(own.mean, Numbers({0, 0.4, 2 / 2.08, 2 / 2.08, 1}), 1e-12);
        QCOMPARE(own.rows[1], Indices({0, 1, 3, 4, 5}));
        QCOMPARE(own.arrivals[0].medianTrials, 3.0);
        QCOMPARE(own.arrivals[1].medianTrials, 5.0);
        QCOMPARE(result.optimum, 2.0);
        QVERIFY(!result.isExhaustive);
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "only the best recorded");
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "cut to its 5 distinct configurations");
        QCOMPARE(std::get<double>(curvesSheet(result).cell(1, 1)), 0.4);
    }

    void everyStrategyMeasuresEachConfigurationOnce() {
        const auto cost = [](int x, int y, auto layout) { return x < 3 ? undefined : bowl(x, y, layout); };
        const Replay result =
            replay(trialsIn(gridLog(cost, 11)), {}, {.strategies = allStrategies(), .runs = 1, .endsAtOptimum = false});
        for (const StrategyResult& each : result.results) {
            Indices rows = each.rows[0];
            std::ranges::sort(rows);
            QCOMPARE(rows, allIndices(70));
        }
    }

    void runsAreSeparateValues() {
        const Trials log = trialsIn(gridLog());
        const ReplaySettings settings{.strategies = allStrategies(), .budget = 40, .runs = 2, .seed = 7};
        std::vector<ReplayRun> runs(10);
        for (std::size_t index = runs.size(); index-- > 0;) runs[index] = Replayer(log, {}, settings).run(index);
        const Replayer replayer(log, {}, settings);
        const Replay apart = replayer.reduce(runs);
        const Replay together = replay(log, {}, settings, {.threads = 3});
        QVERIFY(together.isExhaustive && together.warnings.empty());
        for (std::size_t kind = 0; kind < 5; ++kind) {
            QCOMPARE(apart.results[kind].rows, together.results[kind].rows);
            QCOMPARE(apart.results[kind].mean, together.results[kind].mean);
        }
        QVERIFY(runs[0] != runs[5]);
        runs.pop_back();
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, (void)replayer.reduce(runs));
    }

    void endingAtTheOptimumChangesNoFigure() {
        const Trials log = trialsIn(gridLog());
        const StrategyResult cut = replay(log, {}, {.budget = 64, .runs = 3}).results[0];
        const StrategyResult whole = replay(log, {}, {.budget = 64, .runs = 3, .endsAtOptimum = false}).results[0];
        QCOMPARE_LT(cut.rows[0].size(), whole.rows[0].size());
        QCOMPARE(cut.mean, whole.mean);
        QCOMPARE(cut.low, whole.low);
    }

    void unspentCostsChangeNothing() {
        for (const StrategyKind kind : allStrategies()) {
            Trials log = trialsIn(gridLog());
            const ReplaySettings settings{.strategies = {kind}, .budget = 80, .runs = 1, .endsAtOptimum = false};
            const Indices spent = replay(log, {}, settings).results[0].rows[0];
            for (const std::size_t row : log.rows)
                if (std::ranges::count(spent, row) == 0) log.costs[row] = row % 2 == 0 ? 0.001 : undefined;
            QCOMPARE(replay(log, {}, settings).results[0].rows[0], spent);
        }
    }

    void defaultIsWhatSuggestDoes() {
        const std::string whole = gridLog();
        const QStringList lines = QString::fromStdString(whole).split('\n');
        SuggestRequest request{.candidates = candidatesIn(whole), .priors = {trialsIn(gridLog(bowl, 50))}, .seed = 4};
        std::string csv = "x,y,layout,time\n";
        Indices rows;
        while (rows.size() < 32) {
            for (const Suggestion& suggestion : suggest(request).batch)
                csv += lines[qsizetype(rows.emplace_back(*suggestion.candidateRow)) + 1].toStdString() + '\n';
            request.log = trialsIn(csv);
        }
        QCOMPARE(replay(trialsIn(whole), request.priors, {.budget = 32, .runs = 1, .seed = 4, .endsAtOptimum = false})
                     .results[0]
                     .rows[0],
                 rows);
    }

    void modelsBeatRandomSearch() {
        const Replay result = replay(trialsIn(gridLog()), {}, {.strategies = allStrategies(), .budget = 96, .runs = 4});
        QCOMPARE_LT(result.randomExpectation.back(), 0.9);
        QCOMPARE(result.results[0].mean[47], 1.0);
        QCOMPARE_GT(result.results[1].mean.back(), 0.97);
        QCOMPARE_GT(result.results[2].mean.back(), 0.97);
    }

    void aRelatedPriorHelpsAndAMisleadingOneDoesLittleHarm() {
        const Trials log = trialsIn(gridLog());
        const Trials related = trialsIn(gridLog([](int x, int y, auto layout) { return 3 * bowl(x + 1, y, layout); }));
        QCOMPARE_GT(reached(log, {related}, 4), 0.95);
        QCOMPARE_LT(reached(log, {}, 4), 0.8);
        Trials misleading = log;
        for (double& cost : misleading.costs) cost = 1 / cost;
        QCOMPARE_GT(reached(log, {misleading}, 48), 0.99);
        Random(1).shuffle(misleading.costs);
        QCOMPARE_GT(reached(log, {misleading}, 48), 0.99);
    }

    void onTheMeasuredExampleItNeedsAFractionOfRandomsTrials() {
        const Replay result =
            replay(trialsOf(*openDataset(examplePath("matmul_cpu.json.gz"))), {}, {.budget = 64, .runs = 8});
        QCOMPARE_GT(result.results[0].mean.back(), result.randomExpectation.back() + 0.15);
    }

    void refusals() {
        VERIFY_CONTAINS(errorOf([] { return replay(trialsIn("x,time\n1,\n2,\n"), {}, {}); }), "no trial succeeded");
        VERIFY_CONTAINS(errorOf([] { return replay(trialsIn(gridLog()), {}, {.batch = 0}); }), "at least 1");
        VERIFY_CONTAINS(errorOf([] { return replay(trialsIn(gridLog()), {}, {.runs = 1'000'000}); }), "50 million");
    }
};

QTEST_APPLESS_MAIN(ReplayTest)
#include "tst_replay.moc"
