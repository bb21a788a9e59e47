// Debug mode and the injected faults, from the command line where a user can cause them.

#include "core/models/derived_check.h"
#include "core/models/trees/booster.h"
#include "core/report/diagnosis.h"
#include "core/validation/faults.h"
#include "core/validation/result_checks.h"
#include "tests/support/findings.h"
#include "tests/support/support.h"

using namespace core;
using namespace test;

namespace {

Outcome cv(const std::string& path, const Strings& options) {
    Strings arguments{"cv", path, "--json"};
    append(arguments, options);
    return runProgram(arguments);
}

/// The members of `expected` that the finding lacks or that differ, or nothing.
std::string mismatch(const Json& finding, const char* expected) {
    Json merged = finding;
    merged.merge_patch(Json::parse(expected));
    return merged == finding ? "" : Json::diff(finding, merged).dump() + " in " + finding.at("message").dump();
}

} // namespace

#define VERIFY_FINDS(outcome, index, expected)                                                                         \
    do {                                                                                                               \
        const Outcome& ended = (outcome);                                                                              \
        QVERIFY2(ended.status == 3, (ended.errors + ended.output).c_str());                                            \
        const std::string gap = mismatch(ended.json().at("findings").at(index), expected);                             \
        QVERIFY2(gap.empty(), gap.c_str());                                                                            \
    } while (false)

class TestDebug : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_diabetes = examplePath("diabetes.csv");

