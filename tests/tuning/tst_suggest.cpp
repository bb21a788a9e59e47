// Suggestions, and the model and the search behind them.

#include "core/tuning/annealing.h"
#include "core/tuning/landscape.h"
#include "core/tuning/suggest.h"
#include "tests/tuning/kernels.h"

#include <fmt/core.h>

using namespace core;
using namespace core::tuning;
using namespace test;

namespace {

using Values = std::vector<Cell>;

std::string warningsOf(const Suggestions& suggestions) {
    return joined(suggestions.warnings, "\n");
}

std::set<Values> valuesOf(const Suggestions& suggestions) {
    std::set<Values> all;
    for (const Suggestion& suggestion : suggestions.batch) all.insert(suggestion.values);
    return all;
}

double costOf(const Suggestion& suggestion) {
    const Values& values = suggestion.values;
    return bowl(int(std::get<double>(values[0])), int(std::get<double>(values[1])), std::get<std::string>(values[2]));
}

double lowestCost(const Suggestions& suggestions) {
    return costOf(std::ranges::min(suggestions.batch, {}, costOf));
}

/// Nine knobs with ten values each. It is 1 where each knob's value is its number.
double wideBowl(const Values& values) {
    double cost = 1;
    for (std::size_t knob = 0; knob < values.size(); ++knob)
        cost += 0.02 * std::pow(std::get<double>(values[knob]) - double(knob), 2);
    return cost;
}

std::string wideRow(const Values& values) {
    std::string row;
    for (const Cell& value : values) row += csvField(value) + ',';
    return fmt::format("{}{}\n", row, wideBowl(values));
}

std::string wideLog(std::size_t trials) {
    std::string csv = "a,b,c,d,e,f,g,h,i,time\n";
    Random random(3);
    for (std::size_t trial = 0; trial < trials; ++trial) {
        Values values(9);
        std::ranges::generate(values, [&] { return double(random.below(10)); });
        csv += wideRow(values);
    }
    return csv;
}

} // namespace

class SuggestTest : public QObject {
    Q_OBJECT

private slots:
    // scikit-learn's RationalQuadratic(0.5, 1) + 3 DotProduct(0) + 1 on the features less ½, with alpha 0.01.
    void processMatchesScikitLearn() {
        const Matrix features{5, 2, {0, 0, 0.25, 1, 0.5, 0.5, 1, 0.25, 0.75, 0.75}};
        const Matrix asked{3, 2, {0.5, 0.25, 0, 1, 0.5, 0.375}};
        const GaussianProcess process(features, Numbers{0.2, 0.5, 0.9, 0.4, 0.7}, {{2, 2}, {3, 3}, 0.01});
        Posterior belief(process, asked);
        const auto deviations = [&] { return Numbers{belief.deviation(0), belief.deviation(1), belief.deviation(2)}; };
        VERIFY_NEAR(process.means(asked), Numbers({0.72451294, 0.43029063, 0.83542864}), 1e-5);
        VERIFY_NEAR(belief.mean(1), 0.43029063, 1e-5);
        VERIFY_NEAR(process.noise(), 0.03757892, 1e-6);
        VERIFY_NEAR(deviations(), Numbers({0.1328428, 0.18630698, 0.07699483}), 1e-5);
        belief.assumeMeasured(0);
        VERIFY_NEAR(deviations(), Numbers({0.03615996, 0.18628646, 0.03563572}), 1e-5);
    }

    void processDoesNotDependOnWhereItsInputLies() {
        Random random(2);
        Matrix features{37, 1};
        Numbers targets;
        for (std::size_t row = 0; row < features.rows; ++row) {
            features.values.push_back(float(random.uniform()));
            targets.push_back(random.normal());
        }
        std::set<Numbers> results;
        for (std::size_t shift = 0; shift < 8; ++shift) {
            Numbers shifted(shift);
            append(shifted, targets);
            results.insert(GaussianProcess(features, NumberSpan(shifted).subspan(shift), {{2}, {0}}).means(features));
        }
        QCOMPARE(results.size(), 1U);
    }

    void fittingFindsTheFeatureThatMatters() {
        Random random(1);
        Matrix features{60, 3};
        Numbers targets;
        for (std::size_t row = 0; row < features.rows; ++row) {
            for (std::size_t column = 0; column < 3; ++column) features.values.push_back(float(random.uniform()));
            targets.push_back(std::sin(8 * features.row(row)[1]));
        }
        const Numbers weights = fitCovariance(features, targets, {{1, 1, 1}, {0, 0, 0}}).weights;
        QCOMPARE_GT(weights[1], 10 * std::max(weights[0], weights[2]));
    }

