#include "core/base/random.h"
#include "core/base/sheet_filter.h"
#include "core/report/explanation_tables.h"
#include "core/validation/cross_validation.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// y is 10 a + b, and is noisy where the site is "far". The column "idle" plays no part.
SharedRun additiveRun() {
    Random random(1);
    std::string text = "a,b,idle,site,y\n";
    for (int row = 0; row < 400; ++row) {
        const auto a = double(random.below(2));
        const double b = random.uniform();
        text += fmt::format("{},{},1,{}{}\n", a, b, row % 10 == 0 ? "far," : "near,",
                            10 * a + b + (row % 10 == 0 ? random.normal() : 0));
    }
    return runExperiment(tableOf(text), {.repeats = 2, .model = {.rounds = 25}});
}

std::string warningsFor(const std::string& text, const Roles& roles = {}) {
    return joined(makePlan(tableOf(text), {.roles = roles}).warnings, "\n");
}

} // namespace

class TestExplanation : public QObject {
    Q_OBJECT

private slots:
    void importanceAndSlicesFindWhatWasPlanted() {
        const SharedRun run = additiveRun();
        const std::vector<Importance> importance = featureImportance(*run);
        QCOMPARE(importance[0].feature, "a");
        VERIFY_NEAR(importance[0].mean, std::sqrt(50.0), 0.15); // Half the rows move by 10.
        QCOMPARE(importance[0].byFold.size(), 10U);
        QCOMPARE(std::ranges::find(importance, "idle", &Importance::feature)->mean, 0.0);
        const ErrorSlice worst = worstSlices(*run).at(0);
        QCOMPARE(worst.description, "site = far");
        QCOMPARE(worst.rows.size(), 40U);
    }

    void contributionsAddUpToTheHeldOutPrediction() {
        const SharedRun run = additiveRun();
        const RowExplanation row = explainRow(*run, 7);
        QCOMPARE(row.repeats.size(), 2U);
        VERIFY_NEAR((row.repeats[0].value + row.repeats[1].value) / 2, run->rows.means[7], 1e-12);
        double sum = row.base;
        for (const auto& item : row.contributions) sum += item.amount;
        VERIFY_NEAR(sum, row.repeats[0].value, 1e-6);
        QCOMPARE(row.contributions[0].feature, "a");
        VERIFY_NEAR(std::abs(row.contributions[0].amount), 5.0, 0.2);

        const Numbers& a = run->data->table->columns[0].values;
        QCOMPARE(row.neighbours.size(), 5U);
        for (const auto& neighbour : row.neighbours) {
            QCOMPARE(a[neighbour.row], a[7]);
            QVERIFY(!std::ranges::binary_search(run->folds[row.repeats[0].fold]->samples, neighbour.row));
        }
        VERIFY_CONTAINS(errorOf([&] { return explainRow(*run, 400); }), "from 0 to 399");
    }

    void sparseFeaturesAreExplainedToo() {
        std::string text;
        for (int row = 0; row < 60; ++row)
            text += fmt::format("{} 3:{}{}", row % 2, row % 7 + 1, row % 2 == 1 ? " 900:1\n" : "\n");
        const SharedRun run = runExperiment(tableOf(text), {.model = {.rounds = 5}});
        QCOMPARE(featureImportance(*run).at(0).feature, "feature 900");
        QCOMPARE(explainRow(*run, 1).contributions.at(0).feature, "feature 900");
    }

    void findsOverlookedTrialsAndHowTheyDifferFromThePick() {
        std::string text = "tile,unroll,score,time\n";
        for (int row = 0; row < 20; ++row) text += fmt::format("{},4,{},{}\n", row, row == 0 ? -99 : -row, row + 1);
        const SharedRun run = runExperiment(tableOf(text), {.roles = {.cost = "time"}, .given = {{"score"}}});
        QCOMPARE(rowsFastButRankedLow(*run), Indices{0});
        QCOMPARE(rowsWithHighest(*run, sampleErrors(*run)), Indices{0});
        const RowExplanation row = explainRow(*run, 0);
        QCOMPARE(row.pick, 1U);
        QCOMPARE(row.differences.size(), 1U);
        QCOMPARE(row.differences[0].knob, "tile");
    }

    void aWrongLabelIsWrongInEveryRepeat() {
        std::string text = "x,y\n";
        for (int row = 0; row < 100; ++row)
            text += fmt::format("{}{}", row % 2, (row % 2 == 0) != (row == 42) ? ",a\n" : ",b\n");
        QCOMPARE(rowsAlwaysWrong(*runExperiment(tableOf(text), {.repeats = 3, .model = {.rounds = 5}})), Indices{42});
    }

    void warnsOfLeaksAndOfNothingElse() {
        Random random(2);
        std::string values = "serial,x,fahrenheit,celsius\n";
        std::string classes = "x,code,y\n";
        std::string copies = "x,y\n";
        for (int row = 0; row < 50; ++row) {
            const double y = random.normal();
            values += fmt::format("{},{},{},{}\n", 1000 + row, y + random.normal(), 1.8 * y + 32, y);
            classes += fmt::format("{},k{},c{}\n", y, row % 3, (row + 1) % 3);
            copies += fmt::format("{}.5,{}.5\n", row % 25, row % 25 * 7 % 5);
        }
        VERIFY_CONTAINS(warningsFor(values), "\"fahrenheit\": this feature copies the target");
        VERIFY_CONTAINS(warningsFor(values), "\"serial\": this feature looks like an id");
        QCOMPARE(warningsFor(values, {.id = "serial", .ignore = {"fahrenheit"}}), "");
        VERIFY_CONTAINS(warningsFor(classes), "\"code\": this feature copies the target");
        VERIFY_CONTAINS(warningsFor(copies), "a duplicate on the other side");
        for (const char* name : {"wine.csv", "diabetes.csv", "breast_cancer.csv", "digits.csv"})
            QCOMPARE(warningsFor(readFile(examplePath(name))), "");
    }

    void filtersCompareColumnsOrSearchText() {
        const Sheet sheet = Sheet::fromRows({"name", "size"}, {{"Émile", 3.0}, {"b=c", 10.0}, {"10", undefined}});
        QCOMPARE(matchingRows(sheet, "SIZE >= 10"), Indices{1});
        QCOMPARE(matchingRows(sheet, "éMI"), Indices{0});
        QCOMPARE(matchingRows(sheet, "b=c"), Indices{1});
        QCOMPARE(matchingRows(sheet, "10"), (Indices{1, 2}));
        QCOMPARE(matchingRows(sheet, "name != émile and size ="), Indices{2});
        QCOMPARE(matchingRows(sheet, "size = missing"), Indices{2});
        QCOMPARE(matchingRows(sheet, "size != Missing"), (Indices{0, 1}));
        QCOMPARE(matchingRows(Sheet::fromRows({"state"}, {{"missing"}, {"found"}, {""}}), "state = missing"),
                 (Indices{0, 2}));
    }
};

QTEST_APPLESS_MAIN(TestExplanation)
#include "tst_explanation.moc"
