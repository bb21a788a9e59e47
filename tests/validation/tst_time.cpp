// The time role: reading times, calendar features, and splits that keep the order.

#include "core/base/random.h"
#include "core/io/cells.h"
#include "core/io/formats.h"
#include "core/models/model_file.h"
#include "core/report/figures/time.h"
#include "core/study/study_file.h"
#include "core/validation/cross_validation.h"
#include "core/validation/final_model.h"
#include "core/validation/time_order.h"
#include "core/validation/verdict.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

constexpr int firstMonday = 19723; // 2024-01-01.

std::string dayText(int day) {
    return Column{.type = ColumnType::Date}.spell(firstMonday + day);
}

/// Weekends sell 100 more, and x adds to that.
std::string salesOf(const Indices& days) {
    std::string text = "date,x,y\n";
    for (const std::size_t day : days)
        text += fmt::format("{},{},{}.5\n", dayText(int(day)), day * 37 % 11, (day % 7 >= 5 ? 100 : 0) + day * 37 % 11);
    return text;
}

Indices newestFirst(std::size_t count) {
    Indices days = allIndices(count);
    std::ranges::reverse(days);
    return days;
}

Strings calendarCells(const std::string& times, std::size_t row) {
    const SharedDataset data = datasetOf("y,t\n" + times, {.time = "t"});
    Strings cells;
    for (const std::size_t feature : data->features)
        cells.push_back(data->table->columns[feature].name + '=' + data->table->columns[feature].text(row));
    return cells;
}

/// By how much the earliest test follows the latest training sample.
double leadOf(const Dataset& data, const Fold& fold) {
    const auto cellOf = [&](std::size_t sample) { return data.table->columns.front().values[data.firstRow(sample)]; };
    return cellOf(std::ranges::min(fold.test, {}, cellOf)) - cellOf(std::ranges::max(fold.training, {}, cellOf));
}

std::string warningsOf(const SharedTable& table, const Experiment& experiment) {
    return wordAsOptions(joined(makePlan(table, experiment).warnings, "\n"));
}

} // namespace

class TestTime : public QObject {
    Q_OBJECT

private slots:
    void readsMonthsAndClockTimes() {
        for (const char* month : {"2024-01", "2024/1", "2024M01", "01/2024", "Jan 2024", "January, 2024", "2024-Jan"})
            QVERIFY2(parseMonth(month) == firstMonday, month);
        for (const char* other :
             {"2024-13", "2024-257", "1234-05", "Jan 20", "2024", "2024-01-01", "2024-2025", "12-01"})
            QVERIFY2(!parseMonth(other), other);
        for (const char* clock : {"18:00", "18:00:00", "6:00 PM", "06:00:00.0pm"})
            QVERIFY2(parseClock(clock) == 0.75, clock);
        for (const char* other : {"16:9", "25:00", "1:1:4", "10:00-11:00", "1:75", "1:100", "18", ":30"})
            QVERIFY2(!parseClock(other), other);

        const SharedTable table =
            tableOf("month,clock,season,lap\nJan 2024,9:30,2009-10,12:05\nNA,17:45,2010-11,14:40\n"
                    "Mar 2024,-,2011-12,19:11\nApr 2024,0:00,2012-13,31:05\n");
        Strings types;
        for (const Column& column : table->columns) types.push_back(columnTypeNames(column.type));
        QCOMPARE(types, (Strings{"date", "time", "text", "text"}));
        VERIFY_NEAR(table->columns[0].values, (Numbers{19723, undefined, 19783, 19814}), 0);
        VERIFY_NEAR(table->columns[1].values, (Numbers{9.5 / 24, 17.75 / 24, undefined, 0}), 1e-15);
        QCOMPARE(table->columns[0].text(2) + table->columns[1].text(0), "Mar 20249:30");
        QCOMPARE(tableOf("t,y\n2024-01-01T00:00,1\n2024-01-01T06:00,2\n")->columns[0].text(0), "2024-01-01 00:00:00");
    }