private slots:
    void namesTheFirstOperationThatOverflowed() {
        const Outcome outcome =
            cv(m_diabetes, {"--model", "mlp", "--param", "optimizer=sgd", "--param", "learning_rate=1e12", "--debug"});
        VERIFY_FINDS(outcome, 0,
                     R"({"kind": "non_finite", "stage": "training", "origin": "produced", "fold": 0, "round": 0})");
        const Json finding = outcome.json()["findings"][0];
        const Json& operations = finding.at("last_operations");
        QVERIFY(operations.back().at("operation") == finding.at("operation"));
        QVERIFY(operations.back().at("layer") == finding.at("layer"));
        int nonFinite = 0;
        for (const Json& operation : operations)
            for (const Json& argument : operation.at("arguments")) nonFinite += argument.at("non_finite").get<int>();
        QVERIFY(nonFinite > 0);
        QCOMPARE(nonFinite, finding.at("values").at("bad").get<int>());
    }

    void everyLearnerIsChecked_data() {
        QTest::addColumn<Strings>("options");
        QTest::addColumn<std::string>("file");
        QTest::addColumn<bool>("isNetwork");
        for (const Learner* learner : learners()) {
            Strings options{"--model", std::string(learner->name), "--folds", "2"};
            if (learner->name == "cnn") append(options, Strings{"--image", "2x5"});
            const bool ranks = std::ranges::count(learner->kinds, Kind::Ranking) > 0;
            QTest::newRow(options[1].c_str()) << options << examplePath(ranks ? "matmul_cpu.json.gz" : "diabetes.csv")
                                              << (learner->name == "mlp" || learner->name == "cnn");
        }
    }
    void everyLearnerIsChecked() {
        QFETCH(Strings, options);
        QFETCH(std::string, file);
        QFETCH(bool, isNetwork);
        const auto with = [&](const Strings& more) {
            Strings all = options;
            append(all, more);
            return cv(file, all);
        };
        QCOMPARE(with({"--rounds", "3", "--out", m_scratch.path("plain")}).status, 0);
        QCOMPARE(with({"--rounds", "3", "--out", m_scratch.path("checked"), "--debug"}).status, 0);
        QVERIFY(readFile(m_scratch.path("plain/rows.csv")) == readFile(m_scratch.path("checked/rows.csv")));

        // These have no step size to make them diverge.
        if (std::ranges::count(Strings{"auto", "linear", "forest", "extra-trees"}, options[1]) > 0) return;
        // A pairwise loss has bounded gradients, so only the largest rate overflows it.
        append(options, Strings{"--rounds", "8", "--param", options[1] == "akg" ? "eta=3e38" : "learning_rate=1e12"});
        if (isNetwork) append(options, Strings{"--param", "optimizer=sgd"});
        if (options[1] == "akg") append(options, Strings{"--param", "lambda=0", "--param", "min_child_weight=0"});
        VERIFY_FINDS(with({"--debug"}), 0,
                     R"({"kind": "non_finite", "stage": "training", "origin": "produced", "fold": 0})");
        const Outcome plain = with({"--out", m_scratch.path("diverged")});
        QCOMPARE(plain.status, 1);
        VERIFY_CONTAINS(plain.errors, "--debug");
        QVERIFY(!std::filesystem::exists(m_scratch.path("diverged/rows.csv")));
    }

    void collectsEveryBadCellAndLetsMissingOnesPass() {
        const std::string path =
            m_scratch.write("bad.csv", "a,b,y\n1,inf,0.5\n,2,nan\nnan,3,\n1e39,-inf,1.5\n5,6,2.5\n");
        const Outcome outcome = cv(path, {"--debug"});
        VERIFY_FINDS(outcome, 0, R"({"kind": "non_finite", "stage": "labels", "line": 3, "column": "y"})");
        VERIFY_FINDS(outcome, 1, R"({"stage": "features", "line": 5, "column": "a"})");
        VERIFY_FINDS(outcome, 2, R"({"line": 2, "column": "b", "values": {"bad": 2, "total": 5, "first": "inf"}})");
        VERIFY_FINDS(outcome, 3, R"({"line": 5, "column": "b"})");
        QCOMPARE(outcome.json()["findings"].size(), 4U);
        QCOMPARE(cv(path, {}).status, 2);
    }

    void findsAMetricThatOverflowed() {
        const std::string path = m_scratch.write("given.csv", "guess,y\n1e200,0.5\n1,1.5\n2,2.5\n");
        VERIFY_FINDS(runProgram({"score", path, "--prediction", "guess", "--debug", "--json"}), 0,
                     R"({"kind": "non_finite", "stage": "metrics", "argument": "rmse"})");
    }

    void findsInjectedFaults_data() {
        QTest::addColumn<std::string>("expected");
        const auto row = [](const char* fault, const std::string& expected) { QTest::newRow(fault) << expected; };
        row("nan_label", R"({"kind": "non_finite", "stage": "labels", "values": {"bad": 1, "first": "nan"}})");
        row("infinite_cell", R"({"kind": "non_finite", "stage": "features", "values": {"bad": 1, "first": "inf"}})");
        row("log_of_zero",
            R"({"operation": "log_t", "layer": "dense 1", "origin": "produced", "values": {"first": "-inf"}})");
        row("huge_learning_rate", R"({"kind": "non_finite", "stage": "training", "origin": "produced"})");
        row("transposed_weights", R"({"kind": "shape", "operation": "dot_mm", "argument": "b", "layer": "dense 1"})");
        row("fold_recorded_twice", R"({"kind": "value", "stage": "recorder", "operation": "record", "fold": 0})");
    }
    void findsInjectedFaults() {
        QFETCH(std::string, expected);
        const std::string fault = QTest::currentDataTag();
        const std::string sparse =
            m_scratch.write("s.svm", "0.5 1:1 3:2\n1.5 2:4\n2.5 1:3\n3.5 2:1 3:5\n4.5 1:2\n7 3:1\n");
        for (const std::string& path : {m_diabetes, examplePath("wine.csv"), sparse}) {
            const bool counts = path != sparse || fault != "infinite_cell"; // Sparse columns keep no tally.
            VERIFY_FINDS(cv(path, {"--inject", fault, "--debug"}), 0, counts ? expected.c_str() : R"({"line": 1})");
        }
        const Outcome plain = cv(m_diabetes, {"--inject", fault});
        QCOMPARE(plain.status, fault == "nan_label" ? 0 : fault == "infinite_cell" ? 2 : 1);
        QVERIFY(!plain.errors.empty());
    }

    void injectsIntoACopy() {
        const SharedTable table = tableOf("x,y\n1,a\n2,b\n");
        for (const InjectedFault fault : {InjectedFault::NanLabel, InjectedFault::InfiniteCell})
            QVERIFY(inject(fault, table, {}).table != table);
        QCOMPARE(table->columns[0].values, (Numbers{1, 2}));
        QCOMPARE(table->columns[1].missing(), 0U);
        VERIFY_CONTAINS(cv(examplePath("matmul_cpu.json.gz"), {"--inject", "nan_label"}).errors, "failed trial");
    }

    void printsBothShapesAndTheLastOperations() {
        const Outcome outcome = runProgram({"cv", m_diabetes, "--inject", "transposed_weights", "--debug"});
        VERIFY_CONTAINS(outcome.output, "[training, fold 0, round 0, layer dense 1]");
        VERIFY_CONTAINS(outcome.output, "(128, 10) in place of (10, 128)");
        VERIFY_CONTAINS(outcome.output, "set_from_host");
    }

    void checksWhatIsHandedToXgboost() {
        Matrix matrix{2, 2, {1, float(undefined), 3, 4}};
        const Targets targets{{0, 1}};
        Trainer trainer(matrix, targets, {}, true);
        trainer.step();
        const Finding gradient = findingOf([&] { trainer.step({1, float(undefined)}, {1, 1}); });
        QCOMPARE(gradient.argument, "gradients");
        QCOMPARE(gradient.round, 1U);
        QCOMPARE(findingOf([&] { trainer.step({1, 1}, {1}); }).shapes->found, Indices{1});
        QCOMPARE(findingOf([&] { (void)Trainer(matrix, {{0, 1, 2}}, {}, true); }).kind, FindingKind::Shape);
        QCOMPARE(findingOf([&] { (void)Trainer(matrix, {{0, 1e39}}, {}, true); }).argument, "labels");

        matrix.values[2] = float(infinity);
        const Finding cell = findingOf([&] { (void)Trainer(matrix, targets, {}, true); });
        QCOMPARE(cell.stage, "matrix");
        QCOMPARE(cell.origin, Origin::Received);
        QCOMPARE(describe(*cell.values), "1 of 4 values, the first inf at (1, 0)");
        QCOMPARE(findingOf([&] { (void)trainer.booster().predict(matrix); }).operation, "prediction_matrix");
    }

    void tracesADerivedFeatureToItsLine() {
        const SharedTable table = tableOf("x,y\n1,1\n2,2\n3,3\n");
        const Matrix dense{2, 2, {1, float(undefined), 3, float(infinity)}};
        const Matrix sparse{2, 2, {1, float(infinity)}, {0, 1, 2}, {0, 1}};
        for (const Matrix& matrix : {dense, sparse}) {
            const Finding finding = findingOf([&] { checkDerived(matrix, {"x", "1 / x"}, *table, Indices{0, 2}); });
            QCOMPARE(finding.location.line, 4U);
            QCOMPARE(finding.location.column, "1 / x");
        }
    }

    void tracesAPredictionToItsLine() {
        const SharedTable table = tableOf("x,y\n1,1\n2,2\n3,3\n");
        const Finding finding = findingOf([&] { checkPredictions({{1, undefined}}, 1, *table, Indices{0, 2}); });
        QCOMPARE(finding.stage, "predictions");
        QCOMPARE(finding.location.line, 4U);
        QCOMPARE(valuesFigure(finding, *table).grid->marked, Indices{1});
        QCOMPARE(findingOf([&] { checkPredictions({{1, 2}, 2}, 1, *table, Indices{0, 2}); }).kind, FindingKind::Shape);
    }
};

QTEST_APPLESS_MAIN(TestDebug)
#include "tst_debug.moc"