    void expectedImprovementMatchesTheNormalTable() {
        VERIFY_NEAR(expectedImprovement(3, 2, 3), 2 * 0.39894228, 1e-8);
        VERIFY_NEAR(expectedImprovement(1, 1, 0), 0.84134475 + 0.24197072, 1e-7);
        QCOMPARE(expectedImprovement(5, 0, 3), 2.0);
    }

    void annealingFindsThePeakAndSkipsWhatIsExcluded() {
        const Trials log = trialsIn(wideLog(100));
        const Space space = Space::over(log.knobs, {&log});
        const auto score = [&](const Configurations& configurations) {
            Numbers scores;
            for (const Configuration& each : configurations) scores.push_back(-50 * wideBowl(space.cells(each)));
            return scores;
        };
        const Configuration peak{0, 1, 2, 3, 4, 5, 6, 7, 8};
        Annealer annealer(space, {}, Random(0));
        QCOMPARE(annealer.plan(score, 32, {}, {}).front(), peak);
        VERIFY_NEAR(wideBowl(space.cells(annealer.plan(score, 32, {peak}, {}).front())), 1.02, 1e-12);
    }

    void withoutTrialsItSpreadsOverTheCandidates() {
        const Suggestions result = suggest({.candidates = candidatesIn(gridLog())});
        QCOMPARE(joined(suggestionsSheet(result).header, " "),
                 "x y layout predicted_cost uncertainty failure_chance reason");
        QCOMPARE(valuesOf(result).size(), 8U);
        std::set<Cell> layouts;
        for (const Suggestion& suggestion : result.batch) layouts.insert(suggestion.values[2]);
        QCOMPARE(layouts.size(), 3U);
        QVERIFY(std::isnan(result.batch[0].forecast.cost));
        QVERIFY(valuesOf(suggest({.candidates = candidatesIn(gridLog()), .seed = 1})) != valuesOf(result));
    }

    void itHeadsForTheOptimumAndPredictsTheCost() {
        const Suggestions result = suggest({trialsIn(gridLog(bowl, 13)), candidatesIn(gridLog())});
        QCOMPARE(result.measured, 60U);
        QCOMPARE_LT(lowestCost(result), 1.1);
        for (const Suggestion& suggestion : result.batch) {
            QVERIFY(*suggestion.candidateRow % 13 != 0);
            // The forecast is log-normal.
            const double deviation = suggestion.forecast.uncertainty / suggestion.forecast.cost;
            VERIFY_NEAR(suggestion.forecast.low, suggestion.forecast.cost / std::exp(deviation), 1e-9);
            VERIFY_NEAR(suggestion.forecast.high, suggestion.forecast.cost * std::exp(deviation), 1e-9);
            QCOMPARE_LT(std::abs(std::log(costOf(suggestion) / suggestion.forecast.cost)), 3 * deviation);
            QCOMPARE_LT(deviation, 0.3);
            QVERIFY(!suggestion.forecast.reason.empty());
        }
    }

    void higherCanBeBetter() {
        const std::string csv = gridLog([](int x, int y, auto layout) { return -bowl(x, y, layout); }, 17);
        const Trials log = trialsOf(*datasetOf(csv, {.cost = "time", .direction = Direction::Maximize}));
        const Suggestions result = suggest({log, candidatesIn(gridLog())});
        QCOMPARE_LT(lowestCost(result), 1.1);
        QCOMPARE_LT(result.batch[0].forecast.cost, 0);
    }

    void theCandidatesCostsAreIgnored() {
        const Trials log = trialsIn(gridLog(bowl, 17));
        const Trials lying = candidatesIn(gridLog([](int x, int, auto) { return 1 + x; }));
        QVERIFY(valuesOf(suggest({log, lying})) == valuesOf(suggest({log, candidatesIn(gridLog())})));
    }

    void itLearnsWhereTrialsFail() {
        const auto cost = [](int x, int y, auto layout) { return y > 9 ? undefined : bowl(x, y, layout); };
        const Suggestions result =
            suggest({trialsIn(gridLog(cost, 7)), candidatesIn("x,y,layout\n11,14,tiled\n11,4,tiled\n")});
        QCOMPARE(result.batch.size(), 2U);
        QCOMPARE(*result.batch[0].candidateRow, 1U);
        QCOMPARE_LT(result.batch[0].forecast.failureChance, 0.1);
        QCOMPARE_GT(result.batch[1].forecast.failureChance, 0.9);
    }

