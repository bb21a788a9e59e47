// What a run's scores are, and what its verdict and warnings make of them.

#include "core/base/random.h"
#include "core/validation/cross_validation.h"
#include "core/validation/verdict.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

SharedRun judge(const std::string& text, const Roles& roles = {}, std::optional<Metric> metric = {}) {
    return runExperiment(tableOf(text), {.roles = roles, .given = {{"guess"}, !roles.cost.empty()}, .metric = metric});
}

/// Two tasks of ten trials. The first is ranked perfectly, and the second has these cells.
SharedRun judgeTasks(const std::function<std::string(int)>& timeAndGuess) {
    std::string text = "op,time,guess\n";
    for (int trial = 1; trial <= 10; ++trial) text += fmt::format("add,{0},{0}\nmul,{1}\n", trial, timeAndGuess(trial));
    return judge(text, {.cost = "time", .task = "op"});
}

std::string warningsOf(const Run& run) {
    return wordAsOptions(joined(run.warnings, "\n"));
}

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT

private slots:
    void twoClassMetricsByHand() {
        // By falling probability the truths are 1, then 0 and 1 tied, then 0, 1: precisions 1, 2/3 and 3/5.
        const Scores scores = classificationScores({{0.9, 0.6, 0.6, 0.3, 0.2}}, Numbers{1, 0, 1, 0, 1});
        VERIFY_NEAR(scores.at(Metric::BalancedAccuracy), (2. / 3 + 1. / 2) / 2, 1e-12);
        VERIFY_NEAR(scores.at(Metric::AveragePrecision), (1 + 2. / 3 + 3. / 5) / 3, 1e-12);
        VERIFY_NEAR(scores.at(Metric::Brier), (0.01 + 0.36 + 0.16 + 0.09 + 0.64) / 5, 1e-12);
        QVERIFY(std::isnan(classificationScores({{0.9, 0.1}}, Numbers{0, 0}).at(Metric::AveragePrecision)));
    }

    void manyClassMetricsByHand() {
        // No row is of class 2, so the means over the classes pass it by.
        const Scores scores =
            classificationScores({{0.7, 0.2, 0.1, 0.1, 0.6, 0.3, 0.4, 0.5, 0.1}, 3}, Numbers{0, 0, 1});
        VERIFY_NEAR(scores.at(Metric::BalancedAccuracy), (0.5 + 1) / 2, 1e-12);
        VERIFY_NEAR(scores.at(Metric::AveragePrecision), ((1 + 2. / 3) / 2 + 0.5) / 2, 1e-12);
        VERIFY_NEAR(scores.at(Metric::Brier), (0.14 + 1.26 + 0.42) / 3, 1e-12);
    }

    void mapeNeedsTruthsOtherThanZero() {
        VERIFY_NEAR(regressionScores(Numbers{3, -5}, Numbers{2, -4}).at(Metric::Mape), (0.5 + 0.25) / 2, 1e-12);
        std::string text = "x,y\n";
        for (int row = 0; row < 30; ++row) text += fmt::format("{},{}\n", row % 7, row * 0.5);
        const SharedRun run = runExperiment(tableOf(text), {.model = {.rounds = 2}, .metric = Metric::Mape});
        QCOMPARE(verdictOf(*run).sentence, "There is no MAPE: some true values are 0. Choose another metric.");
    }

    void everyKindScoresItsOwnMetrics() {
        for (const Kind kind : {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking}) {
            const KindInfo& info = kindInfo(kind);
            const Predictions predicted{{0.2, 0.7, 0.4}};
            const Numbers targets{0, 1, 1};
            const Scores scores = info.score(predicted, targets, {});
            QCOMPARE(scores.size(), info.metrics.size());
            for (const Metric metric : info.metrics) QVERIFY(scores.contains(metric));
            QVERIFY(info.has(info.headline));
            QCOMPARE(info.monitor(predicted, targets, {}), scores.at(info.monitored));
        }
    }

    void aConstantPredictionCountsAsZero() {
        const SharedRun run = judgeTasks([](int trial) { return fmt::format("{},5", trial); });
        QCOMPARE(run->scores.at(Metric::Spearman), 0.5);
        QCOMPARE(run->scores.at(Metric::Kendall), 0.5);
        VERIFY_CONTAINS(warningsOf(*run), "the same prediction in 1 of 2 groups");
        const Verdict verdict = verdictOf(*judge("time,guess\n1,5\n2,5\n3,5\n", {.cost = "time"}));
        QCOMPARE(verdict.sentence, "guess gives every row of a task the same score, so it ranks nothing.");
        QCOMPARE(verdict.standing, Verdict::Standing::NoBetter);
    }

    void failuresAreNamedAsTheCause() {
        const SharedRun oneTask = judgeTasks([](int trial) { return fmt::format(",{}", trial); });
        QCOMPARE(oneTask->warnings.at(0),
                 "Every trial of the task \"mul\" failed, so the scores leave it out. Find out "
                 "why they fail, and measure again.");
        const SharedRun all = judge("time,guess\n,1\n,2\n,3\n", {.cost = "time"});
        QCOMPARE(verdictOf(*all).sentence, "There is no score: all 3 trials failed.");
        VERIFY_CONTAINS(warningsOf(*all), "choose another column (--cost)");
        QCOMPARE(verdictOf(*judge("time,guess\n4,1\n4,2\n4,3\n", {.cost = "time"})).sentence,
                 "There is no score: \"time\" is the same in every row.");
    }

    void countsAreNotSilentlyClasses() {
        std::string text = "x,visits\n";
        for (int row = 0; row < 40; ++row) text += fmt::format("{}.5,{}\n", row, row * row / 200);
        const auto warnings = [&](std::optional<Kind> kind) {
            return wordAsOptions(joined(makePlan(tableOf(text), {.roles = {.kind = kind}}).warnings, "\n"));
        };
        VERIFY_CONTAINS(warnings({}), "If they are counts or amounts, choose --kind regression.");
        QVERIFY(warnings(Kind::Multiclass).find("regression") == std::string::npos);
    }

    void overconfidenceIsInTheVerdict() {
        const auto sentence = [](const char* yes, const char* no) {
            std::string text = "guess,y\n";
            for (int row = 0; row < 100; ++row)
                text += fmt::format("{},{}\n", (row % 2 == 1) == (row < 80) ? yes : no, row % 2);
            return verdictOf(*judge(text)).sentence;
        };
        const std::string beats = "guess beats guessing the majority class: accuracy 80.0% against 50.0%.";
        QCOMPARE(sentence("0.8", "0.2"), beats);
        QCOMPARE(sentence("1", "0"), beats);
        // -0.8 ln 0.999 - 0.2 ln 0.001, against ln 2.
        QCOMPARE(sentence("0.999", "0.001"), beats + " Its log loss is worse than the baseline's, 1.382 against 0.693, "
                                                     "so do not trust its probabilities.");
    }

    void aLogIsJudgedByItsLaterTrials() {
        Random random(3);
        std::string text = "a,b,time\n";
        for (int trial = 0; trial < 80; ++trial)
            text += fmt::format("{},{},{}\n", trial / 8, trial % 8,
                                double(1 + (trial >> 3)) + trial % 8 * random.uniform());
        const SharedRun run = runExperiment(
            tableOf(text),
            {.roles = {.cost = "time"}, .model = {.learner = "xgboost", .rounds = 10}, .compareSplits = true});
        const std::string later = formatScore(Metric::Spearman, run->counterpart->scores.at(Metric::Spearman));
        QVERIFY(later != formatScore(Metric::Spearman, run->scores.at(Metric::Spearman)));
        VERIFY_CONTAINS(verdictOf(*run).sentence, fmt::format("Spearman {} against 0.000, on later trials.", later));
        VERIFY_CONTAINS(verdictOf(*run).notes.at(0), "on shuffled folds");
    }

    void theUserPicksTheVerdictsMetric() {
        const std::string text = "guess,y\n1.5,1.25\n2,2.5\n4,5\n";
        VERIFY_CONTAINS(verdictOf(*judge(text, {}, Metric::Mape)).sentence, "MAPE 20.0% against");
        VERIFY_CONTAINS(errorOf([&] { return judge(text, {}, Metric::Auc); }),
                        "A regression run has no auc. Choose from (--metric): rmse, mae, r2, mape.");
    }
};

QTEST_APPLESS_MAIN(VerdictsTest)
#include "tst_verdicts.moc"
