// Roles, kinds, checks and profiles.

#include "core/data/checks.h"
#include "core/data/profile.h"
#include "core/data/speeds.h"
#include "tests/support/support.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

const std::string trials = "op,tile,time\nadd,1,4\nadd,2,\nmul,1,9\nadd,1,2\nmul,2,timeout\nmul,4,3\nmul,8,inf\n";
const Roles trialRoles{.cost = "time", .task = "op"};

SharedDataset withLabels(const Strings& labels, const Roles& roles = {}) {
    return datasetOf("x,y\n1," + joined(labels, "\n1,") + '\n', roles);
}

std::string refusalOf(std::string_view bytes, const Roles& roles = {}) {
    return errorOf([&] { return requireTrainable(*datasetOf(bytes, roles)); });
}

} // namespace

class DatasetTest : public QObject {
    Q_OBJECT

private slots:
    void classesAreSortedAndSpeltAsWritten() {
        const std::map<Strings, Strings> classesOfLabels{{{"+1", "-1", "-1"}, {"-1", "+1"}},
                                                         {{"10", "9", "9"}, {"9", "10"}},
                                                         {{"2.0", "1.0", "1"}, {"1.0", "2.0"}},
                                                         {{"true", "false", "FALSE"}, {"false", "true"}},
                                                         {{"собака", "кошка", "кошка"}, {"кошка", "собака"}}};
        for (const auto& [labels, classes] : classesOfLabels) {
            const SharedDataset data = withLabels(labels);
            QCOMPARE(data->kind, Kind::Binary);
            QCOMPARE(data->classes, classes);
            QCOMPARE(data->targets, Numbers({1, 0, 0}));
        }
        QCOMPARE(withLabels({"6", "1", "2", "3", "4", "5"})->targets, Numbers({5, 0, 1, 2, 3, 4}));
    }

    void kinds() {
        Strings labels;
        for (int label = 0; label < 20; ++label) labels.push_back(fmt::format("{}", label));
        QCOMPARE(withLabels(labels)->kind, Kind::Multiclass);
        labels.emplace_back("20");
        QCOMPARE(withLabels(labels)->kind, Kind::Regression);
        QCOMPARE(withLabels({"1", "1.5"})->kind, Kind::Regression);
        QCOMPARE(withLabels({"7", "5"}, {.kind = Kind::Regression})->targets, Numbers({7, 5}));
        QCOMPARE(withLabels({"7", "5"}, {.kind = Kind::Ranking})->directions.at(0), Direction::Maximize);
        VERIFY_CONTAINS(errorOf([&] { return withLabels(labels, {.kind = Kind::Binary}); }), "21 classes, not two");
    }

    void rolesMatchInAnyCase() {
        const SharedDataset data =
            datasetOf("Größe,ЦЕНА,Id,W,Note,G\n1,2.5,a,2,x,p\n3,4.5,b,0,y,p\n",
                      {.target = "цена", .id = "ID", .group = "g", .weight = "w", .ignore = {"note"}});
        QCOMPARE(data->roles.target, "ЦЕНА");
        QCOMPARE(data->features, Indices{0});
        QCOMPARE(data->weights, Numbers({2, 0}));
        QCOMPARE(data->groups.of, Indices({0, 0}));
        QCOMPARE(datasetOf("x,y,id\n1,2,a\n", {.id = "id"})->roles.target, "y");
    }

    void rowsWithoutALabelAreListed() {
        const SharedDataset data = withLabels({"a", "", "b", "NA", "a"});
        QCOMPARE(data->rows, Indices({0, 2, 4}));
        VERIFY_CONTAINS(data->warnings.at(0), "column \"y\": left out 2 rows without a label (lines 3, 5).");
        QCOMPARE(requireTrainable(*data),
                 Strings{"The class \"b\" has a single row, so no model that is tested on it has seen it."});
    }

    void nanLabelIsAFindingOnlyOnRequest() {
        const SharedTable table = tableOf("x,y\n1,0.5\n2,NaN\n3,\n");
        QCOMPARE(makeDataset(table, {}).size(), 1U);
        const std::string error = errorOf<FindingsError>([&] { return makeDataset(table, {}, true); });
        QVERIFY2(
            error.ends_with("line 3, column \"y\": the label is NaN. Correct the label, or empty the cell to leave "
                            "the row out."),
            error.c_str());
    }

