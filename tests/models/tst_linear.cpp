// Ridge and logistic regression.

#include "core/metrics/statistics.h"
#include "core/validation/final_model.h"
#include "tests/models/fitting.h"

#include <fmt/core.h>

using namespace core;
using namespace test;

namespace {

/// By term, of a model with one output.
std::map<std::string, double> coefficientsOf(const Model& model) {
    const ModelSummary summary = model.summary();
    std::map<std::string, double> coefficients;
    for (std::size_t row = 0; row < summary.names.size(); ++row)
        coefficients[summary.names[row]] = summary.values[2 * row];
    return coefficients;
}

} // namespace

class TestLinear : public QObject {
    Q_OBJECT
private slots:
    /// See reference/make_linear_values.py.
    void agreesWithScikitLearn() {
        for (const Json& peer : reference("linear")) {
            Dataset data = *openDataset(examplePath(peer["table"]));
            for (std::size_t row = 0; row < data.size(); ++row) data.weights.push_back(double(1 + row % 3));
            const SharedModel model = fitModel(data, {"linear", {}, {{"penalty", "3"}, {"scaling", peer["scaling"]}}});
            Indices rows;
            for (std::size_t row = 0; row < data.size(); row += 23) rows.push_back(row);
            VERIFY_NEAR(model->predict(*data.table, rows).values, numbersIn(peer["predictions"]), 1e-4);

            const ModelSummary summary = model->summary();
            const std::size_t width = model->card().width();
            for (std::size_t term = 0; term < data.features.size(); ++term) {
                const NumberSpan own = NumberSpan(summary.values).subspan(term * (width + 1), width);
                VERIFY_NEAR(Numbers(own.begin(), own.end()), numbersIn(peer["coefficients"][term]), 1e-4);
            }
        }
    }

    void coefficientsGiveThePredictionsInTheDatasUnits() {
        const auto line = [](std::size_t row, Random& random) {
            const double area = 50 + double(random.below(100));
            const double second = 1.7e9 + double(random.below(90)); // Beyond the digits of float32.
            const double price =
                1000 + (row % 7 == 0 ? 400 : 3 * area) + 2 * (second - 1.7e9) + (row % 2 == 0 ? 0 : 80);
            return fmt::format("{},{},{},{}", row % 7 == 0 ? "" : formatNumber(area), second,
                               row % 2 == 0 ? "east" : "west", price);
        };
        const SharedDataset data = datasetOf(madeUpText("area,second,side,price", 200, line));
        auto terms = coefficientsOf(*fitModel(*data, {"linear", {}, {{"penalty", "1e-9"}}}));
        VERIFY_NEAR(terms["area"], 3.0, 1e-5);
        VERIFY_NEAR(terms["area is missing"], 400.0, 1e-5);
        VERIFY_NEAR(terms["second"], 2.0, 1e-5);
        VERIFY_NEAR(terms["side = west"] - terms["side = east"], 80.0, 1e-5);
        VERIFY_NEAR(terms["(intercept)"] + terms["side = east"] + 1.7e9 * terms["second"], 1000.0, 1e-5);
    }

    void coefficientsAreOfThePositiveClass() {
        const SharedTable table = tableOf("x,y\n1,no\n2,no\n3,yes\n4,no\n5,yes\n6,yes\n");
        const auto summaryFor = [&](const std::string& positive) {
            const Experiment experiment{.model = {"linear", {}, {{"penalty", "1"}}}, .decision = {positive}};
            return trainFinalModel(table, experiment).model->summary();
        };
        ModelSummary yes = summaryFor("yes");
        const ModelSummary no = summaryFor("no");
        QVERIFY(yes.values.front() > 0);
        for (double& value : yes.values) value = -value;
        VERIFY_NEAR(no.values, yes.values, 1e-12);
        VERIFY_CONTAINS(no.note, "odds of \"no\"");
    }

    void thePenaltyFollowsTheNoise() {
        const auto penaltyWith = [](double noise) {
            const auto line = [&](std::size_t, Random& random) {
                const double a = random.normal();
                const double b = random.normal();
                return fmt::format("{},{},{},{}", a, b, random.normal(), a - b + noise * random.normal());
            };
            return fitModel(*datasetOf(madeUpText("a,b,c,y", 100, line)), {"linear"})->summary().chosenValues.at(0);
        };
        QVERIFY(penaltyWith(0.01) < 0.1);
        QVERIFY(penaltyWith(100) >= 10);
    }

    void learnsFromWideSparseData() {
        const auto line = [](std::size_t row, Random& random) {
            return fmt::format("{} {}:1 {}:1 {}:1", row % 2, 1 + row % 2 * 10 + random.below(10),
                               100 + random.below(1000), 500'000 + random.below(400'000));
        };
        const SharedDataset data = datasetOf(madeUpText("", 300, line));
        const SharedModel model = fitModel(*data, {"linear"}, between(0, 200));
        QVERIFY(monitoredScore(*model, *data, between(200, 300)) < 0.2);
    }

    void binsLetAnEffectBend() {
        const auto line = [](std::size_t, Random& random) {
            const double x = random.uniform() * 2 - 1;
            return fmt::format("{:.3f},{}", x, x * x);
        };
        const SharedDataset data = datasetOf(madeUpText("x,y", 300, line));
        const auto errorWith = [&](const char* bins) {
            return monitoredScore(*fitModel(*data, {"linear", {}, {{"bins", bins}}}, between(0, 200)), *data,
                                  between(200, 300));
        };
        QVERIFY(errorWith("8") < errorWith("0") / 10);
    }
};

QTEST_APPLESS_MAIN(TestLinear)
#include "tst_linear.moc"
