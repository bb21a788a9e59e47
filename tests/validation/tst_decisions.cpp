// Thresholds and prediction intervals, from the sums to the saved model.

#include "core/base/random.h"
#include "core/explain/coverage.h"
#include "core/models/model_file.h"
#include "core/report/tables.h"
#include "core/validation/decision_notes.h"
#include "core/validation/final_model.h"
#include "core/validation/verdict.h"
#include "tests/study/runs.h"

#include <cmath>

using namespace core;
using namespace test;

namespace {

const DecisionSettings missesCostMore{.falseAlarmCost = 1, .missCost = 9};

/// The chance of "yes" is x², and z tells nothing.
std::string classRows(std::size_t count, std::uint64_t seed = 0) {
    Random random(seed);
    std::string text = "x,z,y\n";
    for (std::size_t row = 0; row < count; ++row) {
        const double x = random.uniform();
        const double z = random.uniform();
        text += fmt::format("{:.4f},{:.4f},{}\n", x, z, random.uniform() < x * x ? "yes" : "no");
    }
    return text;
}

/// y is 10 x, with five times the noise at the site "loud". Every `blockSize` rows share a block and its label.
std::string numberRows(std::size_t count, std::uint64_t seed = 0, std::size_t blockSize = 1) {
    Random random(seed);
    std::string text = "block,x,site,y\n";
    for (std::size_t block = 0; block < count; ++block) {
        const double x = random.uniform();
        const bool isLoud = random.below(3) == 0;
        const double y = 20 + 10 * x + (isLoud ? 2.5 : 0.5) * random.normal();
        for (std::size_t row = 0; row < blockSize; ++row)
            text += fmt::format("b{},{:.4f},{},{:.4f}\n", block, x + 0.001 * double(row), isLoud ? "loud" : "quiet", y);
    }
    return text;
}

Experiment deciding(const DecisionSettings& decision, const std::string& learner = "linear") {
    Experiment experiment{.folds = 3, .model = {.learner = learner}, .decision = decision};
    if (learnerNamed(learner).hasRounds()) experiment.model.rounds = 4;
    if (learner == "auto") experiment.model.parameters = {{"effort", "quick"}};
    if (decision.interval) experiment.roles.id = "block";
    return experiment;
}

template <class Value = double> std::vector<Value> columnOf(const Sheet& sheet, const std::string& name) {
    const std::size_t column = std::ranges::find(sheet.header, name) - sheet.header.begin();
    if (column == sheet.header.size()) throw std::out_of_range("There is no column " + name);
    std::vector<Value> cells;
    cells.reserve(sheet.rows);
    for (std::size_t row = 0; row < sheet.rows; ++row) cells.push_back(std::get<Value>(sheet.cell(row, column)));
    return cells;
}

/// What the sheet's own probabilities make of the threshold.
Strings flaggedIn(const Sheet& sheet, double threshold, const std::string& positive = "yes") {
    Strings classes;
    for (const double probability : columnOf(sheet, "p_" + positive))
        classes.emplace_back((probability > threshold) == (positive == "yes") ? "yes" : "no");
    return classes;
}

double shareWithin(const Sheet& sheet, NumberSpan truth) {
    const Numbers low = columnOf(sheet, "low");
    const Numbers high = columnOf(sheet, "high");
    double within = 0;
    for (std::size_t row = 0; row < truth.size(); ++row)
        within += low[row] <= truth[row] && truth[row] <= high[row] ? 1 : 0;
    return within / double(truth.size());
}

SharedModel trainedAndReloaded(const std::string& rows, const Experiment& experiment) {
    return parseModel(trainFinalModel(tableOf(rows), experiment).model->serialise(), "model");
}

void addLearners(Kind kind) {
    QTest::addColumn<std::string>("learner");
    for (const Learner* learner : learners())
        if (std::ranges::count(learner->kinds, kind) > 0 && learner->name != "cnn") // That one needs images.
            QTest::newRow(std::string(learner->name).c_str()) << std::string(learner->name);
}

} // namespace