    void withoutCandidatesItCombinesTheValuesAndSaysSo() {
        const Suggestions result = suggest({trialsIn("size,mode,time\n1,a,3\n2,b,4\n")});
        QVERIFY(valuesOf(result) == std::set<Values>({{1.0, "b"}, {2.0, "a"}}));
        VERIFY_CONTAINS(warningsOf(result), "Restrictions that the log does not record are unknown");
        VERIFY_CONTAINS(warningsOf(result), "Only 2 candidates are left");
    }

    void aBillionConfigurationsAreAnnealed() {
        std::string csv = wideLog(100);
        QCOMPARE_GT(std::ranges::min(trialsIn(csv).costs), 1.5);
        for (int batch = 0; batch < 5; ++batch) {
            const Suggestions result = suggest({trialsIn(csv)});
            QVERIFY(result.annealed);
            QCOMPARE(result.candidates, 1e9);
            QCOMPARE(result.measured, 100U + 8 * batch);
            for (const Suggestion& suggestion : result.batch) csv += wideRow(suggestion.values);
        }
        QCOMPARE_LT(std::ranges::min(trialsIn(csv).costs), 1.15); // About one configuration in 50,000 is.
    }

    void moreTrialsThanTheModelKeepsAreAllLeftOut() {
        const std::string csv = wideLog(3000);
        const Suggestions result = suggest({trialsIn(csv), candidatesIn(wideLog(3004))});
        QCOMPARE(result.batch.size(), 4U);
        for (const Suggestion& suggestion : result.batch) QCOMPARE_GE(*suggestion.candidateRow, 3000U);
    }

    void uninformativeTrials_data() {
        QTest::addColumn<double>("cost");
        QTest::addColumn<QString>("reason");
        QTest::newRow("only failures") << undefined << "which all failed";
        QTest::newRow("equal costs") << 2.5 << "which all cost the same";
    }

    void uninformativeTrials() {
        QFETCH(const double, cost);
        QFETCH(const QString, reason);
        const Suggestions result =
            suggest({trialsIn(gridLog([&](int, int, auto) { return cost; }, 40)), candidatesIn(gridLog())});
        QCOMPARE(valuesOf(result).size(), 8U);
        const Forecast& first = result.batch[0].forecast;
        VERIFY_CONTAINS(first.reason, reason.toStdString());
        VERIFY_NEAR(first.cost, cost, 0);
        VERIFY_NEAR(first.failureChance, std::isnan(cost) ? 21.0 / 22 : 1.0 / 22, 1e-12);
    }

    void repeatsAreOneTrialWithTheMeanOfItsSuccesses() {
        const Measurements merged =
            Measurements::merged({{1}, {0}, {1}, {1}, {0}}, Numbers{2, undefined, undefined, 4, undefined});
        QCOMPARE(merged.configurations, Configurations({{1}, {0}}));
        VERIFY_NEAR(merged.costs, Numbers({3, undefined}), 0);
        const Suggestions result = suggest({trialsIn("x,time\n1,2\n1,3\n1,\n"), candidatesIn("x\n1\n2\n2\n")});
        QCOMPARE(result.measured, 1U);
        QCOMPARE(result.batch.size(), 1U);
    }

    void noCandidateLeftIsSaid() {
        const Suggestions result = suggest({trialsIn(gridLog())});
        QVERIFY(result.batch.empty());
        VERIFY_CONTAINS(warningsOf(result), "No candidate is left");
    }

    void aValueIsOneHoweverItIsWritten() {
        const Suggestions result = suggest(
            {trialsIn("fast,size,time\n1,8,3\n0,16.0,4\n"), candidatesIn("Size,Fast\n8,true\n16,false\nauto,true\n")});
        QVERIFY(valuesOf(result) == std::set<Values>({{"true", "auto"}}));
    }

    void aPriorsWinnerComesFirst() {
        const Suggestions result = suggest({.candidates = candidatesIn(gridLog()), .priors = {trialsIn(gridLog())}});
        QCOMPARE(costOf(result.batch[0]), 1.0);
        VERIFY_CONTAINS(result.batch[0].forecast.reason, "100% of the best speed");
    }

    void aPartialPriorIsFilledIn() {
        const Trials prior = trialsIn(gridLog(bowl, 17));
        const Suggestions result = suggest({.candidates = candidatesIn(gridLog()), .priors = {prior}});
        QCOMPARE_LT(lowestCost(result), std::ranges::min(prior.costs));
    }

