#include "core/base/random.h"
#include "core/models/trees/booster.h"
#include "core/report/explanation_tables.h"
#include "core/report/exploration/effect_figures.h"
#include "core/validation/cross_validation.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// Row r is in fold r mod 3.
SharedRun runInThreeFolds(const std::string& example) {
    Table table = *tableOf(readFile(examplePath(example)));
    Column& folds = table.columns.emplace_back(Column{"fold"});
    for (std::size_t row = 0; row < table.rows(); ++row) folds.values.push_back(double(row % 3));
    return runExperiment(std::make_shared<const Table>(std::move(table)),
                         {.roles = {.foldColumn = "fold"}, .model = {.rounds = 20}});
}

/// y is 3 a - 2 b + 5 where the site is "far", with hardly any noise.
SharedRun linearRun() {
    Random random(3);
    std::string text = "a,b,site,y\n";
    for (int row = 0; row < 200; ++row) {
        const double a = random.normal();
        const double b = random.uniform();
        const bool isFar = row % 4 == 0;
        text += fmt::format("{},{},{},{}\n", a, b, isFar ? "far" : "near",
                            3 * a - 2 * b + (isFar ? 5 : 0) + 1e-3 * random.normal());
    }
    return runExperiment(tableOf(text), {.model = {.learner = "linear"}});
}

} // namespace

class TestEffects : public QObject {
    Q_OBJECT

private slots:
    void partialDependenceEqualsScikitLearns() {
        const Json peer = reference("exploration");
        if (!peer["xgboost"].get<std::string>().starts_with(fmt::format("{}.", xgboostMajorVersion())))
            QSKIP("The expected values are from another XGBoost.");
        QCOMPARE(peer["effects"].size(), 3U);
        for (const Json& item : peer["effects"]) {
            const SharedRun run = runInThreeFolds(item["file"]);
            std::vector<FeatureId> features;
            for (const std::string& name : item["features"].get<Strings>())
                features.push_back(featureNamed(*run->data, name));
            const Effect effect = partialDependence(*run, features, {.ofClass = 1});
            for (std::size_t index = 0; index < features.size(); ++index)
                QCOMPARE(effect.sweeps[index].values, numbersIn(item["values"][index]));
            VERIFY_NEAR(effect.means, numbersIn(item["means"]), 1e-5);
        }
    }

    void aCurvePassesThroughItsRowsHeldOutPrediction() {
        const SharedRun run = linearRun();
        const Effect effect = partialDependence(*run, {featureNamed(*run->data, "SITE")});
        const Sheet sheet = effectSheet(*run, effect);
        QCOMPARE(std::get<std::string>(sheet.cell(0, 0)), "near");
        VERIFY_NEAR(effect.means[1] - effect.means[0], 5.0, 0.02);
        QCOMPARE(effect.rows.size(), 200U);
        for (std::size_t at = 0; at < effect.rows.size(); ++at)
            VERIFY_NEAR(effect.curves[at][effect.rows[at] % 4 == 0 ? 1 : 0], run->rows.means[effect.rows[at]], 1e-6);
        VERIFY_CONTAINS(errorOf([&] { return featureNamed(*run->data, "y"); }), "Its features are: a, b, site.");
    }

    void contributionsOfALinearModelAreItsCentredTerms() {
        const SharedRun run = linearRun();
        const RowContributions found = rowContributions(*run, {featureNamed(*run->data, "a")});
        QCOMPARE(found.amounts.size(), 2U); // The others act as one.
        const Numbers& a = run->data->table->columns[0].values;
        for (std::size_t at = 0; at < found.rows.size(); ++at)
            VERIFY_NEAR(found.amounts[0][at], 3 * (a[found.rows[at]] - mean(a)), 0.02);
    }

    void contributionsAddUpOnAnyNumberOfThreads() {
        const SharedRun run = runInThreeFolds("wine.csv");
        const std::vector features{featureNamed(*run->data, "proline"), featureNamed(*run->data, "hue")};
        const RowContributions found = rowContributions(*run, features, {.ofClass = 0});
        QCOMPARE(found.rows.size(), 178U);
        for (std::size_t at = 0; at < found.rows.size(); ++at)
            VERIFY_NEAR(found.bases[at] + found.amounts[0][at] + found.amounts[1][at] + found.amounts[2][at],
                        run->rows.probabilities.probability(found.rows[at], 0), 1e-6);
        QVERIFY(rowContributions(*run, features, {.ofClass = 0}, {.threads = 3}).amounts == found.amounts);
    }

    void aKnobsEffectIsAPercentileInATaskThatHasIt() {
        std::string text = "task,tile,unroll,time\n";
        for (int row = 0; row < 90; ++row) text += fmt::format("large,{},,{}\n", row, 100 + row);
        for (int row = 0; row < 60; ++row) text += fmt::format("small,{},{},{}\n", row % 7, row, 100 - row);
        const SharedRun run =
            runExperiment(tableOf(text), {.roles = {.cost = "time", .task = "task", .keep = {"tile", "unroll"}},
                                          .split = Split::Shuffled,
                                          .model = {.learner = "xgboost", .rounds = 30}});
        const Effect effect = partialDependence(*run, {featureNamed(*run->data, "unroll")});
        VERIFY_CONTAINS(effect.description, "60 held-out rows of the task \"small\"");
        QVERIFY(effect.means.front() >= 0 && effect.means.front() < 0.25);
        QVERIFY(effect.means.back() > 0.75 && effect.means.back() <= 1);
    }

    void aMissedTrialIsExplainedAgainstThePick() {
        std::string text = "tile,unroll,order,time\n";
        for (int row = 0; row < 120; ++row)
            text += fmt::format("{},{},o{},{}\n", row % 6, row / 6 % 5, row / 30, 10 + 3 * (row % 6) + row / 6 % 5);
        const SharedRun run = runExperiment(
            tableOf(text),
            {.roles = {.cost = "time"}, .split = Split::Shuffled, .model = {.learner = "xgboost", .rounds = 30}});
        const FoldResult& fold = *run->folds.front();
        const double best = std::ranges::max(fold.predictions.values);
        for (std::size_t at = 0; at < fold.samples.size(); ++at) {
            const RowExplanation row = explainRow(*run, fold.samples[at]);
            QCOMPARE(row.isAgainstPick, row.pick != row.row);
            if (!row.isAgainstPick) continue;
            QCOMPARE(row.contributions.size(), row.differences.size());
            double total = 0;
            for (const auto& item : row.contributions) total += item.amount;
            VERIFY_NEAR((Numbers{row.base, total}), (Numbers{best, fold.predictions.values[at] - best}), 1e-6);
            if (row.row % 6 == 5) VERIFY_CONTAINS(contributionsFigure(row).y.labels.at(0), "tile = 5, not ");
        }
    }

    void givenPredictionsHaveNoEffectToShow() {
        const SharedRun run = runExperiment(tableOf("x,p,y\n1,1.5,1.25\n2,2.5,2.75\n3,3,3.5\n"), {.given = {{"p"}}});
        QVERIFY(effectFigure(*run, partialDependence(*run, {{false, 0}})).isEmpty());
        QVERIFY(beeswarmFigure(*run, {}).isEmpty());
    }
};

QTEST_APPLESS_MAIN(TestEffects)
#include "tst_effects.moc"
