#include "core/base/random.h"
#include "core/metrics/accuracy.h"
#include "core/metrics/ranks.h"
#include "core/metrics/scores.h"
#include "core/metrics/statistics.h"
#include "core/metrics/thresholds.h"
#include "core/models/trees/boosting.h"
#include "tests/support/support.h"

#include <barrier>
#include <thread>

using namespace core;
using namespace test;

namespace {

/// Devices that are threads.
class Team final : public Communicator {
public:
    explicit Team(std::size_t size) : m_meeting(std::ptrdiff_t(size)) {}

    void sum(std::span<std::int64_t> values) override {
        for (std::size_t at = 0; at < values.size(); ++at) m_sums.at(at) += values[at];
        m_meeting.arrive_and_wait();
        const std::vector<std::int64_t> own(values.begin(), values.end());
        std::copy_n(m_sums.begin(), values.size(), values.begin());
        m_meeting.arrive_and_wait();
        for (std::size_t at = 0; at < own.size(); ++at) m_sums.at(at) -= own[at];
        m_meeting.arrive_and_wait();
    }

private:
    std::barrier<> m_meeting;
    std::array<std::atomic<std::int64_t>, 4> m_sums{};
};

/// What each device is told of one step.
std::vector<AccuracyCounts> countOnDevices(const Json& batches) {
    Team team(batches.size());
    std::vector<AccuracyCounts> counts(batches.size());
    std::vector<std::jthread> devices;
    devices.reserve(batches.size());
    for (std::size_t device = 0; device < batches.size(); ++device)
        devices.emplace_back([&, device] {
            const Json& rows = batches[device]["scores"];
            counts[device] =
                countStep({numbersIn(rows), rows.empty() ? 2 : rows[0].size()}, numbersIn(batches[device]["labels"]),
                          team, batches[device]["valid"].get<std::vector<bool>>());
        });
    devices.clear();
    return counts;
}

/// The mean of `measure` over every order of the items, with each order breaking the ties of the scores by position.
template <class Measure> Numbers overEveryOrder(const Numbers& scores, const Numbers& labels, const Measure& measure) {
    Indices order = allIndices(scores.size());
    Numbers sum(scores.size());
    double orders = 0;
    do {
        const Numbers picked = gather(gather(labels, order), descendingOrder(gather(scores, order)));
        for (std::size_t m = 1; m <= picked.size(); ++m) sum[m - 1] += measure(NumberSpan(picked).first(m));
        ++orders;
    } while (std::ranges::next_permutation(order).found);
    for (double& value : sum) value /= orders;
    return sum;
}

} // namespace

class TestMetrics : public QObject {
    Q_OBJECT

private slots:
    void recallMatchesTheReference() {
        const Json cases = reference("recall")["cases"];
        QVERIFY(!cases.empty());
        for (const Json& item : cases) {
            const Numbers scores = numbersIn(item["scores"]);
            const Numbers labels = numbersIn(item["labels"]);
            QCOMPARE(ranks(labels), item["label_ranks"].get<Indices>());
            QCOMPARE(descendingOrder(scores), item["order"].get<Indices>());
            QCOMPARE(trialRanks(scores, labels), item["trial_ranks"].get<Indices>());
            for (const auto& [name, rule] :
                 {std::pair("corrected", RecallRule::Exact), {"original", RecallRule::AsOriginal}}) {
                VERIFY_NEAR(recallCurve(scores, labels, rule), numbersIn(item[name]["curve"]), 1e-9);
                for (const Json& top : item[name]["top_curves"])
                    VERIFY_NEAR(topCurve(scores, labels, top["top"], rule), numbersIn(top["curve"]), 1e-9);
                for (const Json& at : item[name]["a_recall"])
                    VERIFY_NEAR(aRecall(scores, labels, at["n"], rule), numberIn(at["value"]), 1e-9);
            }
        }
    }

    void earlyStoppingMatchesTheReference() {
        const Json cases = reference("recall")["early_stopping"];
        QVERIFY(!cases.empty());
        for (const Json& item : cases) {
            EarlyStopping stopping(item["patience"].get<std::size_t>());
            for (const double score : numbersIn(item["scores"]))
                if (!stopping.record(score)) break;
            QCOMPARE(stopping.scores().size(), item["corrected"]["rounds_run"].get<std::size_t>());
            QCOMPARE(stopping.bestRound() + 1, item["corrected"]["rounds_kept"].get<std::size_t>());
        }
    }