class TestDecisions : public QObject {
    Q_OBJECT

private slots:
    void theCheapestThresholdByHand() {
        const Numbers probabilities{0.9, 0.7, 0.4, 0.3, 0.1};
        const Numbers truth{1, 0, 0, 1, 0};
        QCOMPARE(cheapestThreshold(probabilities, truth, {1, 1}), 0.8);
        QCOMPARE(cheapestThreshold(probabilities, truth, {1, 3}), 0.2);
        QCOMPARE(cheapestThreshold(Numbers{0.6, 0.2}, Numbers{0, 1}, {9, 1}), 1.0);
        QCOMPARE(cheapestThreshold(Numbers{0.6, 0.2}, Numbers{0, 1}, {1, 9}), 0.0);
        QCOMPARE(outcomesAt(probabilities, truth, 0.5).lift(), 1.25);
    }

    void noThresholdIsCheaperThanTheCheapest() {
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            Random random(seed);
            Numbers probabilities(1 + random.below(30));
            Numbers truth;
            for (double& probability : probabilities) {
                probability = double(random.below(11)) / 10;
                truth.push_back(double(random.below(2)));
            }
            const ErrorCosts costs{1, 0.1 + 5 * random.uniform()};
            const auto costAt = [&](double threshold) { return costs.of(outcomesAt(probabilities, truth, threshold)); };
            const double least = costAt(cheapestThreshold(probabilities, truth, costs));
            for (int step = 0; step <= 20; ++step) QVERIFY(least <= costAt(step / 20.0));
        }
    }

    void intervalSumsByHand() {
        QCOMPARE(conformalQuantile({5, 1, 4, 2, 3, 9, 8, 7, 6}, 0.8), 8.0);
        QCOMPARE(conformalQuantile({5, 1, 4, 2, 3, 9, 8, 7, 6}, 0.9), 9.0);
        QCOMPARE(conformalQuantile({5, 1, 4, 2, 3, 8, 7, 6}, 0.9), infinity);
        const Scores scores = intervalScores({.low = {0, 0, 1, 5}, .high = {2, 1, 4, 7}}, Numbers{1, 1, 0, 8});
        QCOMPARE(scores, (Scores{{Metric::Coverage, 0.5}, {Metric::IntervalWidth, 2}}));
    }

    void scoresAndRowsObeyAThreshold() {
        const SharedTable table = tableOf("p_yes,y\n0.9,yes\n0.3,yes\n0.25,no\n0.2,yes\n0.1,no\n");
        const auto judged = [&](const DecisionSettings& decision) {
            return runExperiment(table, {.given = {{"p_yes"}}, .decision = decision});
        };
        const SharedRun low = judged({.threshold = 0.2});
        QCOMPARE(columnOf<std::string>(rowsSheet(low), "prediction"), (Strings{"yes", "yes", "yes", "no", "no"}));
        QCOMPARE(low->scores.at(Metric::Accuracy), 0.6);
        QCOMPARE(low->scores.at(Metric::Precision), 2.0 / 3);
        VERIFY_CONTAINS(joined(low->warnings, ""), "flags \"yes\", which is the commoner class");

        const SharedRun other = judged({.positive = "NO", .threshold = 0.78});
        QCOMPARE(other->rows.votes, (Numbers{1, 1, 1, 0, 0}));
        QCOMPARE(other->scores.at(Metric::Recall), 0.5);
        QCOMPARE(other->scores.at(Metric::AveragePrecision), (1 + 2.0 / 3) / 2);

        const SharedRun priced = judged({.falseAlarmCost = 2, .missCost = 7}); // They break even at 2 / 9.
        QCOMPARE(priced->scores.at(Metric::ExpectedCost), (2 + 7) / 5.0);
        QCOMPARE(priced->baseline.at(Metric::ExpectedCost), 2 * 2 / 5.0);
        VERIFY_CONTAINS(verdictOf(*priced).sentence, "is no better than guessing the cheaper class: cost per row 1.8");
        QCOMPARE(judged({})->scores.size(), kindInfo(Kind::Binary).metrics.size());
    }

    void costsFindTheThresholdThatTheoryGives() {
        const SharedTable table = tableOf(classRows(3000));
        const SharedRun run = runExperiment(table, deciding(missesCostMore));
        VERIFY_NEAR(thresholdOf(*run).value, 0.1, 0.04);
        const Sheet rows = rowsSheet(run);
        const Numbers thresholds = columnOf(rows, "threshold");
        const Numbers probabilities = columnOf(rows, "p_yes");
        for (std::size_t row = 0; row < rows.rows; ++row)
            QCOMPARE(run->rows.votes[row] == 1, probabilities[row] > thresholds[row]);
        const Outcomes ideal = outcomesAt(table->columns[0].values, run->data->targets, std::sqrt(0.1));
        VERIFY_NEAR(run->scores.at(Metric::ExpectedCost), (ErrorCosts{1, 9}.of(ideal)), 0.03);

        const SharedRun mirrored =
            runExperiment(table, deciding({.positive = "no", .falseAlarmCost = 9, .missCost = 1}));
        VERIFY_NEAR(thresholdOf(*mirrored).value, 0.9, 0.04);
        VERIFY_NEAR(mirrored->scores.at(Metric::ExpectedCost), run->scores.at(Metric::ExpectedCost), 0.01);
    }

    void heldOutLabelsHaveNoSay() {
        for (const DecisionSettings& decision : {missesCostMore, DecisionSettings{.interval = 0.8}}) {
            Plan plan = makePlan(tableOf(decision.interval ? numberRows(300) : classRows(300)), deciding(decision));
            const SharedFold before = runFold(plan, 0);
            auto changed = std::make_shared<Dataset>(*plan.data);
            for (const std::size_t sample : before->samples) changed->targets[sample] = 1 - changed->targets[sample];
            plan.data = changed;
            QCOMPARE(runFold(plan, 0)->model->serialise(), before->model->serialise());
        }
    }

    void aSavedModelKeepsItsThreshold_data() { addLearners(Kind::Binary); }
    void aSavedModelKeepsItsThreshold() {
        QFETCH(std::string, learner);
        const std::string rows = classRows(80);
        const SharedTable fresh = tableOf(classRows(200, 1));
        const Sheet plain = predictTable(*trainedAndReloaded(rows, deciding({}, learner)), fresh).sheet;
        const SharedModel model = trainedAndReloaded(rows, deciding(missesCostMore, learner));
        const Sheet sheet = predictTable(*model, fresh).sheet;
        QCOMPARE(columnOf(sheet, "p_yes"), columnOf(plain, "p_yes"));
        QCOMPARE(columnOf<std::string>(sheet, "prediction"),
                 flaggedIn(sheet, model->card().decision.threshold.value().value));
        QVERIFY(columnOf<std::string>(sheet, "prediction") != columnOf<std::string>(plain, "prediction"));
    }

    void aSavedModelKeepsItsIntervals_data() { addLearners(Kind::Regression); }
    void aSavedModelKeepsItsIntervals() {
        QFETCH(std::string, learner);
        const SharedModel model = trainFinalModel(tableOf(numberRows(120)), deciding({.interval = 0.8}, learner)).model;
        const SharedDataset fresh = datasetOf(numberRows(500, 1));
        const Sheet sheet = predictTable(*model, fresh->table).sheet;
        VERIFY_NEAR(shareWithin(sheet, fresh->targets), 0.8, 0.12);
        QCOMPARE(columnOf(predictTable(*parseModel(model->serialise(), "model"), fresh->table).sheet, "low"),
                 columnOf(sheet, "low"));
    }

    void intervalsFollowTheNoise() {
        const SharedTable table = tableOf(numberRows(1500));
        const SharedRun run = runExperiment(table, deciding({.interval = 0.9}));
        VERIFY_NEAR(run->scores.at(Metric::Coverage), 0.9, 0.02);
        VERIFY_NEAR(shareWithin(rowsSheet(run), run->data->targets), run->scores.at(Metric::Coverage), 1e-12);
        QVERIFY(run->scores.at(Metric::IntervalWidth) < 0.85 * 2 * quantile(sampleErrors(*run), 0.9));
        const std::vector<SliceCoverage> slices = coverageBySlice(*run);
        for (const auto& [name, noise] : {std::pair("site = loud", 2.5), std::pair("site = quiet", 0.5)}) {
            const auto slice = std::ranges::find(slices, name, &SliceCoverage::description);
            QVERIFY(slice != slices.end());
            VERIFY_NEAR(slice->coverage, 0.9, 0.04);
            VERIFY_NEAR(slice->width, 2 * 1.645 * noise, 0.15);
        }
        Experiment plain = deciding({.interval = 0.9});
        plain.decision = {};
        QCOMPARE(run->rows.means, runExperiment(table, plain)->rows.means);
        QCOMPARE(run->rows.high, runExperiment(table, deciding({.interval = 0.9}), {.threads = 3})->rows.high);
    }

    void intervalsOfBlocksAreRoundTheirSums() {
        Experiment experiment = deciding({.interval = 0.8}, "pack-sum");
        experiment.roles = {.block = "block"};
        experiment.model.rounds = 20;
        const SharedDataset fresh = datasetOf(numberRows(400, 1, 3));
        const Sheet sheet = predictTable(*trainedAndReloaded(numberRows(300, 0, 3), experiment), fresh->table).sheet;
        VERIFY_NEAR(shareWithin(sheet, fresh->targets), 0.8, 0.07);
    }

    void intervalsThatFallShortAreSaidTo() {
        std::string text = "x,y\n";
        Random random(0);
        for (int row = 0; row < 400; ++row)
            text += fmt::format("{},{}\n", row % 7, random.normal() * (row < 280 ? 1 : 3));
        const Experiment later{.split = Split::Later, .model = {"linear"}, .decision = {.interval = 0.9}};
        VERIFY_CONTAINS(decisionNote(*runExperiment(tableOf(text), later)), "too narrow");
    }

    void aStudyKeepsBoth() {
        const Scratch scratch;
        for (const DecisionSettings& decision : {DecisionSettings{"no", {}, 3, 1}, DecisionSettings{.interval = 0.8}}) {
            Experiment experiment = deciding(decision);
            experiment.repeats = 2;
            const Study study = studyOf(tableOf(decision.interval ? numberRows(90) : classRows(90)), experiment);
            saveStudy(study, scratch.path("a.foldsight"));
            const Run& saved = *study.runs[0].run;
            const SharedRun read = loadStudy(scratch.path("a.foldsight"), FoldModels::Unparsed).runs[0].run;
            QVERIFY(read->experiment.decision == decision && read->scores == saved.scores);
            QVERIFY(read->rows.votes == saved.rows.votes && read->rows.low == saved.rows.low);
            QCOMPARE(decisionNote(*read), decisionNote(saved));
        }
    }

    void refusesWhatMakesNoSense() {
        const auto refusal = [](const std::string& rows, const DecisionSettings& decision) {
            return errorOf([&] { return runExperiment(tableOf(rows), {.model = {"linear"}, .decision = decision}); });
        };
        const std::string classes = classRows(40);
        const std::string numbers = numberRows(40);
        VERIFY_CONTAINS(refusal(classes, {.threshold = 20}), "from 0 to 1");
        VERIFY_CONTAINS(refusal(classes, {.threshold = undefined}), "from 0 to 1");
        VERIFY_CONTAINS(refusal(classes, {.positive = "maybe"}), "no class \"maybe\". Choose \"no\" or \"yes\"");
        VERIFY_CONTAINS(refusal(classes, {.missCost = 5}), "--false-alarm-cost");
        VERIFY_CONTAINS(refusal(classes, {.falseAlarmCost = 0, .missCost = 5}), "above 0");
        VERIFY_CONTAINS(refusal(classes, {.threshold = 0.2, .falseAlarmCost = 1, .missCost = 5}), "either");
        VERIFY_CONTAINS(refusal(classes, {.interval = 0.9}), "for regression");
        VERIFY_CONTAINS(refusal(numbers, {.threshold = 0.2}), "for two classes");
        VERIFY_CONTAINS(refusal(numbers, {.interval = 90}), "such as 0.9");
        VERIFY_CONTAINS(refusal(numbers, {.interval = 0.99}), "at least 99 rows");
        VERIFY_CONTAINS(errorOf([&] { return runExperiment(tableOf(classes), {.metric = Metric::ExpectedCost}); }),
                        "without --error-costs");
    }

    void aDamagedRuleIsRefused() {
        const std::string sound =
            trainFinalModel(tableOf(classRows(40)), deciding({.threshold = 0.25})).model->serialise();
        for (const Json& damage :
             {Json{{"threshold", 2}}, Json{{"positive", 2}}, Json{{"interval", 1}}, Json{{"error_costs", {1, -1}}}}) {
            Json model = Json::parse(sound);
            model["decision"].update(damage);
            VERIFY_CONTAINS(errorOf([&] { return parseModel(model.dump(), "model"); }), "cannot be used");
        }
    }

    void theCommandsCarryThem() {
        const Scratch scratch;
        const std::string classes = scratch.write("classes.csv", classRows(200));
        const Json judged = runProgram({"cv", classes, "--model", "linear", "--error-costs", "1, 9", "--json", "--out",
                                        scratch.path("a")})
                                .json();
        QVERIFY(judged["positive"] == "yes" && judged["error_costs"] == Json({1, 9}));
        const Column ofFolds = tableAt(scratch.path("a/folds.csv"))->columns.back();
        QCOMPARE(ofFolds.name, "threshold");
        VERIFY_NEAR(judged["threshold"].get<double>(), mean(ofFolds.values), 1e-12);

        const std::string model = scratch.path("model.json");
        QCOMPARE(runProgram({"train", classes, "--threshold", "0", "--rounds", "2", "--out", model, "--json"})
                     .json()["threshold"],
                 0.0);
        QCOMPARE(runProgram({"predict", model, classes, "--out", scratch.path("p.csv")}).status, 0);
        QCOMPARE(readFile(scratch.path("p.csv")).find(",no,"), std::string::npos);
        QCOMPARE(runProgram({"train", classes, "--error-costs", "1,9", "--model", "linear", "--out", model}).status, 0);
        VERIFY_CONTAINS(runProgram({"predict", model, classes}).output,
                        "beats guessing the cheaper class: cost per row");
        VERIFY_CONTAINS(runProgram({"cv", classes, "--error-costs", "5"}).errors, "such as 1,5");

        const std::string numbers = scratch.write("numbers.csv", numberRows(200));
        const Json covered =
            runProgram({"cv", numbers, "--model", "linear", "--interval", "0.9", "--json", "--out", scratch.path("b")})
                .json();
        QCOMPARE(covered["coverage_by_slice"][0]["slice"], "all rows");
        VERIFY_NEAR(covered["coverage_by_slice"][0]["width"].get<double>(),
                    covered["metrics"]["interval_width"].get<double>(), 1e-9);
        VERIFY_CONTAINS(readFile(scratch.path("b/rows.csv")), "row,truth,prediction,low,high,");
        VERIFY_CONTAINS(readFile(scratch.path("b/coverage.csv")), "site = loud");
    }
};

QTEST_GUILESS_MAIN(TestDecisions)
#include "tst_decisions.moc"