    void priorsAddTheValuesOfWhatTheyTuned() {
        const Trials log = trialsIn("tile,filter,time\n1,3,9\n");
        const Suggestions result = suggest({.log = log, .priors = {trialsIn("tile,filter,time\n1,5,4\n8,5,2\n")}});
        QVERIFY(valuesOf(result) == std::set<Values>({{8.0, 3.0}}));
    }

    void aPriorWithOtherKnobs() {
        SuggestRequest request{trialsIn(gridLog(bowl, 17)), candidatesIn(gridLog())};
        const Suggestions alone = suggest(request);
        request.priors = {trialsIn("unroll,time\n1,2\n2,3\n")};
        const Suggestions unrelated = suggest(request);
        VERIFY_CONTAINS(warningsOf(unrelated), "it has none of the knobs");
        QVERIFY(valuesOf(unrelated) == valuesOf(alone));

        const Suggestions partly =
            suggest({.candidates = request.candidates, .priors = {trialsIn("X,unroll,time\n2,1,5\n7,1,1\n13,2,4\n")}});
        VERIFY_CONTAINS(warningsOf(partly), "lacks y, layout");
        QCOMPARE(std::get<double>(partly.batch[0].values[0]), 7.0);
    }

    void refusals() {
        const Trials log = trialsIn(gridLog(bowl, 17));
        VERIFY_CONTAINS(errorOf([] { return suggest({}); }), "--candidates");
        VERIFY_CONTAINS(errorOf([&] { return suggest({.log = log, .count = 0}); }), "--count");
        VERIFY_CONTAINS(errorOf([&] { return suggest({log, candidatesIn("x,layout\n1,rows\n")}); }), "lack y");
        VERIFY_CONTAINS(errorOf([] { return trialsOf(*datasetOf("x,y\n1,0.5\n2,0.7\n")); }), "--cost");
    }

    void itStops() {
        const std::stop_source source;
        (void)source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)suggest({trialsIn(gridLog(bowl, 17))}, {source.get_token()}));
    }

    void tvmLogs() {
        SKIP_WITHOUT_TRIALS();
        const Suggestions splits = suggest({trialsOf(*openDataset(trialsPath("autotvm-v0.2/depthwise_v100.log.gz")))});
        QCOMPARE(valuesOf(splits).size(), 8U);
        QVERIFY(splits.inSeconds);
        const SharedDataset schedules = openDataset(trialsPath("ansor/depthwise_x86_100.json"));
        VERIFY_CONTAINS(errorOf([&] { return suggest({trialsOf(*schedules)}); }), "no named knobs");
        const Suggestions listed = suggest({.candidates = candidatesOf(schedules->table, {})});
        QCOMPARE(listed.knobs.back().name, "line");
        QCOMPARE(std::get<double>(listed.batch.at(7).values.back()), double(*listed.batch[7].candidateRow + 1));
    }

    void landscapeRanksKnobsAndMapsPairs() {
        const Landscape landscape =
            Landscape::of(trialsIn("mode,size,fixed,time\na,1,7,4\nb,1,7,5\na,2,7,1\nb,2,7,1.25\nb,2,7,2\na,4,7,\n"));
        QCOMPARE(landscape.knobs.size(), 2U);
        QCOMPARE(landscape.knobs[1].labels, Strings({"1", "2", "4"}));
        QCOMPARE(landscape.byInfluence(), Indices({1, 0}));
        VERIFY_NEAR(landscape.speeds, Numbers({0.25, 0.2, 1, 0.8, 0.5, 0}), 1e-12);
        const std::vector<Indices> cells = landscape.trialsByCell(1, 0);
        QCOMPARE(cells, std::vector<Indices>({{0}, {2}, {5}, {1}, {3, 4}, {}}));
        QCOMPARE(landscape.bestOf(cells[4]), std::optional<std::size_t>(3));
        QVERIFY(!landscape.bestOf(cells[2]));
    }

    void landscapeGathersManyValuesIntoRanges() {
        std::string csv = "rate,time\n";
        for (int trial = 1; trial <= 64; ++trial) csv += fmt::format("{},{}\n", trial, trial);
        const Landscape::Knob knob = Landscape::of(trialsIn(csv)).knobs.at(0);
        QCOMPARE(knob.labels.size(), 32U);
        QCOMPARE(knob.labels[1], "3–4");
        QCOMPARE(knob.levels[63], 31U);
    }
};

QTEST_APPLESS_MAIN(SuggestTest)
#include "tst_suggest.moc"