    void accuracyMatchesTheReferenceOnEveryDevice() {
        const Json cases = reference("accuracy")["cases"];
        QVERIFY(!cases.empty());
        for (const Json& item : cases) {
            const Json& expected = item["corrected"];
            Accuracy accuracy;
            for (const Json& step : item["steps"]) {
                const std::vector<AccuracyCounts> counts = countOnDevices(step);
                for (const AccuracyCounts own : counts)
                    QVERIFY(own.correct == counts[0].correct && own.total == counts[0].total);
                accuracy.update(counts[0]);
            }
            if (expected.contains("error")) {
                QVERIFY_THROWS_EXCEPTION(std::domain_error, (void)accuracy.evaluate());
                continue;
            }
            QCOMPARE(accuracy.counts().correct, expected["correct"].get<std::int64_t>());
            QCOMPARE(accuracy.counts().total, expected["total"].get<std::int64_t>());
            VERIFY_NEAR(accuracy.evaluate(), numberIn(expected["accuracy"]), 1e-12);
        }
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Accuracy().update({3, 2}));
    }

    void scoresMatchScikitLearnAndSciPy() {
        const Json peer = reference("peers")["scored"];
        Scores scores = classificationScores({numbersIn(peer["probabilities"]), 3}, numbersIn(peer["truth"]));
        scores.merge(regressionScores(numbersIn(peer["scores"]), numbersIn(peer["labels"])));
        scores.merge(rankingScores(numbersIn(peer["scores"]), numbersIn(peer["labels"]), 3, RecallRule::Exact, true));
        QCOMPARE(peer["metrics"].size(), 12U);
        for (const auto& [name, value] : peer["metrics"].items())
            VERIFY_NEAR(scores.at(metricNames.parse(name)), numberIn(value), 1e-9);

        const Predictions three{numbersIn(peer["probabilities"]), 3};
        Predictions second;
        Numbers isSecond = numbersIn(peer["truth"]);
        for (std::size_t row = 0; row < three.rows(); ++row) second.values.push_back(three.probability(row, 1));
        for (double& label : isSecond) label = label == 1 ? 1 : 0;
        QCOMPARE(peer["second_against_rest"].size(), 3U);
        for (const auto& [name, value] : peer["second_against_rest"].items())
            VERIFY_NEAR(classificationScores(second, isSecond).at(metricNames.parse(name)), numberIn(value), 1e-9);

        Numbers offZero = numbersIn(peer["labels"]);
        for (double& label : offZero) label -= 3.5;
        VERIFY_NEAR(regressionScores(numbersIn(peer["scores"]), offZero).at(Metric::Mape),
                    numberIn(peer["mape_off_zero"]), 1e-9);
    }

    void rankingScoresMatchSumsByHand() {
        const Scores scores =
            rankingScores(Numbers{5, 3, 4, 1, 2}, Numbers{0.9, 1, 0.2, 0.5, 0.7}, 3, RecallRule::Exact, true);
        VERIFY_NEAR(scores.at(Metric::ARecall), (0 + 0.5 + 2.0 / 3) / 3, 1e-12);
        VERIFY_NEAR(scores.at(Metric::PeakScore), (0.9 + 0.9 + 1) / 3, 1e-12);
        VERIFY_NEAR(scores.at(Metric::Top1Slowdown), 1 / 0.9 - 1, 1e-12);
        VERIFY_NEAR(scores.at(Metric::PairwiseAccuracy), 0.6, 1e-12);
        QVERIFY(std::isnan(slowdown(Numbers{2, 1}, Numbers{0, 1}, 1)));
        QVERIFY(std::isnan(aRecall(Numbers{2, 1}, Numbers{1, 1}, 1)));
    }

    void tiesCountAsTheMeanOverEveryOrder() {
        Random random(1);
        for (int trial = 0; trial < 25; ++trial) {
            Numbers scores{1};
            Numbers labels{1};
            for (int item = 0; item < 4; ++item) {
                scores.push_back(double(random.below(3)));
                labels.push_back(double(random.below(3)) / 4);
            }
            const Numbers sorted = gather(labels, descendingOrder(labels));
            const auto hits = [&](NumberSpan picks) {
                return double(std::ranges::count_if(picks,
                                                    [&](double label) { return label >= sorted[picks.size() - 1]; })) /
                       double(picks.size());
            };
            VERIFY_NEAR(recallCurve(scores, labels), overEveryOrder(scores, labels, hits), 1e-12);
            VERIFY_NEAR(maxCurve(scores, labels, 5),
                        overEveryOrder(scores, labels, [](NumberSpan picks) { return std::ranges::max(picks); }),
                        1e-12);
        }
    }

    void foldIntervalAllowsForOverlap() {
        // Standard deviation 1, t(2) = 4.3027, variance factor 1/3 + 1/2.
        VERIFY_NEAR(foldInterval(Numbers{1, 2, 3}, 0.5).high, 2 + 4.3026527 * std::sqrt(5.0 / 6), 1e-7);
        VERIFY_NEAR(studentCritical(9), 2.262157163, 1e-9);
    }

    void thresholdsMatchCountsByHand() {
        const Numbers probabilities{0.95, 0.62, 0.62, 0.5, 0.1};
        const Numbers truth{1, 0, 1, 1, 0};
        const Outcomes half = outcomesAt(probabilities, truth, 0.5);
        VERIFY_NEAR((Numbers{half.recall(), half.precision(), half.falsePositiveRate(), half.accuracy()}),
                    (Numbers{2.0 / 3, 2.0 / 3, 0.5, 0.6}), 1e-12);
        Numbers found;
        for (const Outcomes& outcomes : sweepThreshold(probabilities, truth)) found.push_back(outcomes.truePositives);
        QCOMPARE(found, (Numbers{0, 1, 2, 3, 3}));
        const CalibrationBin bin = calibrationBins(probabilities, truth).at(2);
        VERIFY_NEAR((Numbers{bin.predicted, bin.observed, bin.low}), (Numbers{0.62, 0.5, 0.0945}),
                    1e-4); // Wilson, 1 of 2.
    }
};

QTEST_APPLESS_MAIN(TestMetrics)
#include "tst_metrics.moc"
