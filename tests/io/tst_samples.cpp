// Whole files: the examples, and public tuners' logs against the counts of an independent reader (public_logs.json).

#include "core/data/checks.h"
#include "core/data/profile.h"
#include "core/io/formats.h"
#include "tests/support/support.h"

using namespace core;
using namespace test;

namespace {

using Causes = std::map<std::string, std::size_t>;

Json publicLogs() {
    return Json::parse(readFile(sourcePath("tests/io/public_logs.json")));
}

Indices classSizes(const Dataset& data) {
    Indices sizes(data.classes.size());
    for (const double target : data.targets) ++sizes[std::size_t(target)];
    return sizes;
}

} // namespace

class SamplesTest : public QObject {
    Q_OBJECT

private slots:
    void publicLog_data() {
        QTest::addColumn<QString>("file");
        const Json logs = publicLogs();
        for (const auto& entry : logs.items()) QTest::newRow(entry.key().c_str()) << QString(entry.key().c_str());
    }

    void publicLog() {
        SKIP_WITHOUT_TRIALS();
        QFETCH(const QString, file);
        const Json expected = publicLogs().at(file.toStdString());
        const SharedDataset data = openDataset(trialsPath(file.toStdString()));
        const std::vector<TaskProfile> tasks = profileTasks(*data);
        const TaskProfile total = totalOf(tasks);
        QCOMPARE(data->table->format, expected["format"].get<std::string>());
        QCOMPARE(tasks.size(), expected["tasks"].get<std::size_t>());
        QCOMPARE(total.trials, expected["trials"].get<std::size_t>());
        QCOMPARE(total.repeats, expected["repeats"].get<std::size_t>());
        QCOMPARE(Json(total.causes).dump(), expected["failed"].dump());
        if (expected.contains("best_seconds"))
            VERIFY_NEAR(total.best / expected["best_seconds"].get<double>(), 1.0, 1e-8);
        else
            QVERIFY(std::isnan(total.best));
        if (expected.contains("range")) {
            const ColumnProfile costs = profileColumn(data->table->columns[TrialLog::costColumn]);
            VERIFY_NEAR(Numbers({costs.lowest, costs.highest}), numbersIn(expected["range"]), 1e-8);
        }
        QCOMPARE(joined(data->table->warnings, "\n"), "");
        QVERIFY(featureFindings(*data->table, data->features, data->rows).empty());
    }

    void twoFormatsOfOneRunAgree() {
        SKIP_WITHOUT_TRIALS();
        for (const auto& [own, t4] :
             {std::pair("kerneltuner/convolution_A100.json.gz", "t4/convolution_A100_T4.json.gz"),
              std::pair("ktt/coulomb_2080Ti.json.gz", "t4/coulomb_2080Ti_T4.json.gz")}) {
            const SharedDataset first = openDataset(trialsPath(own));
            const SharedDataset second = openDataset(trialsPath(t4));
            VERIFY_NEAR(first->targets, second->targets, 1e-12);
            QCOMPARE(first->features.size(), second->features.size());
            for (const std::size_t index : first->features) {
                const Column& knob = first->table->columns[index];
                VERIFY_NEAR(knob.values, second->table->columns[second->table->require(knob.name)].values, 0);
            }
        }
    }

    void exampleTables() {
        const SharedDataset cancer = openDataset(examplePath("breast_cancer.csv"));
        QCOMPARE(cancer->kind, Kind::Binary);
        QCOMPARE(cancer->features.size(), 30U);
        QCOMPARE(cancer->classes, Strings({"benign", "malignant"}));
        QCOMPARE(classSizes(*cancer), Indices({357, 212}));

        const SharedDataset wine = openDataset(examplePath("wine.csv"));
        QCOMPARE(wine->kind, Kind::Multiclass);
        QCOMPARE(wine->classes, Strings({"1", "2", "3"}));
        QCOMPARE(classSizes(*wine), Indices({59, 71, 48}));

        const SharedDataset digits = openDataset(examplePath("digits.csv"));
        QCOMPARE(digits->features.size(), 64U);
        QCOMPARE(classSizes(*digits), Indices({178, 182, 177, 183, 181, 182, 181, 179, 174, 180}));

        const SharedDataset diabetes = openDataset(examplePath("diabetes.csv"));
        QCOMPARE(diabetes->kind, Kind::Regression);
        QCOMPARE(diabetes->size(), 442U);
        QCOMPARE(std::accumulate(diabetes->targets.begin(), diabetes->targets.end(), 0.0), 67243.0);
    }

    void exampleLog() {
        const std::vector<TaskProfile> tasks = profileTasks(*openDataset(examplePath("matmul_cpu.json.gz")));
        QCOMPARE(tasks.size(), 1U);
        QCOMPARE(tasks[0].name, "tiled_matmul 192×192×192 on AMD EPYC");
        QCOMPARE(tasks[0].trials, 3000U);
        QCOMPARE(tasks[0].causes, Causes({{"InvalidConfig", 480}, {"RuntimeFailedConfig", 284}}));
        QCOMPARE(tasks[0].best, 0.5956024285714285e-3);
    }
};

QTEST_APPLESS_MAIN(SamplesTest)
#include "tst_samples.moc"
