#include "core/base/random.h"
#include "core/models/model_file.h"
#include "core/report/new_rows.h"
#include "core/validation/given_guess.h"
#include "tests/study/runs.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// y is 3 x, and 10 more for gold; `idle` has no bearing on it. `size` is its class.
SharedTable customers() {
    Random random(5);
    std::string text = "id,x,plan,idle,size,y\n";
    for (int row = 0; row < 200; ++row) {
        const std::size_t x = random.below(20);
        const bool isGold = row % 2 == 0;
        text += fmt::format("{},{},{},{},{},{}\n", row, x, isGold ? "gold" : "free", random.below(9),
                            x < 7    ? "small"
                            : x < 14 ? "medium"
                                     : "large",
                            double(3 * x) + (isGold ? 10.5 : 0.5));
    }
    return tableOf(text);
}

/// Saved and loaded again.
SharedModel modelOf(const SharedTable& table, const std::string& target, const DecisionSettings& decision = {}) {
    Experiment experiment{.model = {.learner = "linear"}, .decision = decision};
    experiment.roles = {.target = target, .id = "id", .ignore = {target == "y" ? "size" : "y"}};
    return parseModel(trainFinalModel(table, experiment).model->serialise(), "model");
}

NewRows predictText(const SharedModel& model, const std::string& text, bool onlyUnlabelled = false) {
    const Scratch scratch;
    const auto table =
        std::make_shared<const Table>(readTable({scratch.write("new.csv", text)}, {}, {}, model->card().schema));
    return predictNewRows(model, table, {}, onlyUnlabelled);
}

std::string guessIn(const std::string& text, const Roles& roles = {}) {
    const Experiment guessed = withGuessedPredictions(tableOf(text), {.roles = roles});
    return fmt::format("{} for {}", joined(guessed.given.columns, " "), guessed.roles.target);
}

} // namespace

class TestPredicting : public QObject {
    Q_OBJECT

private slots:
    void writesTheModelsIdAsItIsSpelt() {
        const SharedModel model = modelOf(customers(), "y");
        const NewRows rows = predictText(model, "plan,idle,ID,x\ngold,1,007,2\nfree,1,1.50,4\n");
        QCOMPARE(rows.sheet().header, (Strings{"row", "ID", "prediction"}));
        QCOMPARE(rows.sheet().cell(0, 1), Cell("007"));
        QCOMPARE(rows.sheet().cell(1, 1), Cell("1.50"));
        QCOMPARE(rows.sheetWithColumns().header, (Strings{"row", "ID", "prediction", "plan", "idle", "x"}));
        QCOMPARE(rows.predicted.warnings, Strings{});
        QVERIFY(!rows.scored);
        QCOMPARE(predictText(model, "plan,idle,x\ngold,1,2\n").sheet().header, (Strings{"row", "prediction"}));
    }

    void scoresTheRowsThatHaveLabels() {
        const SharedModel model = modelOf(customers(), "y", {.interval = 0.9});
        const std::string text = "x,plan,idle,y\n2,gold,1,19.5\n3,free,1,\n4,free,1,11.5\n";
        const NewRows rows = predictText(model, text);
        VERIFY_NEAR(rows.scored->scores.at(Metric::Mae), (3 + 1) / 2.0, 0.05);
        QCOMPARE(rows.scored->scores.at(Metric::Coverage), 0.0);
        VERIFY_CONTAINS(rows.verdict(), "2 labels, too few");
        const NewRows open = predictText(model, text, true);
        QVERIFY(!open.scored);
        QCOMPARE(open.sheet().rows, 1U);
        VERIFY_NEAR(std::get<double>(open.sheet().cell(0, 1)), 9.5, 0.05);
        VERIFY_CONTAINS(joined(predictText(model, "x,plan,idle,y\n2,gold,1,soon\n3,free,1,2\n").predicted.warnings, ""),
                        "not scored");
    }

    void matchesClassesByName() {
        const SharedModel model = modelOf(customers(), "size");
        // The file's only class is the model's last.
        QCOMPARE(predictText(model, "x,plan,idle,size\n1,gold,1,small\n18,free,1,small\n")
                     .scored->scores.at(Metric::Accuracy),
                 0.5);
        const NewRows odd = predictText(model, "x,plan,idle,size\n1,gold,1,small\n2,free,1,huge\n18,free,1,large\n");
        QCOMPARE(odd.scored->scores.at(Metric::Accuracy), 1.0);
        VERIFY_CONTAINS(joined(odd.predicted.warnings, ""),
                        R"(line 3, column "size": "huge" is none of the model's classes)");
    }

    void contributionsAddUpAndFollowTheModel() {
        const SharedTable training = customers();
        // The categories come in the other order than in training, and one is absent.
        const NewRows rows = predictText(modelOf(training, "y"), "id,idle,plan,x\na,4,free,19\n");
        const RowExplanation row = rows.explain(0, training);
        double sum = row.base;
        for (const auto& item : row.contributions) sum += item.amount;
        VERIFY_NEAR(sum, rows.predicted.predictions->values[0], 1e-6);
        QCOMPARE(row.contributions.at(0).feature, "x");
        VERIFY_NEAR(row.contributions.at(0).amount, 3 * (19 - 9.5), 3.0);
        QCOMPARE(row.contributions.at(1).feature, "plan");
        VERIFY_NEAR(row.contributions.at(1).amount, -5.0, 1.0);
        VERIFY_CONTAINS(errorOf([&] { return rows.explain(1, training); }), "no row 1");
    }

    void guessesTheTruthAndThePredictions() {
        QCOMPARE(guessIn("y_true,age,y_pred\n1.5,1.5,2\n2.5,2.5,2\n"), "y_pred for y_true");
        QCOMPARE(guessIn("predator,price,PriceForecast\n1.5,1.5,2\n2.5,2.5,2\n"), "PriceForecast for price");
        QCOMPARE(guessIn("id,theirs,sales\n1,10.1,10.5\n2,19.9,20.5\n"), "theirs for sales");
        QCOMPARE(guessIn("label,prediction,score\nno,no,0.2\nyes,no,0.4\n"), "score for label");
        QCOMPARE(guessIn("truth,prediction,p_cat,p_dog,p_eel\ncat,cat,.8,.1,.1\ndog,cat,.5,.4,.1\neel,eel,0,0,1\n"),
                 "p_cat p_dog p_eel for truth");
        QCOMPARE(guessIn("actual,is_a,is_b,predicted\na,1,0,b\nb,0,1,b\n"), "predicted for actual");
        QCOMPARE(guessIn("a,b,pred\n1.5,7.5,2\n2.5,9.5,2\n", {.target = "a"}), "pred for a");
        VERIFY_CONTAINS(errorOf([] { return guessIn("rooms,price\n3,100.5\n4,250.5\n"); }), "no column looks like");
        VERIFY_CONTAINS(errorOf([] { return guessIn("age,churned\n31,yes\n45,no\n"); }),
                        "no column looks like predictions");
    }
};

QTEST_APPLESS_MAIN(TestPredicting)
#include "tst_predicting.moc"