    void makesThePartsThatTellTheTimesApart() {
        const Strings leapDay{"weekday(t)=Thursday", "month(t)=February", "day_of_year(t)=60", "hour(t)=15:00",
                              "trend(t)=2024-02-29 15:00:00"};
        QCOMPARE(calendarCells("1,2024-02-29 15:00\n2,2024-03-01 02:00\n", 0), leapDay);
        QCOMPARE(calendarCells("1,1709218800\n2,1709258400\n", 0), leapDay);
        QCOMPARE(calendarCells("1,1709218800000\n2,1709258400000\n", 0), leapDay);
        QCOMPARE(calendarCells("1,19691231\n2,19700101\n", 0),
                 (Strings{"weekday(t)=Wednesday", "month(t)=December", "day_of_year(t)=365", "trend(t)=1969-12-31"}));
        QCOMPARE(calendarCells("1,2024-01\n2,2024-02\n", 1), (Strings{"month(t)=February", "trend(t)=2024-02-01"}));
        QCOMPARE(calendarCells("1,09:30\n2,17:45\n", 1), (Strings{"hour(t)=17:00", "trend(t)=17:45:00"}));
        QCOMPARE(calendarCells("1,2023\n2,2024\n", 1), Strings{"trend(t)=2024"});
    }

    void rollsAsScikitLearnDoes() {
        // TimeSeriesSplit(3, gap=2) on 14 rows.
        const std::vector<Fold> expected{
            {allIndices(3), {5, 6, 7}}, {allIndices(6), {8, 9, 10}}, {allIndices(9), {11, 12, 13}}};
        const Plan plan =
            makePlan(tableOf(salesOf(newestFirst(14))), {.roles = {.time = "date"}, .folds = 3, .gap = 2});
        QVERIFY(plan.experiment.split == Split::Rolling);
        for (std::size_t index = 0; index < expected.size(); ++index) {
            QCOMPARE(plan.splits.foldAt(0, index).training, expected[index].training);
            QCOMPARE(plan.splits.foldAt(0, index).test, expected[index].test);
        }
        QCOMPARE(plan.data->firstRow(0), 13U);
    }