    void refusals() {
        const std::string table = "size,label\n1,0\n2,1\n";
        VERIFY_CONTAINS(refusalOf(table, {.target = "lable"}), "there is no column \"lable\". Did you mean \"label\"?");
        VERIFY_CONTAINS(refusalOf(table, {.target = "label", .id = "label"}), "both the target and the id");
        VERIFY_CONTAINS(refusalOf(table, {.ignore = {"size"}}), "no column is left as a feature");
        VERIFY_CONTAINS(refusalOf("x,y\n1,a\n2,a\n"), "every row has the class \"a\"");
        VERIFY_CONTAINS(refusalOf("x,y\n1,\n2,\n"), "every label is missing");
        VERIFY_CONTAINS(refusalOf("x,y\n1,0\n2,inf\n"),
                        "line 3, column \"y\": the value is infinite. Correct the label");
        VERIFY_CONTAINS(refusalOf("x,y\n1,0\n-inf,1\n"), "line 3, column \"x\": the value is infinite. Correct it, or "
                                                         "read such cells as missing (--infinite-is-missing).");
        VERIFY_CONTAINS(refusalOf("x,y\n1e39,0\n2,1\n"), "line 2, column \"x\": 1e+39 is beyond the range of float32");
        VERIFY_CONTAINS(refusalOf("0 1:1\n1 4:1e39\n"), "line 2, column \"4\": the value is infinite or beyond");
        VERIFY_CONTAINS(refusalOf("x,w,y\n1,-1,0\n2,1,1\n", {.weight = "w"}),
                        "line 2, column \"w\": \"-1\" is no weight");
        VERIFY_CONTAINS(refusalOf("x,g,y\n1,a,0\n2,,1\n", {.group = "g"}), "line 3, column \"g\": the cell is empty");
    }

    void blocks() {
        const SharedDataset data = datasetOf("b,x,y\np,1,0.5\nq,2,1.5\np,3,0.5\n", {.block = "b"});
        QCOMPARE(data->targets, Numbers({0.5, 1.5}));
        QCOMPARE(data->rowsOf(Indices{1, 0}), Indices({1, 0, 2}));
        VERIFY_CONTAINS(refusalOf("b,x,y\np,1,0.5\np,3,2.5\n", {.block = "b"}),
                        "line 3, column \"y\": \"2.5\" differs from \"0.5\" on line 2, in the same block");
    }

    void anyTableWithACostIsALog() {
        const SharedDataset data = datasetOf(trials, trialRoles);
        VERIFY_NEAR(data->targets, Numbers({4, undefined, 9, 2, undefined, 3, undefined}), 0);
        QCOMPARE(data->features, Indices{1});
        VERIFY_CONTAINS(data->warnings.at(0), "line 6, column \"time\": \"timeout\" is no number, so the trial counts");
        QCOMPARE(configurationIds(*data), Indices({0, 1, 2, 0, 3, 4, 5}));

        const std::vector<TaskProfile> tasks = profileTasks(*data);
        QCOMPARE(tasks[0].repeats, 1U);
        QCOMPARE(tasks[0].causes.at("no cost"), 1U);
        QCOMPARE(tasks[1].causes.at("timeout"), 1U);
        QCOMPARE(tasks[1].best, 3.0);
        QCOMPARE(totalOf(tasks).failed, 3U);
        QVERIFY(std::isnan(totalOf(tasks).best)); // The costs have no unit.
    }

    void oneTaskCanBeChosen() {
        Roles roles = trialRoles;
        for (const char* choice : {"MUL", "1", "largest"}) {
            roles.onlyTask = choice;
            QCOMPARE(datasetOf(trials, roles)->rows, Indices({2, 4, 5, 6}));
        }
        roles.onlyTask = "2";
        VERIFY_CONTAINS(refusalOf(trials, roles), "Give an index from 0 to 1, \"largest\", or one of: add, mul.");
    }

    void speeds() {
        QCOMPARE(relativeSpeeds(Numbers{2, undefined, 8}, Direction::Minimize).values, Numbers({1, 0, 0.25}));
        QCOMPARE(relativeSpeeds(Numbers{2, undefined, 8}, Direction::Maximize).values, Numbers({0.25, 0, 1}));
        const Speeds negative = relativeSpeeds(Numbers{-3, -1, 1}, Direction::Minimize);
        VERIFY_NEAR(negative.values, Numbers({1, 0.55, 0.1}), 1e-15);
        QVERIFY(!negative.areRatios);
        // The best trial of "add" is not among the samples, and must not show in their speeds.
        VERIFY_NEAR(speedsWithinTasks(*datasetOf(trials, trialRoles), Indices{0, 1, 2, 5}), Numbers({1, 0, 1. / 3, 1}),
                    0);
    }

    void columnProfiles() {
        const SharedTable table = tableOf("x,kind,day\n0,a,2024-01-31\n24,b,\n,b,2023-05-01\n1.5,,\n");
        const ColumnProfile numbers = profileColumn(table->columns[0]);
        Numbers histogram(24);
        histogram[0] = histogram[1] = histogram[23] = 1;
        QCOMPARE(numbers.histogram, histogram);
        QCOMPARE(numbers.missing, 1U);
        QCOMPARE(numbers.summary, "0 to 24");
        QCOMPARE(profileColumn(table->columns[1]).summary, "2 categories: b, a");
        QCOMPARE(profileColumn(table->columns[2]).summary, "2023-05-01 to 2024-01-31");
        QCOMPARE(profileColumn({.values = {-1e308, 1e308}}).histogram.back(), 1.0);
    }

    void namesBecomeUnique() {
        Strings names{"a", "a", "a_2", "", "column_4"};
        QCOMPARE(makeNamesUnique(names), Strings{"a"});
        QCOMPARE(names, Strings({"a", "a_3", "a_2", "column_4_", "column_4"}));
        names = {"column", "", "column"};
        makeNamesUnique(names);
        QCOMPARE(names, Strings({"column", "column_2", "column_3"}));
    }
};

QTEST_APPLESS_MAIN(DatasetTest)
#include "tst_dataset.moc"