    void noSplitTrainsOnThePresentOrTheFuture() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random random(seed);
            std::string text = "t,x,y\n";
            const std::size_t times = 12 + random.below(40);
            for (std::size_t row = 0; row < 120; ++row)
                text += fmt::format("{},{},{}\n", random.below(times), random.below(9), random.below(3));
            const Roles roles{.cost = seed % 4 == 0 ? "y" : "", .time = "t"};
            const SharedDataset data = datasetOf(seed % 4 == 0 ? text + "99,10,1\n98,11,1\n97,12,1\n" : text, roles);
            const Experiment experiment{.split = seed % 3 == 0 ? Split::Later : Split::Rolling,
                                        .folds = 2,
                                        .gap = data->isTrialLog() ? 0 : random.below(6)};
            Strings warnings;
            const Splits splits = makeSplits(*data, experiment, warnings);
            for (std::size_t index = 0; index < splits.folds; ++index) {
                const Fold fold = splits.foldAt(0, index);
                QVERIFY(leadOf(*data, fold) > 0);
                QVERIFY(fold.test.front() - fold.training.back() > experiment.gap);
                std::vector<Fold> inner = innerFolds(*data, fold.training, 4, random);
                if (data->isTrialLog() && inner.empty()) continue;
                QVERIFY(!inner.empty());
                inner.push_back(innerHoldOut(*data, fold.training, 0.2, random));
                for (const Fold& each : inner)
                    QVERIFY(leadOf(*data, each) > 0 && std::ranges::includes(fold.training, each.test) &&
                            std::ranges::includes(fold.training, each.training));
            }
        }
    }

    void innerSplitsKeepTheGap() {
        const std::string sales = salesOf(allIndices(100));
        for (const Roles& roles : {Roles{.time = "date"}, Roles{}}) {
            const SharedDataset data = datasetOf(sales, roles);
            std::vector<Fold> folds = innerFolds(*data, allIndices(100), 5, Random(0), 7);
            folds.push_back(innerHoldOut(*data, allIndices(100), 0.2, Random(0), 7));
            QCOMPARE(folds.size(), 6U);
            for (const Fold& fold : folds) QCOMPARE(fold.test.front() - fold.training.back(), 8U);
            QCOMPARE(innerFolds(*data, allIndices(100), 5, Random(0), 90).back().training, allIndices(25));
        }

        // The level of a random walk is the harder to tell, the older the last row that is known.
        Random random(1);
        std::string walk = "t,y\n";
        double level = 0.5;
        for (int step = 0; step < 1000; ++step)
            walk += fmt::format("{},{}\n", step, level += double(random.below(21)) - 8);
        const auto reachWith = [&](std::size_t gap) {
            const Experiment experiment{
                .roles = {.time = "t"}, .model = {"xgboost", 20}, .decision = {.interval = 0.9}, .gap = gap};
            const SharedTable table = tableOf(walk);
            const SharedModel model = trainFinalModel(table, experiment).model;
            const Predictions predicted = predictDecided(*model, *datasetOf(walk, experiment.roles), Indices{999});
            return predicted.high.front() - predicted.low.front();
        };
        QVERIFY(reachWith(200) > 1.5 * reachWith(0));
    }

    void everyLearnerIgnoresTheFilesOrderAndPredictsNewDays() {
        const Scratch scratch;
        const std::string next = scratch.write("next.csv", "x,date\n3,29 Mar 2024\n3,30 Mar 2024\n");
        for (const Learner* learner : learners()) {
            if (learner->name == "cnn") continue; // It takes images.
            const bool regresses = std::ranges::count(learner->kinds, Kind::Regression) > 0;
            Experiment experiment{.roles = {.kind = regresses ? Kind::Regression : Kind::Ranking, .time = "date"},
                                  .split = Split::Later,
                                  .model = {std::string(learner->name)}};
            if (learner->name == "auto") experiment.model.parameters = {{"effort", "quick"}};
            const SharedTable table = tableOf(salesOf(newestFirst(84)));
            QCOMPARE(runExperiment(table, experiment)->rows.means,
                     runExperiment(tableOf(salesOf(allIndices(84))), experiment)->rows.means);

            const SharedModel model = parseModel(trainFinalModel(table, experiment).model->serialise(), "model");
            const auto rows = std::make_shared<const Table>(readTable({next}, {}, {}, model->card().schema));
            const Sheet sheet = predictTable(*model, rows).sheet;
            QCOMPARE(sheet.header, (Strings{"row", "date", "prediction"}));
            QVERIFY(sheet.cell(1, 1) == Cell("30 Mar 2024"));
            const double saturdayOverFriday = std::get<double>(sheet.cell(1, 2)) - std::get<double>(sheet.cell(0, 2));
            QVERIFY2(saturdayOverFriday > (regresses ? 50 : 0),
                     fmt::format("{} {}", learner->name, saturdayOverFriday).c_str());
            const SharedDataset data = datasetOf(salesOf(newestFirst(84)), experiment.roles);
            QCOMPARE(model->predict(*table, allIndices(84)).values,
                     model->predict(*data->table, allIndices(84)).values);
        }
    }

    void refusesTimesThatItCannotUse() {
        const Experiment timed{.roles = {.time = "date"}, .model = {.rounds = 2}};
        const std::string sales = salesOf(allIndices(30));
        VERIFY_CONTAINS(errorOf([&] { return makePlan(tableOf(sales + "soon,1,2\n"), timed); }),
                        R"(line 32, column "date": "soon" is not a date)");
        VERIFY_CONTAINS(errorOf([&] { return makePlan(tableOf("date,y\nW1,1\nW2,2\n"), timed); }),
                        "cannot order the rows");
        VERIFY_CONTAINS(warningsOf(tableOf(sales + ",1,2\n"), timed), "left out 1 row without a time (line 32)");
        VERIFY_CONTAINS(errorOf([&] { return makePlan(tableOf(salesOf({0, 0, 0, 1, 1, 1, 2, 2, 2})), timed); }),
                        "rows of one time stay together");
        VERIFY_CONTAINS(errorOf([&] { return makePlan(tableOf(sales), {.roles = timed.roles, .gap = 5}); }), "(--gap)");
        VERIFY_CONTAINS(errorOf([&] { return makePlan(tableOf(sales), {.gap = 1}); }), "--split rolling");
        VERIFY_CONTAINS(errorOf([&] { return datasetOf("b,t,y\n1,1,5\n1,2,5\n", {.block = "b", .time = "t"}); }),
                        "in the same block");

        const SharedModel model = trainFinalModel(tableOf(sales), timed).model;
        VERIFY_CONTAINS(errorOf([&] { return model->check(*tableOf("x,z\n1,2\n")); }),
                        R"(lacks the model's column "date")");
        VERIFY_CONTAINS(errorOf([&] { return model->check(*tableOf("x,date\n1,45000\n")); }),
                        "as the training rows wrote it");
    }

    void warnsOfSplitsThatIgnoreTheDates() {
        const SharedTable ordered = tableOf(salesOf(allIndices(60)));
        const SharedTable reversed = tableOf(salesOf(newestFirst(60)));
        VERIFY_CONTAINS(warningsOf(ordered, {}), "the folds are shuffled");
        VERIFY_CONTAINS(warningsOf(ordered, {.roles = {.time = "date"}, .split = Split::Shuffled}), "--split rolling");
        VERIFY_CONTAINS(warningsOf(reversed, {.split = Split::Later}), "not in the order of these dates");
        QCOMPARE(warningsOf(ordered, {.split = Split::Later}), "");
        const Plan shuffled = makePlan(reversed, {.repeats = 3});
        QCOMPARE(warningsOf(reversed, inTimeOrder(*shuffled.data, shuffled.experiment).value()), "");
    }

    void showsHowMuchShufflingFlatters() {
        Random random(1);
        std::string text = "date,y\n";
        double walk = 0;
        for (const std::size_t day : newestFirst(600))
            text += fmt::format("{},{}\n", dayText(int(day)), walk += double(random.below(100)) / 8 - 3);
        const SharedRun run = runExperiment(tableOf(text), {.model = {.rounds = 20}, .compareSplits = true});
        QCOMPARE(run->counterpart->data->features.size(), 1U);
        QVERIFY(run->counterpart->scores.at(Metric::Rmse) > 5 * run->scores.at(Metric::Rmse));
        const std::string notes = joined(verdictOf(*run).notes, " ");
        VERIFY_CONTAINS(notes, "just before and after each held-out one");
        QVERIFY(notes.find("tuner") == std::string::npos);
    }

    void aStudyKeepsTheStretches() {
        const Scratch scratch;
        const SharedRun run = runExperiment(
            tableOf(salesOf(newestFirst(90))),
            {.roles = {.time = "date"}, .folds = 2, .model = {.rounds = 5}, .compareSplits = true, .gap = 7});
        saveStudy(Study::of(run, {}), scratch.path("s"));
        const Study study = loadStudy(scratch.path("s"));
        const SharedRun loaded = study.runs.front().run;
        QCOMPARE(study.table->columnNames(), (Strings{"date", "x", "y"}));
        QVERIFY(loaded->data->source() == study.table && loaded->experiment == run->experiment);
        QCOMPARE(loaded->folds[1]->trained(*loaded->data), allIndices(53));
        QVERIFY(loaded->baseline == run->baseline && loaded->counterpart->scores == run->counterpart->scores);

        const Sheet stretches = stretchesSheet(*loaded);
        QCOMPARE(stretches.rows, 2U);
        QVERIFY(stretches.cell(1, 0) == Cell(dayText(60)) && stretches.cell(1, 1) == Cell(dayText(89)));
        VERIFY_NEAR(std::get<double>(stretches.cell(1, 3)), run->foldScores[1].at(Metric::Mae), 1e-12);
        const Series truth = overTimeFigure(Scene::of(loaded)).series.back();
        QCOMPARE(truth.x, countingFrom(firstMonday + 30, 60));
        QCOMPARE(truth.y, gather(study.table->columns[2].values, truth.rows));
    }
};

QTEST_GUILESS_MAIN(TestTime)
#include "tst_time.moc"
